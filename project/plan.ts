// Plans a command's runs: it loads each selected benchmark, pairs it with its model and metrics, and refuses a run that
// must not go ahead, before any model is called.

import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { isPrivate } from "../base/access.ts";
import { oncePerObject } from "../base/collections.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { type UserFile, within } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { quoted } from "../base/wording.ts";
import { computedMetrics } from "../benchmarks/attached.ts";
import { classMeasureError } from "../benchmarks/class-measures.ts";
import { type BenchmarkLocation, peekDefinition } from "../benchmarks/definition.ts";
import { MissingFile } from "../benchmarks/find-files.ts";
import { identityOf, locateLogged } from "../benchmarks/locate.ts";
import { checkMeasurable, metricNamed, pluginMetrics } from "../benchmarks/metric-names.ts";
import { type LogLine, readLog } from "../manifests/results.ts";
import type { Model } from "../models/model.ts";
import { listParticipants } from "../models/participant.ts";
import { PROTOCOLS } from "../models/protocols.ts";
import { isAtLoopback } from "../models/recorded-reply.ts";
import { transportOf } from "../models/transport.ts";
import { LATEST_EDITION } from "../stages/edition.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import { SUMMAC } from "../stages/metric/summac/summac.ts";
import type { Benchmark, RunSpec } from "../stages/run-spec.ts";
import { speakersOf } from "../stages/run-spec.ts";
import { loadSelected } from "./benchmarks.ts";
import { type DeclaredRun, declaredRuns, runsNamed } from "./declared-runs.ts";
import { checkHelmArguments } from "./helm/arguments.ts";
import { checkIdentities } from "./identity.ts";
import { bundlesByModel } from "./imported-models.ts";
import { checkWriters, moderatorFor } from "./moderator.ts";
import { type Project, suiteOf } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { hasEntries, type Overrides, type RequestedEntry, type SelectedRun, select } from "./selection.ts";
import { MissingWording } from "./sources.ts";
import { summacFor } from "./summac.ts";

export interface PlannedRun extends RunSpec {
  /** Where the user asked for it. */
  readonly place: Place;
  readonly isOptional: SelectedRun["isOptional"];
}

export interface Plan {
  readonly project: Project;
  readonly suite: { readonly name: string; readonly folder: UserFile; readonly log: readonly LogLine[] };
  readonly runs: readonly PlannedRun[];
}

/** A run whose benchmark could not be built. */
export interface UnloadedRun {
  readonly selected: SelectedRun;
  readonly error: InputError;
}

/** A plan that goes on past missing files and wording, and past any optional run that can't be loaded. */
export interface PartialPlan extends Plan {
  readonly selected: readonly SelectedRun[];
  readonly unloaded: readonly UnloadedRun[];
}

const nameTaken = (benchmark: Benchmark, other: UserFile): InputError =>
  inputError(
    benchmark.placeOf("name"),
    `${benchmark.file.shown} and ${other.shown} are both named ${quoted(benchmark.name)}, so one's results would displace the other's.`,
    "Give one another name.",
  );

/**
 * Another file that has results under this benchmark's name, and still has that name. A file that was only moved is
 * not found, since it is no longer at the logged path.
 */
const earlierOwner = (
  project: Project,
  log: readonly LogLine[],
  benchmark: Benchmark,
  own: string,
): Effect.Effect<BenchmarkLocation | undefined> =>
  Effect.gen(function* () {
    for (const logged of new Set(log.filter((line) => line.benchmark === benchmark.name).map(({ file }) => file))) {
      const other = yield* locateLogged(project, logged);
      if (other && identityOf(other) !== own && (yield* peekDefinition(other))?.name === benchmark.name) return other;
    }
    return undefined;
  });

const whyNoTools = ({ api, callsTools, extraBody }: Model): [problem: string, fix: string] | undefined => {
  if (!PROTOCOLS[api].toolCalling) return [`(${api}) has no tool calling`, "Use a model with another api."];
  if (callsTools === false)
    return ["is not declared to call any", `If it can, set "calls_tools: true" for it in ${PROJECT_FILE}.`];
  if (extraBody.tools !== undefined || (api === "bedrock-converse" && extraBody.toolConfig !== undefined))
    return ['has its own in "extra_body"', "Remove those."];
  return undefined;
};

