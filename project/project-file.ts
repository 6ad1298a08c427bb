// The schema of the project file, titer.yaml.
import * as Schema from "effect/Schema";
import { ACCESS_LEVELS } from "../base/access.ts";
import { AttachedEntry } from "../benchmarks/schema/benchmark-file.ts";
import {
  Amount,
  Count,
  Day,
  Finite,
  Flag,
  listOf,
  optional,
  Positive,
  Repeats,
  SampleMethod,
  SuiteName,
  Text,
  text,
  Whole,
} from "../benchmarks/schema/fields.ts";
import { MODERATIONS, WIRE_APIS } from "../models/model.ts";
import { Author } from "./authors.ts";

const MAX_SHARDS = 1000;

const slurmName = (of: string): Schema.Schema<string> => text(`the name of ${of}`, /^[^\s\p{Cc}]+$/u);

export const SlurmEntry = Schema.Struct({
  /** The limit is that of Slurm's default MaxArraySize. */
  shards: optional(
    Count.pipe(Schema.lessThanOrEqualTo(MAX_SHARDS, { description: `a whole number from 1 to ${MAX_SHARDS}` })),
  ),
  partition: optional(slurmName("a partition")),
  account: optional(slurmName("an account")),
  time: optional(
    Schema.Union(Count, text("a time", /^(\d+-)?\d+(:\d\d?){0,2}$/)).annotations({
      description: 'minutes, or a time like "4:00:00" or "2-12:00:00"',
    }),
  ),
  memory: optional(text("a size with its unit, like 8G", /^\d+[KMGTkmgt][Bb]?$/)),
  cpus: optional(Count),
  gpus: optional(
    Schema.Union(Whole, text("a kind and a count", /^[\w.-]+:\d+$/)).annotations({
      description: 'a count, or a kind and a count like "a100:2"',
    }),
  ),
});
export type SlurmEntry = typeof SlurmEntry.Type;

export const PROJECT_FILE = "titer.yaml";

const ErrorWords = listOf(
  text("at least four characters from the server's error", /\S.{2,}\S/),
  "a list of words from the server's errors, like [blocked by policy]",
);

export const ModelEntry = Schema.Struct({
  api: optional(Schema.Literal(...WIRE_APIS, "huggingface", "function", "command", "column", MODERATIONS)),
  base_url: optional(text("a URL that starts with http:// or https://", /^[Hh][Tt][Tt][Pp][Ss]?:\/\/\S+$/)),
  model: optional(Text),
  // The name is checked when it is used: an error from here would quote a key that was pasted in its place.
  api_key_env: optional(Text),
  api_key_command: optional(listOf(Text, "a program and its arguments, like [gcloud, auth, print-access-token]")),
  api_key_header: optional(text("a header's name", /^[\w-]+$/)),
  api_version: optional(Text),
  ca_file: optional(Text),
  path: optional(Text),
  weights: optional(text("a digest, as in a manifest", /^sha256:[0-9a-f]{64}$/)),
  module: optional(Text),
  command: optional(listOf(Text, "a program and its arguments, like [python3, app.py]")),
  depends_on: optional(listOf(Text, 'a list of files, folders or globs, like ["index/**"]')),
  sees: optional(Schema.Array(Text).annotations({ description: "a list of columns, like [question]" })),
  calls_tools: optional(Flag),
  /** An application's identity, as in a manifest. `titer import` writes it in place of the code. */
  application: optional(Schema.Record({ key: Schema.String, value: Text })),
  column: optional(Text),
  reasoning: optional(Schema.Union(Flag, Schema.Struct({ tokens: optional(Whole), strict: optional(Flag) }))),
  refusals: optional(Schema.Struct({ filtered: optional(ErrorWords), too_long: optional(ErrorWords) })),
  batch: optional(Flag),
  limits: optional(
    Schema.Struct({
      concurrency: optional(Count),
      requests_per_minute: optional(Positive),
      tokens_per_minute: optional(Positive),
      timeout_seconds: optional(Positive),
      reply_megabytes: optional(Positive),
    }),
  ),
  revision: optional(Text),
  allow_private: optional(Flag),
  price: optional(Schema.Struct({ input: Amount, output: Amount })),
  training: optional(Schema.Struct({ energy_mwh: optional(Amount), co2_kg: optional(Amount) })),
  extra_body: optional(Schema.Record({ key: Schema.String, value: Schema.Unknown })),
  headers: optional(
    Schema.Union(
      Schema.Record({ key: Schema.String, value: text("one line of plain ASCII text", /^[\x20-\x7e]*$/) }),
      text("their digest in a manifest", /^sha256:[0-9a-f]{64}$/),
    ),
  ),
});
export type ModelEntry = typeof ModelEntry.Type;

const RunGroup = Schema.Struct({
  benchmarks: listOf(Text, "a list of one or more benchmarks, like [triage/benchmark.yaml]"),
  models: listOf(Text, "a list of one or more models, like [baseline/random]"),
  max_eval_instances: optional(Count),
  sample: optional(SampleMethod),
  trials: optional(Repeats),
  metrics: optional(Schema.Array(Text)),
  attached: optional(Schema.Array(AttachedEntry)),
});

const Citation = Schema.Struct({
  title: optional(Text),
  authors: optional(Schema.Array(Author)),
  license: optional(Text),
  date: optional(Day),
});

const RemoteEntry = Schema.Struct({
  // The URLs are checked when they are used: an error from here would quote a password that was typed into one.
  url: optional(Text),
  endpoint: optional(Text),
  region: optional(text("a region's name, like eu-west-1", /^[\w-]+$/)),
  path: optional(Text),
  allow_private: optional(Flag),
  read_only: optional(Flag),
});

/** `titer gate` checks that the entry has either a threshold, or a tag with a margin. */
const GateEntry = Schema.Struct({
  run: Text,
  metric: optional(Text),
  at_least: optional(Finite),
  at_most: optional(Finite),
  against: optional(Text),
  margin: optional(Amount),
});
export type GateEntry = typeof GateEntry.Type;

const LeaderboardEntry = Schema.Struct({
  /** For each benchmark, the metric that stands for it in place of its main one. */
  metrics: optional(Schema.Record({ key: Schema.String, value: Text })),
  display_names: optional(Schema.Record({ key: Schema.String, value: Text })),
});

export const ProjectFile = Schema.Struct({
  suite: optional(SuiteName),
  declared_only: optional(Flag),
  models: optional(Schema.Record({ key: Schema.String, value: ModelEntry })),
  tools: optional(Schema.Record({ key: Schema.String, value: ModelEntry.pick("allow_private", "revision", "limits") })),
  judges: optional(listOf(Text, "a list of one or more models")),
  patient: optional(Text),
  moderator: optional(Text),
  plugins: optional(Schema.Array(Text)),
  python: optional(Text),
  summac_model: optional(Text),
  /** The access of each Python run spec, by its name. */
  python_access: optional(Schema.Record({ key: Schema.String, value: Schema.Literal(...ACCESS_LEVELS) })),
  runs: optional(Schema.Array(RunGroup)),
  gates: optional(Schema.Array(GateEntry)),
  /** The sheets that people have filled in, to correct the juries' scores. */
  ratings: optional(listOf(Text, "a list of one or more files, like [ratings/first.csv]")),
  leaderboard: optional(LeaderboardEntry),
  citation: optional(Citation),
  remote: optional(RemoteEntry),
  slurm: optional(SlurmEntry),
});
export type ProjectFile = typeof ProjectFile.Type;
