// The schema of an entry under a benchmark file's `perturbations`.
import * as Schema from "effect/Schema";
import { GENDER_MODES, GENDERS, PERTURBATIONS } from "../../stages/perturbation.ts";
import { Count, mapOf, oneOrMore, optional, Text, text } from "./fields.ts";

export const PerturbationEntry = Schema.Struct({
  name: Schema.Literal(...PERTURBATIONS),
  label: optional(text("a name of letters, digits and _", /^\w{1,60}$/)),
  fields: optional(oneOrMore(Text, "a field's name, or a list of them")),
  prob: optional(Schema.Number.pipe(Schema.between(0, 1)).annotations({ description: "a number from 0 to 1" })),
  spaces: optional(
    Schema.Int.pipe(Schema.between(1, 100)).annotations({ description: "a whole number from 1 to 100" }),
  ),
  mode: optional(Schema.Literal(...GENDER_MODES)),
  from: optional(Schema.Literal(...GENDERS)),
  to: optional(Schema.Literal(...GENDERS)),
  by: optional(Count),
  table: optional(Text),
  with: optional(mapOf(Text)),
});
export type PerturbationEntry = typeof PerturbationEntry.Type;
