// The shape of one entry under a benchmark file's `metrics`.
import * as Schema from "effect/Schema";
import { Amount, Count, Finite, listOf, mapOf, optional, Text, text } from "./fields.ts";

const Judge = Schema.Struct({
  name: Text,
  /** HELM requires this key. In Titer, the judge's entry in the project file says which model is called. */
  model_name: optional(Text),
});

const Bounds = Schema.Tuple(Finite, Finite).annotations({
  description: "the lowest and the highest score, like [1, 5]",
});

const AttachedScores = Schema.Struct({ file: Text, source: Text, range: optional(Bounds) });

/** Attached scores as the project file's `runs` give them, since a catalog benchmark has no file to hold them. */
export const AttachedEntry = Schema.Struct({ name: Text, ...AttachedScores.fields });
export type AttachedEntry = typeof AttachedEntry.Type;

export const MetricEntry = Schema.Struct({
  name: Text,
  prompt_file: optional(Text),
  prompt: optional(Text),
  criteria: optional(listOf(Text, "a list of one or more names")),
  reported_as: optional(text("a metric's name, of letters, digits and _", /^\w+$/)),
  annotator: optional(Text),
  checklist: optional(Text),
  length_penalty: optional(Schema.Struct({ center: Amount, per_500_characters: Amount })),
  dimensions: optional(
    Schema.Union(Schema.NonEmptyArray(Text), mapOf(Text)).annotations({
      description: "a list of names, or a mapping of each to its definition",
    }),
  ),
  judges: optional(listOf(Judge, "a list of one or more judges, like [{ name: local/llama }]")),
  scale: optional(Bounds),
  quorum: optional(Count),
  attached: optional(AttachedScores),
  tolerance: optional(Schema.Struct({ absolute: optional(Amount), relative: optional(Amount) })),
});
export type MetricEntry = typeof MetricEntry.Type;
