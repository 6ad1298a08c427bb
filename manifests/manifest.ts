// The schema of a manifest, which records what produced a result. A manifest holds digests, counts and settings, and
// never an instance's text.

import * as Schema from "effect/Schema";
import { ACCESS_LEVELS } from "../base/access.ts";
import { prettyJson } from "../base/versioned.ts";
import type { BlobDigest } from "../cache/digest.ts";
import { API_NAMES } from "../models/model.ts";
import { ifAny } from "../models/reply.ts";
import { type Edition, LATEST_EDITION } from "../stages/edition.ts";
import { SAMPLE_METHODS } from "../stages/instances/sample.ts";
import { PERTURBATIONS } from "../stages/perturbation.ts";
import { PLUGIN_KINDS } from "../stages/plugin.ts";
import { About } from "../stages/run-spec.ts";
import { INTERVAL_METHODS } from "../stages/summarize/score.ts";
import { TASKS } from "../stages/task.ts";
import { READINGS } from "../stages/yes-no.ts";

/** Format 1 has none of the optional fields, and no bootstrap or clustered intervals. Later formats name an `Edition`. */
export const MANIFEST_FORMAT: Edition = LATEST_EDITION;

const DIGEST = /^sha256:[0-9a-f]{64}$/;
export const Digest = Schema.String.pipe(
  Schema.filter((text): text is BlobDigest => DIGEST.test(text), {
    description: "a SHA-256 digest",
    jsonSchema: { pattern: DIGEST.source },
  }),
  Schema.typeSchema,
).annotations({ identifier: "Digest" });
const Count = Schema.NonNegativeInt;
const Range = Schema.Tuple(Schema.Number, Schema.Number);
const Sentences = Schema.Array(Schema.String);

export const byName = <A>(value: Schema.Schema<A>): Schema.Record$<typeof Schema.String, Schema.Schema<A>> =>
  Schema.Record({ key: Schema.String, value });

const Stored = Schema.Struct({ digest: Digest, bytes: Count });
const File = Schema.Struct({ file: Schema.String, ...Stored.fields });

const Model = Schema.Struct({
  name: Schema.String,
  api: Schema.Literal(...API_NAMES),
  endpoint: Schema.Union(
    Schema.Struct({ revision: Schema.String }),
    Schema.Struct({ base_url: Schema.String }),
    Schema.Struct({ weights: Schema.String }),
    Schema.Struct({ built_in: Schema.String }),
    Schema.Struct({ application: byName(Schema.String) }),
    Schema.Struct({ column: Schema.String }),
  ),
  parameters: byName(Schema.Unknown),
  reasoning: Schema.NullOr(Schema.Struct({ tokens: Count, strict: Schema.Boolean })),
  headers: Schema.NullOr(Digest),
  training: ifAny(
    Schema.Struct({ energy_mwh: Schema.optional(Schema.Number), co2_kg: Schema.optional(Schema.Number) }),
  ),
  salt: Schema.optional(Schema.String),
  served: Schema.Array(Schema.Struct({ model: Schema.String, replies: Count })),
  outcomes: Schema.Struct({
    answered: Count,
    refused: Count,
    filtered: Count,
    truncated: Count,
    too_long: Count,
    tool_call: ifAny(Count),
  }),
  tokens: Schema.Struct({ input: Schema.Number, output: Schema.Number, cache_write: ifAny(Schema.Number) }),
});

const Judge = Schema.Struct({
  ...Model.fields,
  verdicts: Schema.Struct({ valid: Count, invalid: Count, unanswered: Count }),
});

const Plugin = Schema.Struct({
  kind: Schema.Literal(...PLUGIN_KINDS),
  name: Schema.String,
  files: Schema.NonEmptyArray(File),
  packages: Schema.Array(Schema.String),
  range: Schema.optional(Range),
});

const Answers = Schema.Struct({
  metric: Schema.String,
  right: Count,
  wrong: Count,
  unparsed: Count,
  truncated: Count,
  filtered: Count,
  refused: Count,
  too_long: Count,
});

export const Score = Schema.Struct({
  mean: Schema.NullOr(Schema.Number),
  n: Count,
  missing: Count,
  unavailable: ifAny(Count),
  not_applicable: ifAny(Count),
  clusters: ifAny(Count),
  ci95: Schema.NullOr(Range),
  interval: Schema.NullOr(Schema.Literal(...INTERVAL_METHODS)),
});

export const Status = Schema.Literal("complete", "incomplete");

