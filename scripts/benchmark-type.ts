// Writes the type of a benchmark's keys from their JSON Schema. The type that Effect infers can't be shipped, because
// the library's declarations would then import Effect. A test fails if the committed file is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { compile, type JSONSchema } from "json-schema-to-typescript";
import type { BenchmarkFile } from "../benchmarks/schema/benchmark-file.ts";

/** What an editor shows for each key. The descriptions in the schema say only which kind of value a key takes. */
const KEY_DOCS: Readonly<Record<keyof BenchmarkFile, string>> = {
  name: "Names its runs. A plug-in's benchmark takes the name that it is exported under.",
  display_name: "Its title in tables and reports.",
  description: "Free text about it. This is not put in manifests.",
  category: "The leaderboard has a table for each category.",
  taxonomy: "What the task is, and where it belongs in clinical work.",
  license: "The licence of its data.",
  citation: "How to cite it.",
  prompt_source: "Where the prompt's wording came from.",
  prompt_sha256:
    "The digest of the wording that `titer copy` wrote. Once the wording differs, `prompt_source` is not credited.",
  contamination_risk: "How likely it is that models were trained on it. The default is unknown.",
  notes: "More free text. This is not put in manifests.",
  caveats: "What a reader of its scores should know.",
  access: "Who may see its text. Gated and private text goes only to in-process models and those with allow_private.",
  dataset_file: "The data: a file, a folder or a glob. Give either this or `source`.",
  source: "Where to get the data, such as a path, a URL or a repository.",
  format: "The files' format. By default it is found from each file.",
  encoding: "The encoding of the data and the templates, by its usual label, like windows-1251 or macintosh.",
  sheet: "The sheet to read in a workbook.",
  header_row: "The row that names the columns.",
  records: "The path to the rows in a JSON file, like `exams.*.data`.",
  loader: "The name of a loader that reads the files.",
  loader_options: "Settings for a built-in loader.",
  aligned_lines: "With `format: text`, each file is a column and each line is a row. These are the columns' names.",
  clean: "Edits to apply to every cell, in order.",
  unpivot: "Makes a row for each of these columns, with the fields `column` and `value`.",
  fields: "Names for paths into a row, with any changes to their values.",
  filter: "Conditions that a row must pass, by field.",
  collapse: "Rows that are equal in these fields become one row.",
  row_number: "The name of an added field that counts the kept rows from 1.",
  split: "The split to score. The default is test.",
  split_field: "The column that names each row's split.",
  shares_cap_with: "A second split that the sample is also drawn from, as HELM does. Its rows are not sent.",
  scenario: "Titer writes this when it makes a benchmark from a Python run spec. Don't set it yourself.",
  id_field: "The column that identifies a row, so that results can be paired after the rows are edited.",
  media: "The fields that name images, audio or video.",
  media_source: "The folder or archive that holds the media files.",
  task: "The kind of task. It decides the standard prompt and the default metrics.",
  input: "The fields that the standard prompt shows to the model.",
  answer: "The path to the right answer. The default is correct_answer.",
  answer_as: "How the answer names an option. An index counts from 0, and a number from 1.",
  options: "The field that holds all the options, or one field for each option.",
  labels: "The labels of a classification, or options that are the same for every row.",
  positive_label: "The label that counts as positive. It brings sensitivity, specificity, ppv and npv.",
  multiple_answers: "Whether a row's answer is a set of options or labels, all of which must be given.",
  shuffle: "Whether to shuffle the options, or the seed to shuffle them with.",
  few_shot: "Examples with their answers, shown before each question.",
  group_by: "Also scores each value of these fields.",
  cluster_by: "Rows that are equal in these fields are not independent, which widens the intervals.",
  allow_inputs: "Fields that the model is meant to see, although they look like a model's output.",
  arguments: "Values that a run's entry may set. Each is filled in wherever another key's value names it.",
  prompt_file: "The file that holds the prompt's template.",
  prompt: "The prompt's template, with a slot like `{column}` for each cell.",
  conversation: "A field with a JSON list of messages, which are sent in place of a prompt.",
  perturbations: "Changes to each instance, such as typos or other drug names, that should not change its answer.",
  tools: "The tools that the model may call, by their names in a plug-in.",
  dialogue: "A conversation of several turns, with a simulated patient or a script of the user's turns.",
  instructions: "Text before the examples and the question.",
  input_prefix: "Text before the filled template.",
  input_suffix: "Text after the filled template.",
  wording: "Text that is cited from string literals in Python files, by name.",
  answer_cue: "Text after each question.",
  show_options: "Set it to false if the question's own text lists the options.",
  system_prompt: "The system message, with slots as in the prompt.",
  turns: "Pairs of user and assistant messages that come before the prompt.",
  missing_fields: "What to do with a slot that names no column. The default is an error.",
  response_schema: "A JSON Schema that the reply must fit, or the path of a file that holds one.",
  completions: "How many completions to ask for in each request. The default is 1.",
  max_tokens: "The longest reply. The default is 1024.",
  temperature: "The sampling temperature. The default is 0.",
  stop_sequences: "Each answer is cut at the first of these.",
  metric_source: "A file that a metric needs, such as a database for SQL queries.",
  metrics: "The metrics to compute. The first is the main one. The default depends on the task.",
};

const withoutDescriptions = (key: string, value: unknown): unknown =>
  key === "description" && typeof value === "string" ? undefined : value;

const { title: _, ...schema } = JSON.parse(
  readFileSync("schemas/benchmark.schema.json", "utf8"),
  withoutDescriptions,
) as JSONSchema;
const properties = Object.entries(schema.properties ?? {}).map(([key, value]) => [
  key,
  { ...value, description: KEY_DOCS[key as keyof BenchmarkFile] },
]);

writeFileSync(
  process.argv[2] ?? "base/benchmark-keys.ts",
  await compile({ ...schema, required: [], properties: Object.fromEntries(properties) }, "BenchmarkKeys", {
    bannerComment:
      '// The keys of a benchmark file. "npm run schemas" writes this file from their schema, so don\'t edit it.',
    // TypeScript infers a list, and not a tuple, for a constant that has no annotation.
    ignoreMinAndMaxItems: true,
    style: { printWidth: 120 },
  }),
);
