// What a benchmark says about itself. None of it is part of a cache key, so editing it reruns nothing. The description
// and notes are left out, because free text might describe a patient and manifests are shared.
import * as Schema from "effect/Schema";

export const CONTAMINATION_RISKS = ["unknown", "low", "medium", "high"] as const;

const Words = Schema.optional(Schema.String);

export const About = Schema.Struct({
  display_name: Words,
  category: Words,
  taxonomy: Schema.optional(Schema.Struct({ task: Words, what: Words, when: Words, who: Words, language: Words })),
  license: Words,
  citation: Words,
  prompt_source: Words,
  contamination_risk: Schema.Literal(...CONTAMINATION_RISKS),
});
export type About = typeof About.Type;
