// The schema of a benchmark file, with the entries under its `source`, `wording` and `metrics`. It has the keys of
// MedHELM's configurable benchmark, and Titer's own.

import * as Schema from "effect/Schema";
import { ACCESS_LEVELS } from "../../base/access.ts";
import { FORMATS } from "../../base/formats/table.ts";
import { CONTAMINATION_RISKS } from "../../stages/run-spec.ts";
import { ANSWER_FORMS, EDITS, TASKS } from "../../stages/task.ts";
import { READINGS } from "../../stages/yes-no.ts";
import { DialogueEntry, ToolsEntry } from "./dialogue.ts";
import {
  Amount,
  AnyText,
  Count,
  Finite,
  Flag,
  listOf,
  mapOf,
  oneOrMore,
  optional,
  Repeats,
  Text,
  text,
  Whole,
} from "./fields.ts";
import { PerturbationEntry } from "./perturbation.ts";

/** A citation of a string literal in a Python file. */
export const WordingEntry = Schema.Struct({
  url: Text,
  sha256: text("a SHA-256 digest in hex", /^[0-9a-f]{64}$/),
  line: Count,
  /** Which of the strings that start on that line, counting from 0. */
  ordinal: optional(Whole),
  /** What goes in each slot of an f-string, or in each {} of a plain string, in turn. */
  slots: optional(Schema.Array(AnyText)),
  /** Other pieces of the string, such as the slots of `format`, and what replaces each. */
  replace: optional(mapOf(AnyText)),
  /** The line of another string of the file, which is cut out of this one. */
  without: optional(Count),
});
export type WordingEntry = typeof WordingEntry.Type;

const Repository = text("an owner and a name, like example/data", /^(?!\.+\/)[\w.${}-]+\/(?!\.+$)[\w.${}-]+$/);

export const SourceEntry = Schema.Struct({
  path: optional(Text),
  inline: optional(Text),
  url: optional(oneOrMore(Text, "a URL, or a list of them to try in turn")),
  github: optional(Repository),
  huggingface: optional(Repository),
  google_drive: optional(Text),
  codalab: optional(Text),
  revision: optional(Text),
  config: optional(Text),
  sha256: optional(text("a SHA-256 digest in hex", /^(sha256:)?[0-9a-fA-F]{64}$/)),
  files: optional(Text),
  split: optional(Text),
});
export type SourceEntry = typeof SourceEntry.Type;

export const Judge = Schema.Struct({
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
  yes_no: optional(
    Schema.Struct({
      read: optional(Schema.Literal(...READINGS)),
      system_prompt: optional(Text),
      extract_prompt: optional(Text),
      needs: optional(Text),
    }),
  ),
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
  ordered: optional(Flag),
});
export type MetricEntry = typeof MetricEntry.Type;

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

/** What Titer writes down about a Python run spec, in the benchmark that it makes from one. */
const ScenarioEntry = Schema.Struct({
  helm: Text,
  arguments: mapOf(AnyText),
  modules: mapOf(AnyText),
  examples: Whole,
  /** The lengths of the stretches of rows that HELM samples from, in order. Those of another split are negative. */
  split_order: Schema.Array(Schema.Int.pipe(Schema.between(-1e8, 1e8))),
});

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
  prompt_sha256: optional(text("a SHA-256 digest in hex", /^[0-9a-f]{64}$/)),
  contamination_risk: optional(Schema.Literal(...CONTAMINATION_RISKS)),
  notes: optional(Text),
  caveats: optional(Schema.Array(Text)),
};

const data = {
  dataset_file: optional(Text),
  source: optional(oneOrMore(SourceEntry, "a mapping like { url: … } or { path: … }, or a list of them")),
  format: optional(Schema.Literal(...FORMATS)),
  encoding: optional(Text),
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
  id_field: optional(Text),
  split: optional(Text),
  split_field: optional(Text),
  shares_cap_with: optional(Text),
  scenario: optional(ScenarioEntry),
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
  positive_label: optional(Text),
  multiple_answers: optional(Flag),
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
  dialogue: optional(DialogueEntry),
  tools: optional(ToolsEntry),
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
  response_schema: optional(
    Schema.Union(Text, mapOf(Schema.Unknown)).annotations({
      description: "a JSON Schema, or the path of a file with one",
    }),
  ),
  perturbations: optional(
    Schema.Array(PerturbationEntry).annotations({ description: "a list, like [{ name: lowercase }]" }),
  ),
  completions: optional(Repeats),
  max_tokens: optional(Count),
  temperature: optional(Amount),
  stop_sequences: optional(Schema.Array(text("text", /./s))),
  metric_source: optional(SourceEntry),
  metrics: optional(listOf(MetricEntry, "a list of one or more metrics, like [{ name: exact_match }]")),
});
export type BenchmarkFile = typeof BenchmarkFile.Type;
