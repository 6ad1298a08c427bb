// Whether a reply gives the right class label, read leniently. F1 depends on all the replies together, so the summarize
// stage computes it.

import { READERS } from "../answers/readers.ts";
import { defineMetric, type GradedMetric } from "../metric.ts";

export const classification: GradedMetric = defineMetric({
  kind: "graded",
  name: "classification",
  group: "classification",
  direction: "higher",
  range: [0, 1],
  scores: {
    accuracy: "The reply gives the right label, read leniently.",
  },
  derived: {
    macro_f1: "Each label's F1, averaged with equal weights.",
    micro_f1: "F1 over all the labels' decisions together.",
  },
  needsLabels: true,
  grade: (reply, { correct }, { labels, edition }) => {
    const label = READERS[edition].readLabel(reply, labels ?? []);
    return label === undefined ? undefined : { right: labels?.[label] === correct, label };
  },
});