const plannedRun = (
  project: Project,
  benchmark: Benchmark,
  selected: SelectedRun,
): Effect.Effect<PlannedRun, InputError, Warnings> =>
  Effect.gen(function* () {
    const { place, model, maxInstances, sample, trials } = selected;
    const { plugins } = project;
    const simulated = benchmark.dialogue?.simulated ?? [];
    const writers = [model, ...simulated.map((each) => each.model), ...(benchmark.jury?.judges ?? [])];
    yield* checkWriters(writers, place);
    const moderator = yield* moderatorFor(project, [
      ...benchmark.metrics,
      ...selected.addedMetrics.map(({ name }) => name),
    ]);
    const participants = listParticipants(model, benchmark.jury?.judges, moderator, speakersOf(benchmark));
    const outsider = participants.find((each) => !each.model.allowPrivate);
    if (isPrivate(benchmark.access) && outsider) {
      const problem = `${benchmark.file.shown} is ${benchmark.access}, and ${outsider.model.name} may not see private text.`;
      const fix =
        outsider.role === "tool"
          ? `write "tools: { ${outsider.model.wireName}: { allow_private: true } }"`
          : 'set "allow_private: true" for it';
      return yield* inputError(place, problem, `If it may, ${fix} in ${PROJECT_FILE}.`);
    }
    const mute =
      benchmark.dialogue && participants.find((each) => each.role !== "judge" && each.model.api === "column");
    if (mute) {
      const problem = `${mute.model.name} is a column of stored outputs, so it can't take turns in a dialogue.`;
      return yield* inputError(place, problem, "Use a model or an application.");
    }
    const unable = benchmark.tools && whyNoTools(model);
    if (unable)
      return yield* inputError(
        place,
        `${benchmark.file.shown} offers tools, and ${model.name} ${unable[0]}.`,
        unable[1],
      );
    if (benchmark.sampling.completions > 1 && !PROTOCOLS[model.api].severalCompletions) {
      const problem = `${benchmark.file.shown} asks for several completions, and ${model.name} (${model.api}) gives one per request.`;
      return yield* inputError(place, problem, 'Remove "completions", and use --trials instead.');
    }
    // Titer doesn't steer an application, a column or a baseline. Their replies are scored as they come.
    if (benchmark.sampling.schema && !PROTOCOLS[model.api].schemaParameters && transportOf(model).isLanguageModel) {
      const problem = `${benchmark.file.shown} has a response schema, and ${model.name} (${model.api}) has no way to send one.`;
      return yield* inputError(
        place,
        problem,
        'Use a chat protocol, or remove "response_schema" and ask for JSON in the prompt.',
      );
    }
    const added = yield* Effect.forEach(selected.addedMetrics, ({ name, place: asked }) =>
      name === benchmark.jury?.metric || (name === JURY_SCORE && benchmark.jury)
        ? Effect.succeed(benchmark.jury.metric)
        : name === JURY_SCORE
          ? inputError(
              asked,
              `${benchmark.file.shown} has no jury.`,
              `Add ${JURY_SCORE} there, with its prompt_file and judges.`,
            )
          : metricNamed({ name, place: asked, role: "added", task: benchmark.mapping.task }, plugins.find),
    );
    const metrics = yield* computedMetrics(benchmark, [...benchmark.metrics, ...added], benchmark.placeOf("metrics"));
    const misfit = classMeasureError(benchmark, metrics, benchmark.placeOf("metrics"));
    if (misfit) return yield* misfit;
    for (const [index, name] of benchmark.metrics.entries()) {
      const asked = { name, place: benchmark.placeOf("metrics", index), role: index === 0 ? "main" : "other" } as const;
      if (metrics.includes(name)) yield* checkMeasurable(asked, model, moderator);
    }
    for (const asked of selected.addedMetrics) yield* checkMeasurable({ ...asked, role: "added" }, model, moderator);
    const plugged = yield* pluginMetrics(metrics, plugins.find);
    // SummaC is slow, so a benchmark that lists it after its main metric doesn't start it.
    const summacPlace =
      benchmark.metrics[0] === SUMMAC
        ? benchmark.placeOf("metrics", 0)
        : selected.addedMetrics.find(({ name }) => name === SUMMAC)?.place;
    const summac = summacPlace && metrics.includes(SUMMAC) ? yield* summacFor(project, summacPlace) : undefined;
    return {
      place,
      isOptional: selected.isOptional,
      benchmark,
      model,
      participants,
      maxInstances,
      sample,
      trials,
      metrics,
      plugged,
      ...(summac && { summac }),
      edition: LATEST_EDITION,
    };
  });

const hasExamples = ({ fewShot, scenario }: Benchmark): boolean => fewShot !== null || Boolean(scenario?.examples);

const withModels = (run: PlannedRun, change: (model: Model) => Model): PlannedRun => ({
  ...run,
  model: change(run.model),
  participants: run.participants.map((each) => ({ ...each, model: change(each.model) })),
});

/** The declared runs that --only names, or `undefined` without that flag. */
const chosenByName = (
  project: Project,
  flags: Overrides,
  log: readonly LogLine[],
): Effect.Effect<DeclaredRun[] | undefined, InputError> =>
  Effect.gen(function* () {
    if (!flags.only?.length) return undefined;
    if (hasEntries(flags) || flags.modelsToRun || (flags.numTrainTrials ?? 1) > 1)
      return yield* inputError(
        { file: "--only" },
        `it chooses among the runs in ${PROJECT_FILE}, so it can't go with an entry, --models-to-run or -t.`,
        "Remove one of them.",
      );
    return yield* runsNamed(yield* declaredRuns(project, log), flags.only);
  });

