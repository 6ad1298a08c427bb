// Selects the pairs of benchmark and model that a command works on: those of its run entries, or else those of the
// project file's `runs`.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { counted, listed, withCommas } from "../base/wording.ts";
import type { Arguments } from "../benchmarks/arguments.ts";
import type { BenchmarkLocation } from "../benchmarks/definition.ts";
import { locate } from "../benchmarks/locate.ts";
import type { AttachedEntry } from "../benchmarks/schema/benchmark-file.ts";
import { MAX_REPEATS } from "../benchmarks/schema/fields.ts";
import type { Model } from "../models/model.ts";
import type { SampleMethod } from "../stages/instances/sample.ts";
import { withAddedModels } from "./added-models.ts";
import { groupsOf } from "./helm/groups.ts";
import { type ConfEntry, readRunEntries } from "./helm/run-entries.ts";
import { expandEntry } from "./medhelm-entries.ts";
import { findModel, type Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { chosenModels, type NamedModel, parseRunEntry } from "./run-entry.ts";

/**
 * What a command's flags can set. They override the project file. As in HELM, a run entry's own `max_eval_instances`
 * overrides both.
 */
export interface Overrides {
  readonly entries?: readonly string[] | undefined;
  readonly maxEvalInstances?: number | undefined;
  readonly sample?: SampleMethod | undefined;
  readonly trials?: number | undefined;
  readonly metrics?: readonly string[] | undefined;
  /** The model for an entry that names none. */
  readonly model?: Model | undefined;
  readonly confPaths?: readonly string[] | undefined;
  readonly priority?: number | undefined;
  readonly modelsToRun?: readonly string[] | undefined;
  readonly groupsToRun?: readonly string[] | undefined;
  /** Names, or parts of names, that choose among the project file's runs. */
  readonly only?: readonly string[] | undefined;
  /** More models to run each selected benchmark on. */
  readonly addModel?: readonly string[] | undefined;
  readonly numTrainTrials?: number | undefined;
  readonly salt?: string | undefined;
  /** Set by a job that reads no local data, for which `medhelm` stands for all of its benchmarks. */
  readonly needsNoData?: boolean | undefined;
}

/** Whether the command names its own entries, in place of the project file's. */
export const hasEntries = ({ entries = [], confPaths = [] }: Overrides): boolean =>
  entries.length + confPaths.length > 0;

/** One benchmark on one model, as the user asked for it. The benchmark has been found, but not yet read. */
export interface SelectedRun {
  readonly place: Place;
  /** The item of the project file's `runs` that it comes from, if any. */
  readonly group: RunGroup | undefined;
  readonly file: BenchmarkLocation;
  readonly arguments: Arguments;
  /** The folder that the entry's paths are relative to. */
  readonly folder: string;
  readonly juryConfig: string | undefined;
  readonly model: Model;
  readonly maxInstances: number | undefined;
  readonly sample: SampleMethod;
  readonly trials: number;
  readonly addedMetrics: readonly { readonly name: string; readonly place: Place }[];
  readonly attached: readonly AttachedEntry[];
  /** True if --add-model asked for it. */
  readonly isAdded?: true;
  /** Whether the command goes on without it if it can't run here, as it does for each run of the leaderboard. */
  readonly isOptional: boolean;
}

export type RunGroup = NonNullable<NonNullable<Project["file"]>["value"]["runs"]>[number];

/** A run entry's text, with what the command line or the project file says around it. */
export interface RequestedEntry extends ConfEntry {
  /** The folder that the entry's paths are relative to. */
  readonly folder: string;
  readonly models: readonly NamedModel[];
  readonly group?: RunGroup;
  readonly addedMetrics: SelectedRun["addedMetrics"];
}

const onCommandLine = (project: Project, flags: Overrides): Effect.Effect<RequestedEntry[], InputError> =>
  Effect.gen(function* () {
    const inFiles = yield* Effect.forEach(flags.confPaths ?? [], (path) => readRunEntries(project, path));
    const typed = (flags.entries ?? []).map((text) => ({ description: text, priority: 1, place: { file: text } }));
    const entries = [...inFiles.flat(), ...typed];
    if (entries.length === 0) return yield* inputError({ file: "--conf-paths" }, "there are no entries.", "Add one.");
    const named = flags.modelsToRun?.map((model) => ({ model, place: { file: "--models-to-run" } }));
    return entries.map((entry) => ({
      ...entry,
      folder: project.cwd,
      models: named ?? (flags.model ? [{ model: flags.model.name, place: entry.place }] : []),
      addedMetrics: [],
    }));
  });

export const entriesInProjectFile = ({ file, root }: Project): (RequestedEntry & { readonly group: RunGroup })[] =>
  file?.value.runs?.flatMap((group, index) => {
    const at = (key: keyof RunGroup, item: number): Place => file.placeOf("runs", index, key, item);
    return group.benchmarks.map((description, item) => ({
      description,
      place: at("benchmarks", item),
      folder: root,
      models: group.models.map((model, each) => ({ model, place: at("models", each) })),
      group,
      addedMetrics: (group.metrics ?? []).map((name, each) => ({ name, place: at("metrics", each) })),
    }));
  }) ?? [];

const inProjectFile = (project: Project): Effect.Effect<RequestedEntry[], InputError> => {
  const { file } = project;
  const example = "name an entry, like benchmark.yaml:model=baseline/random";
  if (!file)
    return inputError(
      {},
      `there is no ${PROJECT_FILE} here or above, and no entry.`,
      `Start a project with "titer init", or ${example}`,
    );
  const tooMany = (file.value.runs ?? []).findIndex(({ trials = 1 }) => trials > MAX_REPEATS);
  if (tooMany !== -1)
    return inputError(
      file.placeOf("runs", tooMany, "trials"),
      `"trials" must be a whole number from 1 to ${withCommas(MAX_REPEATS)}.`,
      "Correct the value.",
    );
  const requests = entriesInProjectFile(project);
  return requests.length > 0
    ? Effect.succeed(requests)
    : inputError(file.placeOf("runs"), "the project lists no runs.", `Add "runs", or ${example}`);
};

const withoutDataNote = (names: readonly string[]): string =>
  `medhelm has no data for ${counted(names.length, "gated or private benchmark")}: ${listed(names, names.length)}. To run one, add data_path=DIR to the entry, and put its data in DIR under its name.`;

/**
 * An entry that a flag filters out is not checked, so a file of entries may name models and data that aren't here.
 * `narrow` gives the only models that an entry may run on, or `undefined` for all of its own.
 */
export const select = (
  project: Project,
  flags: Overrides,
  narrow: (request: RequestedEntry) => readonly string[] | undefined = () => flags.modelsToRun,
): Effect.Effect<SelectedRun[], InputError, Warnings> =>
  Effect.gen(function* () {
    const { modelsToRun, groupsToRun, priority = Number.POSITIVE_INFINITY } = flags;
    const requests = yield* hasEntries(flags) ? onCommandLine(project, flags) : inProjectFile(project);
    const located = new Map<string, BenchmarkLocation>();
    const found = new Map<string, Model>();
    const matched = new Set<string>();
    const selected: SelectedRun[] = [];

    for (const request of requests) {
      const { place, group, folder } = request;
      if (request.priority !== undefined && request.priority > priority) continue;
      const models = narrow(request);
      if (models?.length === 0) continue;
      const typed = yield* parseRunEntry(request.description, place);
      const choice = chosenModels(project, typed, request, models);
      if (Either.isRight(choice) && choice.right.length === 0) continue;
      const maxInstances = flags.maxEvalInstances ?? group?.max_eval_instances;
      const context = { place, folder, maxInstances, keeps: (): boolean => flags.needsNoData === true };
      const { entries, isLeaderboard, withoutData } = yield* expandEntry(project, typed, context);
      if (withoutData.length > 0) yield* warn(withoutDataNote(withoutData));
      for (const entry of entries) {
        const file = located.get(entry.path) ?? (yield* locate(project, entry.path, folder, place));
        located.set(entry.path, file);
        if (group?.attached?.length && !("entry" in file))
          return yield* inputError(
            place,
            `"attached" here is for the catalog's benchmarks, and ${file.shown} is not one.`,
            'Put it under that benchmark\'s own "metrics".',
          );
        const groups = groupsToRun ? [...(request.groups ?? []), ...(yield* groupsOf(file))] : [];
        if (groupsToRun && !groups.some((name) => groupsToRun.includes(name))) continue;

        for (const { name, aliases, place: named } of yield* choice) {
          const model = found.get(name) ?? (yield* findModel(project, name, named));
          found.set(name, model);
          for (const each of [...groups, ...aliases]) matched.add(each);
          selected.push({
            place,
            group,
            file,
            arguments: entry.arguments,
            folder,
            juryConfig: entry.juryConfig && resolve(folder, entry.juryConfig),
            model,
            maxInstances: entry.maxInstances ?? maxInstances,
            sample: flags.sample ?? group?.sample ?? "helm",
            trials: flags.trials ?? group?.trials ?? 1,
            attached: group?.attached ?? [],
            isOptional: isLeaderboard,
            addedMetrics: [
              ...request.addedMetrics,
              ...(flags.metrics ?? []).map((metric) => ({ name: metric, place: { file: "--metric" } })),
            ],
          });
        }
      }
    }

    if (selected.length === 0) {
      const filters = { "--priority": flags.priority, "--models-to-run": modelsToRun, "--groups-to-run": groupsToRun };
      const given = Object.entries(filters).flatMap(([flag, value]) => (value === undefined ? [] : [flag]));
      return yield* inputError({}, `no entry is left after ${listed(given)}.`, "Check the values against the entries.");
    }
    const unmatched = [...(modelsToRun ?? []), ...(groupsToRun ?? [])].filter((name) => !matched.has(name));
    if (unmatched.length > 0) yield* warn(`No entry is run for ${listed(unmatched)}.`);
    return yield* withAddedModels(project, selected, flags.addModel);
  });
