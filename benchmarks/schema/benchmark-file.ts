// The schema of a benchmark file, with the entries under its `source`, `wording` and `metrics`. It has the keys of
// MedHELM's configurable benchmark, and Titer's own.
import * as Schema from "effect/Schema";
import { ACCESS_LEVELS } from "../../base/access.ts";
import { FORMATS } from "../../base/formats/table.ts";
import { CONTAMINATION_RISKS } from "../../stages/about.ts";
import { ANSWER_FORMS, EDITS, TASKS } from "../../stages/task.ts";
import { Amount, AnyText, Count, Flag, listOf, mapOf, oneOrMore, optional, Text, text, Whole } from "./fields.ts";
import { MetricEntry } from "./metric-entry.ts";
import { SourceEntry } from "./source-entry.ts";
import { WordingEntry } from "./wording-entry.ts";

const Fields = oneOrMore(Text, "a field's name, or a list of them");
const Cells = oneOrMore(AnyText, "a cell's text, or a list of them");
const Edits = oneOrMore(Schema.Literal(...EDITS), `one of ${EDITS.join(", ")}, or a list of them`);

const Field = Schema.Union(
  Text,
  Schema.Struct({
    from: Text,
    remove: optional(text("a regular expression", /./s)),
    clean: optional(Edits),
    map: optional(mapOf(AnyText)),
    beside: optional(Text),
    separator: optional(AnyText),
  }),
).annotations({ description: "a path, or a mapping with from" });

const metadata = {
  display_name: optional(Text),
  description: optional(AnyText),
  category: optional(Text),
  taxonomy: optional(
    Schema.Struct({
      task: optional(Text),
      what: optional(Text),
      when: optional(Text),
      who: optional(Text),
      language: optional(Text),
    }),
  ),
  license: optional(Text),
  citation: optional(Text),
  prompt_source: optional(Text),
  contamination_risk: optional(Schema.Literal(...CONTAMINATION_RISKS)),
  notes: optional(Text),
  caveats: optional(Schema.Array(Text)),
};

const data = {
  dataset_file: optional(Text),
  source: optional(oneOrMore(SourceEntry, "a mapping like { url: … } or { path: … }, or a list of them")),
  format: optional(Schema.Literal(...FORMATS)),
  sheet: optional(Text),
  header_row: optional(Count),
  records: optional(Text),
  loader: optional(Text),
  loader_options: optional(mapOf(AnyText)),
  aligned_lines: optional(listOf(Text, "a list of one column's name for each file")),
  clean: optional(Edits),
  unpivot: optional(listOf(Text, "a list of columns")),
  fields: optional(mapOf(Field)),
  filter: optional(
    mapOf(
      Schema.Union(Cells, Schema.Struct({ not: optional(Cells), matches: optional(Text) })).annotations({
        description: "a cell's text, a list of them, or a mapping with not or matches",
      }),
    ),
  ),
  collapse: optional(Fields),
  row_number: optional(Text),
  split: optional(Text),
  split_field: optional(Text),
  shares_cap_with: optional(Text),
  media: optional(Fields),
  media_source: optional(
    Schema.Union(Text, SourceEntry).annotations({ description: "a path, or a mapping as under source" }),
  ),
};

const task = {
  task: optional(Schema.Literal(...TASKS)),
  input: optional(Fields),
  answer: optional(Text),
  answer_as: optional(Schema.Literal(...ANSWER_FORMS)),
  options: optional(oneOrMore(Text, "the field that holds the options, or a list of one field for each")),
  labels: optional(listOf(Text, "a list of labels, like [yes, no]")),
  shuffle: optional(Schema.Union(Flag, Whole).annotations({ description: "true, false or a seed" })),
  few_shot: optional(
    Schema.Struct({
      count: Whole,
      split: optional(Text),
      seed: optional(Whole),
      method: optional(Schema.Literal("stable", "helm")),
      ending: optional(text("text with the slot {answer}", /\{answer\}/)),
    }),
  ),
  group_by: optional(Fields),
  cluster_by: optional(Fields),
  allow_inputs: optional(Fields),
  arguments: optional(
    mapOf(Schema.Struct({ values: optional(listOf(Text, "a list of one or more values")), default: optional(Text) })),
  ),
};

const prompt = {
  prompt_file: optional(Text),
  prompt: optional(Text),
  conversation: optional(Text),
  instructions: optional(AnyText),
  input_prefix: optional(AnyText),
  input_suffix: optional(AnyText),
  wording: optional(mapOf(WordingEntry)),
  answer_cue: optional(AnyText),
  show_options: optional(Flag),
  system_prompt: optional(Text),
  turns: optional(Schema.Array(Schema.Struct({ role: Schema.Literal("user", "assistant"), content: Text }))),
  missing_fields: optional(Schema.Literal("error", "empty")),
};

export const BenchmarkFile = Schema.Struct({
  name: text("one line of text", /^[^\p{C}]+$/u),
  ...metadata,
  // Unlike other keys, this one may not be left blank. Reading a blank as "not set" could send private text out.
  access: Schema.optional(Schema.Literal(...ACCESS_LEVELS)),
  ...data,
  ...task,
  ...prompt,
  completions: optional(Count),
  max_tokens: optional(Count),
  temperature: optional(Amount),
  stop_sequences: optional(Schema.Array(text("text", /./s))),
  metric_source: optional(SourceEntry),
  metrics: optional(listOf(MetricEntry, "a list of one or more metrics, like [{ name: exact_match }]")),
});
export type BenchmarkFile = typeof BenchmarkFile.Type;
