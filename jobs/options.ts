// Checks the options that come from the command line or the library, and fills in their defaults to give `Settings`.
import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "../base/errors.ts";
import { describeParseError } from "../base/schema-issue.ts";
import { quoted } from "../base/wording.ts";
import {
  Amount,
  AnyText,
  Count,
  countUpTo,
  Finite,
  Flag,
  optional,
  Repeats,
  SampleMethod,
  SuiteName,
  Text,
  text,
} from "../benchmarks/schema/fields.ts";
import type { GatewayOptions } from "../models/gateway.ts";
import type { ProdEnvFlags } from "../project/helm/prod-env.ts";
import type { Overrides } from "../project/selection.ts";
import type { Options } from "../report/types.ts";
import type { Shard } from "../stages/request/shards.ts";

/** This is HELM's default too. */
const DEFAULT_CALLS_IN_FLIGHT = 4;

/** One address has no more ports to call from. */
const MAX_CALLS_IN_FLIGHT = 65_535;

/** Each is a run of its own. */
const MAX_TRAIN_TRIALS = 1000;

const MAX_SHARDS = 10_000;

/** Parses text like "2/8". Any other text gives zeros, which `checkShard` refuses. */
const parseShard = (given: string): Shard => {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(given) ? given.split("/").map(Number) : [];
  return { index, count };
};

const OptionsSchema = Schema.Struct({
  cwd: optional(Text),
  entries: optional(Schema.Array(Text)),
  suite: optional(SuiteName),
  maxEvalInstances: optional(Count),
  sample: optional(SampleMethod),
  trials: optional(Repeats),
  metrics: optional(Schema.Array(Text)),
  numThreads: optional(countUpTo(MAX_CALLS_IN_FLIGHT)),
  offline: optional(Flag),
  retryFailed: optional(Flag),
  locked: optional(Flag),
  updateSources: optional(Flag),
  batch: optional(Flag),
  shard: optional(AnyText),
  maxCost: optional(Amount),
  confPaths: optional(Schema.Array(Text)),
  priority: optional(Finite),
  modelsToRun: optional(Schema.Array(Text)),
  groupsToRun: optional(Schema.Array(Text)),
  only: optional(Schema.Array(Text)),
  addModel: optional(Schema.Array(Text)),
  numTrainTrials: optional(countUpTo(MAX_TRAIN_TRIALS)),
  outputPath: optional(Text),
  localPath: optional(Text),
  python: optional(Text),
  plugins: optional(Schema.Array(Text)),
  disableCache: optional(Flag),
  salt: optional(text("letters and digits, as in a manifest", /^\w{1,64}$/)),
  enableHuggingfaceModels: optional(Schema.Array(Text)),
  enableLocalHuggingfaceModels: optional(Schema.Array(Text)),
});

export interface Settings extends Overrides, ProdEnvFlags, Omit<GatewayOptions, "dryRun"> {
  readonly cwd: string;
  readonly shard?: Shard | undefined;
  readonly locked?: boolean | undefined;
  readonly updateSources?: boolean | undefined;
  readonly suite?: string | undefined;
  readonly outputPath?: string | undefined;
  readonly python?: string | undefined;
  readonly plugins?: readonly string[] | undefined;
}

const checkShard = ({
  shard,
  disableCache,
  updateSources,
}: typeof OptionsSchema.Type): Effect.Effect<void, InputError> => {
  if (shard === undefined) return Effect.void;
  const refuse = (problem: string, fix: string): InputError => inputError({ file: "--shard" }, problem, fix);
  const { index, count } = parseShard(shard);
  if (index < 1 || index > count || count > MAX_SHARDS)
    return refuse(
      `${quoted(shard)} is not a shard.`,
      `Give I/N, like 2/8, where I counts from 1 to N, and N is at most ${MAX_SHARDS}.`,
    );
  if (disableCache)
    return refuse(
      "with --disable-cache each shard would make a salt of its own, and no run could use them all.",
      "Give every shard, and the run after them, one new --salt in its place.",
    );
  return updateSources
    ? refuse("a shard pins no source.", 'Run "titer status --update-sources" once, before the shards.')
    : Effect.void;
};

export const settingsFrom = ({ env = process.env, ...options }: Options): Effect.Effect<Settings, InputError> =>
  Schema.decodeUnknown(OptionsSchema, { onExcessProperty: "error" })(options).pipe(
    Effect.mapError(describeParseError),
    Effect.mapError(({ problem, fix }) => inputError({}, problem, fix)),
    Effect.filterOrFail(
      ({ disableCache, salt }) => !disableCache || salt === undefined,
      () => inputError({ file: "--salt" }, "--disable-cache makes a salt of its own.", "Remove one of the two."),
    ),
    Effect.tap(checkShard),
    Effect.map(
      ({
        cwd = ".",
        numThreads = DEFAULT_CALLS_IN_FLIGHT,
        offline = false,
        retryFailed = false,
        batch = false,
        disableCache = false,
        shard,
        ...rest
      }) => ({
        ...rest,
        ...(disableCache && { salt: randomBytes(8).toString("hex") }),
        ...(shard !== undefined && { shard: parseShard(shard) }),
        cwd: resolve(cwd),
        env,
        concurrency: numThreads,
        offline,
        retryFailed,
        batch,
      }),
    ),
  );
