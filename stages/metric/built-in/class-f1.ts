// HELM's F1 over a run's classes. Each reply gets only the numbers of two classes, and the summarize stage derives the
// scores from those.
import { getOrCreate } from "../../../base/collections.ts";
import { words } from "../../../base/python.ts";
import { listInField, optionNamed } from "../kinds/reference.ts";
import { defineMetric, type InstanceMetric, type OpenMetric, UNBOUNDED } from "../metric.ts";

/** Unlike quasi_exact_match, this keeps articles, since "A" can be a class. */
const normalised = (text: string): string => words(text.toLowerCase().replace(/[!-/:-@[-`{-~]/g, "")).join(" ");

const open = (): OpenMetric => {
  // Classes are numbered in order of first appearance, so that the values hold no text.
  const numbers = new Map<string, number>();
  const numberOf = (label: string): number => getOrCreate(numbers, label, () => numbers.size);
  return {
    score: ({ instance, reply }): Record<string, number> => {
      const declared = new Set(listInField(instance, "helm_classes")?.map(normalised));
      for (const label of declared) numberOf(label);
      const correct = instance.correct ?? "";
      const [right, given] = instance.options
        ? [correct, optionNamed(instance, reply) ?? reply]
        : [normalised(correct), normalised(reply)];
      return {
        right_class: numberOf(right),
        given_class: numberOf(given),
        declared_classes: declared.size,
        replies_are_classes: Number(instance.options !== undefined),
      };
    },
  };
};

export const classF1: InstanceMetric = {
  ...defineMetric<InstanceMetric>({
    kind: "instance",
    name: "class_f1",
    group: "classification",
    direction: "higher",
    range: [0, UNBOUNDED],
    listedRange: [0, 1],
    scores: {},
    derived: {
      classification_macro_f1: "HELM's macro F1, where the whole reply must be a class, ignoring case and punctuation.",
      classification_micro_f1: "HELM's micro F1, with replies read in the same way.",
    },
    open,
  }),
  // These are not scores, so they have no description and no mean.
  metrics: ["right_class", "given_class", "declared_classes", "replies_are_classes"],
};
