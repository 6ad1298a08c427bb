// Whether a short answer has the right value, including its sign, decimals and unit.

import { sameValue } from "../answers/same-value.ts";
import { defineMetric, type GradedMetric } from "../metric.ts";

export const value: GradedMetric = defineMetric({
  kind: "graded",
  name: "value",
  group: "match",
  direction: "higher",
  range: [0, 1],
  scores: {
    value_match: "The reply is the right value, with its sign, decimals and unit.",
  },
  grade: (reply, { correct, also = [] }, { tolerance }) =>
    reply === ""
      ? undefined
      : { right: [correct ?? "", ...also].some((answer) => sameValue(reply, answer, tolerance)) },
});
