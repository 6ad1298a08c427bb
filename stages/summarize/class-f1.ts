// Derives HELM's classification_macro_f1 and classification_micro_f1 from the class numbers of a run's replies.
import * as Arr from "effect/Array";
import { sumOf } from "../../base/statistics/moments.ts";
import type { Derivation } from "./derivations.ts";

export const CLASS_F1: Derivation = {
  metrics: ["classification_macro_f1", "classification_micro_f1"],
  from: ["right_class", "given_class", "declared_classes", "replies_are_classes"],
  hidesSources: true,
  derive: (rows) => {
    const [, , declared = 0, repliesAreClasses = 0] = rows[0] ?? [];
    // Without a list of classes, HELM takes the right answers that occur. For multiple choice it adds every reply.
    const classes =
      declared > 0
        ? Arr.range(0, Math.min(declared, 1e6) - 1)
        : rows.flatMap((row) => row.slice(0, repliesAreClasses ? 2 : 1));
    const counts = new Map(classes.map((each) => [each, { hits: 0, size: 0 }]));
    for (const [right = -1, given = -1] of rows) {
      const [ofRight, ofGiven] = [counts.get(right), counts.get(given)];
      if (ofRight) ofRight.size++;
      if (ofGiven) ofGiven.size++;
      if (ofRight && right === given) ofRight.hits++;
    }
    const f1 = (hits: number, size: number): number => (size === 0 ? 0 : (2 * hits) / size);
    const all = [...counts.values()];
    return {
      classification_macro_f1: sumOf(all.map(({ hits, size }) => f1(hits, size))) / all.length,
      classification_micro_f1: f1(sumOf(all.map(({ hits }) => hits)), sumOf(all.map(({ size }) => size))),
    };
  },
};
