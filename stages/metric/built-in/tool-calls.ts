// The tool calls of each episode: how many there were, and whether they are the ones that the row expects.
import type { ToolCall } from "../../../base/plugin-types.ts";
import { countMatches, EXPECTED_CALLS, expectedCallsOf } from "../../expected-calls.ts";
import type { Trial } from "../../records.ts";
import { type CallMetric, defineMetric, UNBOUNDED } from "../metric.ts";

const callsIn = ({ turns = [] }: Trial): ToolCall[] => turns.flatMap(({ tool_calls = [] }) => tool_calls);

/** Every benchmark with tools reports these. */
export const toolCounts: CallMetric = defineMetric({
  kind: "call",
  name: "tool_counts",
  group: "episodes",
  direction: "lower",
  range: [0, UNBOUNDED],
  scores: {
    num_tool_calls: { description: "The tool calls that the model made in an episode.", direction: "neither" },
    num_unknown_tool_calls: "Its calls of a tool that it was not offered.",
    num_bad_argument_calls: "Its calls whose arguments don't fit the tool's schema.",
  },
  measure: ({ trial }) => {
    const calls = callsIn(trial);
    return {
      num_tool_calls: calls.length,
      num_unknown_tool_calls: calls.filter(({ error }) => error === "unknown_tool").length,
      num_bad_argument_calls: calls.filter(({ error }) => error === "bad_arguments").length,
    };
  },
});

export const toolCallMatch: CallMetric = defineMetric({
  kind: "call",
  name: "tool_call_match",
  group: "episodes",
  direction: "higher",
  range: [0, 1],
  fields: [EXPECTED_CALLS],
  scores: {
    tool_call_match: `1 if the model made the calls in ${EXPECTED_CALLS}, in any order, and no other.`,
    tool_call_recall: "The share of the expected calls that the model made. It is 1 if none is expected.",
    tool_call_precision: "The share of its calls that were expected. With no call, it is 1 only if none is expected.",
  },
  measure: ({ instance, trial }) => {
    const [expected, made] = [expectedCallsOf(instance), callsIn(trial)];
    const matches = countMatches(expected, made);
    return {
      tool_call_match: Number(matches === expected.length && matches === made.length),
      tool_call_recall: expected.length === 0 ? 1 : matches / expected.length,
      tool_call_precision: made.length === 0 ? Number(expected.length === 0) : matches / made.length,
    };
  },
});
