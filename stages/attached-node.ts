// The label of an attached metric's node.

/** The label of the node that holds an attached metric. The graph, the summary and an audit all find it by this. */
export const attachedNode = (metric: string): string => `metric attached ${metric}`;