export const Manifest = Schema.Struct({
  format: Schema.Literal(1, 2, 3),
  name: Schema.String,
  status: Status,
  titer: Schema.Struct({ version: Schema.String, code: Schema.String.pipe(Schema.pattern(DIGEST)) }),
  benchmark: Schema.Struct({
    name: Schema.String,
    access: Schema.NullOr(Schema.Literal(...ACCESS_LEVELS)),
    ...File.fields,
  }),
  about: Schema.optional(About),
  task: Schema.optional(Schema.Literal(...TASKS)),
  arguments: Schema.optional(byName(Schema.String)),
  data: Schema.NonEmptyArray(
    Schema.Struct({ ...File.fields, commit: Schema.optional(Schema.String), inferred: Sentences }),
  ),
  split: Schema.optional(Schema.String),
  /** The names of the fields that identify a row. Their values are text, and are never in a manifest. */
  id_fields: Schema.optional(Schema.Array(Schema.String)),
  examples: Schema.optional(
    Schema.Struct({ count: Count, split: Schema.String, seed: Count, method: Schema.optional(Schema.Literal("helm")) }),
  ),
  media: Schema.optional(Schema.Struct({ files: Count, types: Schema.Array(Schema.String) })),
  prompt: File,
  response_schema: Schema.optional(File),
  wording: Schema.optional(Schema.Array(File)),
  plugins: Schema.optional(Schema.Array(Plugin)),
  sample: Schema.Struct({
    method: Schema.Literal("all", ...SAMPLE_METHODS),
    rows: Count,
    instances: Count,
    /** The sample size that was asked for. It is present only if rows of another split used part of it. */
    cap: Schema.optional(Count),
    trials: Count,
    completions: Count,
  }),
  model: Model,
  /** The participants that talk to the model, such as a patient. Their replies are in the model's node. */
  simulated: ifAny(Schema.Array(Schema.Struct({ speaker: Schema.String, ...Model.fields }))),
  /** The tools that the model was offered. Each has its definition in `parameters`, and its results in the model's node. */
  tools: ifAny(Schema.Array(Schema.Struct({ speaker: Schema.String, ...Model.fields }))),
  jury: Schema.NullOr(
    Schema.Struct({
      prompt: File,
      criteria: Schema.Array(Schema.String),
      metric: Schema.optional(Schema.String),
      dimensions: Schema.optional(Schema.Array(Schema.String)),
      checklist: Schema.optional(Schema.Literal(true)),
      /** The two results whose replies a head-to-head comparison judges. */
      compares: Schema.optional(Schema.Tuple(Digest, Digest)),
      /** Set if the judges answered yes or no. With `extracts`, each first picked the answer out of the reply. */
      yes_no: ifAny(Schema.Struct({ read: Schema.Literal(...READINGS), extracts: Schema.Boolean })),
      scale: Range,
      quorum: Count,
      judges: Schema.Array(Judge),
    }),
  ),
  moderator: ifAny(Model),
  /** The NLI model behind the scores of summac. */
  summac: Schema.optional(Schema.Struct({ model: Schema.String })),
  attached: Schema.optional(
    Schema.Array(
      Schema.Struct({
        metric: Schema.String,
        source: Schema.String,
        file: Schema.String,
        range: Schema.optional(Range),
      }),
    ),
  ),
  /** The metric that is compared across trials and perturbations, and how many instances each perturbation changed. */
  stability: Schema.optional(
    Schema.Struct({
      metric: Schema.String,
      perturbations: Schema.Array(
        Schema.Struct({ label: Schema.String, name: Schema.Literal(...PERTURBATIONS), changed: Count }),
      ),
    }),
  ),
  main_metric: Schema.String,
  metrics: Schema.Array(Schema.String),
  scores: byName(Score),
  answers: Schema.optional(Answers),
  confusion: Schema.optional(
    Schema.Struct({ labels: Schema.Array(Schema.String), counts: Schema.Array(Schema.Array(Count)) }),
  ),
  classes: Schema.optional(
    Schema.Struct({
      labels: Schema.Array(Schema.String),
      positive: Schema.NullOr(Schema.String),
      multiple: Schema.Boolean,
    }),
  ),
  caveats: Sentences,
  nodes: Schema.Array(
    Schema.Struct({
      node: Schema.String,
      stage: Schema.String,
      /** The label of the perturbation whose instances the node holds. */
      under: ifAny(Schema.String),
      inputs: byName(Digest),
      output: Stored,
    }),
  ),
});
export type Manifest = typeof Manifest.Type;
export type CitedFile = Manifest["prompt"];
export type CitedModel = Manifest["model"];
export type CitedJudge = typeof Judge.Type;
export type CitedPlugin = typeof Plugin.Type;
export type CitedNode = Manifest["nodes"][number];

/** The schema fixes the order of the fields, so equal results have equal bytes and equal ids. */
export const bytesOf = (manifest: Manifest): Buffer => Buffer.from(prettyJson(Schema.encodeSync(Manifest)(manifest)));
