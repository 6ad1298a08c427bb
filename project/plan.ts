// Plans a command's runs, before any model is called. It loads each selected benchmark once, and planned-run.ts makes
// each run from it.

import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { oncePerObject } from "../base/collections.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { type UserFile, within } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { MissingFile } from "../benchmarks/find-files.ts";
import { identityOf } from "../benchmarks/locate.ts";
import { type LogLine, readLog } from "../manifests/results.ts";
import type { Model } from "../models/model.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import { nameClaims } from "./benchmark-names.ts";
import { loadSelected } from "./benchmarks.ts";
import { type DeclaredRun, declaredRuns, runsNamed } from "./declared-runs.ts";
import { checkHelmArguments } from "./helm/arguments.ts";
import { checkIdentities } from "./identity.ts";
import { addingBundles } from "./imported-models.ts";
import { type PlannedRun, plannedRun } from "./planned-run.ts";
import { type Project, suiteOf } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { hasEntries, type Overrides, type RequestedEntry, type SelectedRun, select } from "./selection.ts";
import { MissingWording } from "./sources.ts";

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

    const claimName = nameClaims(project, log);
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
    const withBundles = yield* addingBundles(project);
    const asRun = oncePerObject(
      (model: Model): Model => withBundles({ ...model, ...(salt !== undefined && { salt }) }),
    );
    const suite = { name, folder, log };
    return { project, suite, runs: runs.map((run) => withModels(run, asRun)), selected: selection, unloaded };
  });

/** Fails at the first run that can't be loaded, unless that run is optional. */
export const plan = (project: Project, flags: PlanFlags): Effect.Effect<Plan, InputError, Warnings> =>
  Effect.flatMap(
    partialPlan(project, flags),
    (planned) => planned.unloaded.find(({ selected }) => !selected.isOptional)?.error ?? Effect.succeed(planned),
  );
