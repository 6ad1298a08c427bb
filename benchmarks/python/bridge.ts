// Asks Python for a run spec and its instances, through scenario.py, and turns the answer into a benchmark's keys.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import { type InputError, inputError, messageOf, type Place } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { fromData } from "../../base/marked-text.ts";
import { startPython } from "../../base/python-process.ts";
import { userFile } from "../../base/user-file.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import { BUILT_IN_METRICS } from "../../stages/metric/registry.ts";
import type { Arguments } from "../arguments.ts";
import type { BenchmarkFile } from "../schema/benchmark-file.ts";

/** The build puts the text in. */
declare const TITER_SCENARIO_SCRIPT: string;

export const SCENARIO_SCRIPT: string = TITER_SCENARIO_SCRIPT;

const Texts = Schema.Array(Schema.String);

const BuiltScenario = Schema.Struct({
  kind: Schema.Literal("built"),
  helm: Schema.String,
  description: Schema.String,
  split: Schema.String,
  splitOrder: Schema.Array(Schema.Int),
  examples: Schema.Int,
  trainTrials: Schema.Int,
  trials: Schema.Int,
  /** The text around each input. If it is null, each row has its whole prompt. */
  layout: Schema.NullOr(Schema.Struct({ before: Schema.String, after: Schema.String, cue: Schema.String })),
  isChoice: Schema.Boolean,
  hasMedia: Schema.Boolean,
  hasSubSplits: Schema.Boolean,
  maxTokens: Schema.Int,
  temperature: Schema.Number,
  stop: Texts,
  completions: Schema.Int,
  metrics: Texts,
  /** The path of each module of the run, by its name. */
  modules: Schema.Record({ key: Schema.String, value: Schema.String }),
  /** These change when HELM is upgraded. */
  helmFiles: Texts,
  /** What the scenario opened or looked for, the folders that it listed, and what it wrote itself. */
  files: Texts,
  folders: Texts,
  written: Texts,
  variables: Texts,
});
export type BuiltScenario = typeof BuiltScenario.Type;

const Answer = Schema.parseJson(
  Schema.Union(
    BuiltScenario,
    Schema.Struct({ kind: Schema.Literal("unknown"), names: Texts }),
    Schema.Struct({ kind: Schema.Literal("refused"), problem: Schema.String, fix: Schema.String }),
    Schema.Struct({
      kind: Schema.Literal("exception"),
      file: Schema.NullOr(Schema.String),
      line: Schema.NullOr(Schema.Int),
      type: Schema.String,
      message: Schema.String,
    }),
  ),
);

/** Everything that is known to decide a scenario's instances before Python has run. */
export type ScenarioCall = {
  readonly python: string;
  readonly name: string;
  readonly arguments: Arguments;
  /** Absolute paths, and names of modules. */
  readonly plugins: readonly string[];
  /** Python's working folder. */
  readonly folder: string;
};

interface Surroundings {
  readonly place: Place;
  readonly cwd: string;
  readonly env: Environment;
  readonly offline: boolean;
  /** A folder for the scenario's downloads, and the path at which to write its rows. */
  readonly scratch: string;
  readonly rows: string;
}

/** HELM's `BasicGenerationMetric` takes these names. */
const REFERENCE_METRICS = BUILT_IN_METRICS.flatMap(({ kind, metrics }) => (kind === "reference" ? metrics : []));

export const buildScenario = (
  call: ScenarioCall,
  { place, cwd, env, ...more }: Surroundings,
): Effect.Effect<BuiltScenario, InputError> =>
  Effect.gen(function* () {
    const failed = inputErrorOr((cause) =>
      inputError(place, `Python's answer can't be read (${fromData(messageOf(cause))}).`, "Check the run spec."),
    );
    const variables = { ...env, ...(more.offline && { HF_HUB_OFFLINE: "1" }) };
    const answer = yield* Effect.acquireUseRelease(
      attempt(() => startPython(call.python, SCENARIO_SCRIPT, call.folder, variables), failed),
      ({ ask }) =>
        attempt(
          async () => Schema.decodeUnknownSync(Answer)(await ask({ ...call, ...more, metrics: REFERENCE_METRICS })),
          failed,
        ),
      ({ close }) => Effect.promise(close),
    );
    switch (answer.kind) {
      case "built":
        return answer;
      case "refused":
        return yield* inputError(place, answer.problem, answer.fix);
      case "unknown": {
        const { CATALOG } = yield* Effect.promise(() => import("../catalog/catalog.ts"));
        return yield* inputError(
          place,
          `there is no benchmark ${quoted(call.name)} in this project or the catalog, and no run spec of that name in Python.`,
          didYouMean(call.name, [...CATALOG.map(({ name }) => name), ...answer.names]) ??
            'Name the module that defines it with --plugins, or under "plugins" in titer.yaml.',
        );
      }
      case "exception": {
        const { file, line, type, message } = answer;
        return yield* inputError(
          file === null ? place : { file: userFile(file, cwd).shown, ...(line !== null && { line }) },
          `Python raised ${type} while it built ${call.name}: ${fromData(message.replace(/\.$/, ""))}.`,
          "Fix that, and run again. No model was called.",
        );
      }
    }
  });

const ROWS = "instances.jsonl";

const caveatsOf = ({ trainTrials, trials, splitOrder, split }: BuiltScenario): string[] => [
  ...(trainTrials > 1 ? [`HELM averages ${trainTrials} draws of the examples, and this is one. -t runs several.`] : []),
  ...(trials > 1 ? [`HELM sends each request ${trials} times. Here, --trials sets that number.`] : []),
  ...(splitOrder.some((rows) => rows < 0)
    ? [`Only the split "${split}" is scored. HELM also scores the scenario's other split, apart from this one.`]
    : []),
];

/** `modules` gives each module's digest, so that a result cites the code that made it. */
export const scenarioKeys = (
  built: BuiltScenario,
  given: Arguments,
  modules: Readonly<Record<string, string>>,
): Omit<BenchmarkFile, "name"> => {
  const { helm, layout, hasMedia, examples, splitOrder, split } = built;
  // A run spec may name no score, and a result needs one.
  const [main = "num_instances", ...others] = built.metrics;
  const caveats = caveatsOf(built);
  return {
    description: built.description,
    prompt_source: `A Python run spec, with the adapter of ${helm}`,
    ...(caveats.length > 0 && { caveats }),
    scenario: { helm, arguments: given, modules, examples, split_order: splitOrder },
    source: hasMedia ? { path: "instances.tar", files: ROWS, split } : { path: ROWS, split },
    split,
    input: "input",
    ...(built.isChoice
      ? { task: "multiple_choice", options: "choices.*", answer: "answer", answer_as: "index", shuffle: false }
      : { answer: "answers.*" }),
    ...(layout
      ? { prompt: "{input}", input_prefix: layout.before, input_suffix: layout.after, answer_cue: layout.cue }
      : { prompt: "{prompt}", input_prefix: "", input_suffix: "", ...(built.isChoice && { show_options: false }) }),
    ...(hasMedia && { media: "media" }),
    ...(built.hasSubSplits && { group_by: "sub_split" }),
    max_tokens: built.maxTokens,
    temperature: built.temperature,
    stop_sequences: built.stop,
    completions: built.completions,
    metrics: [{ name: main }, ...others.map((name) => ({ name }))],
  };
};