const modelsAmong =
  (chosen: readonly DeclaredRun[]) =>
  ({ group, description }: RequestedEntry): string[] =>
    chosen.filter((run) => run.group === group && run.description === description).map(({ model }) => model);

const isChosen = (run: DeclaredRun, { group, model, isAdded }: SelectedRun, benchmark: Benchmark): boolean =>
  run.group === group &&
  (isAdded || run.model === model.name) &&
  run.benchmark === benchmark.name &&
  isDeepStrictEqual(run.arguments, benchmark.arguments);

type PlanFlags = Overrides & { readonly suite?: string | undefined };

export const partialPlan = (project: Project, flags: PlanFlags): Effect.Effect<PartialPlan, InputError, Warnings> =>
  Effect.gen(function* () {
    const name = suiteOf(project, flags.suite);
    const folder = within(project.results, name);
    const log = yield* readLog(folder);

    // Results are kept by the benchmark's name, so only one file or plug-in may use each name.
    const owners = new Map<string, BenchmarkLocation>();
    const claimName = (location: BenchmarkLocation, benchmark: Benchmark): Effect.Effect<void, InputError> =>
      Effect.gen(function* () {
        const identity = identityOf(location);
        const owner =
          owners.get(benchmark.name) ?? (yield* earlierOwner(project, log, benchmark, identity)) ?? location;
        owners.set(benchmark.name, owner);
        if (identityOf(owner) !== identity) return yield* nameTaken(benchmark, owner);
      });

    // A benchmark that runs on several models is loaded once.
    const loaded = new Map<string, Benchmark[]>();
    const benchmarksOf = (selected: SelectedRun): Effect.Effect<Benchmark[], InputError, Warnings> =>
      Effect.gen(function* () {
        const { file, folder: base, juryConfig, attached } = selected;
        const key = JSON.stringify([identityOf(file), selected.arguments, base, juryConfig, attached]);
        const known = loaded.get(key);
        if (known) return known;
        yield* checkHelmArguments(project, selected);
        const benchmarks = yield* loadSelected(project, selected);
        if (!("entry" in file)) for (const benchmark of benchmarks) yield* claimName(file, benchmark);
        loaded.set(key, benchmarks);
        return benchmarks;
      });

    const { numTrainTrials = 1, salt } = flags;
    const runs: PlannedRun[] = [];
    const chosen = yield* chosenByName(project, flags, log);
    const selection = (yield* select(project, flags, chosen && modelsAmong(chosen))).filter(
      ({ isOptional, file }) => !isOptional || (chosen?.some(({ benchmark }) => benchmark === file.shown) ?? true),
    );
    const unloaded: UnloadedRun[] = [];
    for (const selected of selection) {
      const loading = Effect.catchIf(
        benchmarksOf(selected),
        (error) => selected.isOptional || error instanceof MissingWording || error instanceof MissingFile,
        (error) =>
          Effect.as(
            Effect.sync(() => unloaded.push({ selected, error })),
            [],
          ),
      );
      const benchmarks = (yield* loading).filter(
        (benchmark) => chosen?.some((run) => isChosen(run, selected, benchmark)) ?? true,
      );
      const drawsExamples = selected.arguments.train_trial === undefined && benchmarks.some(hasExamples);
      for (let trial = 1; drawsExamples && trial < numTrainTrials; trial++) {
        const drawn = yield* benchmarksOf({
          ...selected,
          arguments: { ...selected.arguments, train_trial: `${trial}` },
        });
        benchmarks.push(...drawn.filter(hasExamples));
      }
      runs.push(...(yield* Effect.forEach(benchmarks, (benchmark) => plannedRun(project, benchmark, selected))));
    }
    yield* checkIdentities(project, runs, log);
    if (salt !== undefined)
      yield* warn(`Only replies under the salt ${salt} are used. To use them again, or to go on, pass --salt ${salt}.`);
    const bundlesOf = yield* bundlesByModel(project);
    const asRun = oncePerObject((model: Model): Model => {
      const bundles = isAtLoopback(model.endpoint) ? bundlesOf(model.name) : [];
      return { ...model, ...(salt !== undefined && { salt }), ...(bundles.length > 0 && { bundles }) };
    });
    const suite = { name, folder, log };
    return { project, suite, runs: runs.map((run) => withModels(run, asRun)), selected: selection, unloaded };
  });

/** Fails at the first run that can't be loaded, unless that run is optional. */
export const plan = (project: Project, flags: PlanFlags): Effect.Effect<Plan, InputError, Warnings> =>
  Effect.flatMap(
    partialPlan(project, flags),
    (planned) => planned.unloaded.find(({ selected }) => !selected.isOptional)?.error ?? Effect.succeed(planned),
  );
