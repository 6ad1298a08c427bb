// The names of a classification's clinical measures, and of the per-reply values that they are computed from. The metric
// stage writes those values, and the summarize stage and the audits read them.
import type { Classes } from "./records.ts";

/** Each of these is reported for the positive label, and as `MEASURE.LABEL` for every label. */
export const CLASS_MEASURES: readonly string[] = ["sensitivity", "specificity", "ppv", "npv", "f1"];
/** These need the probability of the positive label. */
export const PROBABILITY_MEASURES: readonly string[] = ["auroc", "average_precision", "brier"];
export const AVERAGED_F1: readonly string[] = ["macro_f1", "micro_f1"];

export const CLASSES_NODE = "metric classes";

/** The position of the label that a reply gave, as `accuracy` reads it. */
export const GIVEN_LABEL = "given_label";
/** The probability that a reply gave to the positive label. */
export const PROBABILITY = "probability";

export const forLabel = (measure: string, label: string): string => `${measure}.${label}`;

/** Splits "ppv.urgent" at its first dot. A label may have dots of its own. */
export const splitMeasure = (name: string): { measure: string; label: string | undefined } => {
  const dot = name.indexOf(".");
  return dot === -1 ? { measure: name, label: undefined } : { measure: name.slice(0, dot), label: name.slice(dot + 1) };
};

export const dependsOnPositive = (name: string): boolean =>
  CLASS_MEASURES.includes(name) || PROBABILITY_MEASURES.includes(name);

/** Every measure that these classes can have, in the order in which results list them. */
export const measuresOf = ({ labels, positive, multiple }: Classes): string[] => [
  ...(positive === null ? [] : [...CLASS_MEASURES, ...PROBABILITY_MEASURES]),
  // With one label for each instance, these two come from the confusion matrix.
  ...(multiple ? AVERAGED_F1 : []),
  ...labels.flatMap((label) => CLASS_MEASURES.map((measure) => forLabel(measure, label))),
];

/** Sensitivity and specificity are means of per-instance values. The others are computed from all instances together. */
export const isPooled = (name: string): boolean => !["sensitivity", "specificity"].includes(splitMeasure(name).measure);
