// Whether a short answer has the right value, including its sign, decimals and unit.

import { READERS } from "../answers/readers.ts";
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
  grade: (reply, { correct, also = [] }, { tolerance, edition }) => {
    const right = READERS[edition].matchesValue(reply, [correct ?? "", ...also], tolerance);
    return right === undefined ? undefined : { right };
  },
});
