// The runs that the project file lists, by name. Naming them needs no data, key, store or network, so every machine
// finds the same ones. An entry with a mistake in it is still listed, with as much as can be read of it.

import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { oncePerObject } from "../base/collections.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { quoted } from "../base/wording.ts";
import { type Arguments, argumentSets, namingArguments } from "../benchmarks/arguments.ts";
import { type BenchmarkLocation, readDefinition } from "../benchmarks/definition.ts";
import { catalogVariants } from "../benchmarks/from-catalog.ts";
import { locate } from "../benchmarks/locate.ts";
import { runName } from "../manifests/describe.ts";
import { type LogLine, standing } from "../manifests/results.ts";
import { matchRun, runsFitting } from "../manifests/run-names.ts";
import { modelNamed } from "./helm/models.ts";
import { expandEntry } from "./medhelm-entries.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { chosenModels, parseRunEntry, type RunEntry } from "./run-entry.ts";
import { entriesInProjectFile, type RequestedEntry, type RunGroup } from "./selection.ts";

export interface DeclaredRun {
  readonly place: Place;
  readonly group: RunGroup;
  /** The entry, as it is written there. */
  readonly description: string;
  readonly benchmark: string;
  readonly arguments: Arguments;
  readonly model: string;
  readonly maxInstances: number | undefined;
  /** Why the entry can't be read in full. The fields above then hold what was typed. */
  readonly error?: InputError;
}

/** The run's name if its sample size leaves rows out. */
export const sampledName = oncePerObject(
  ({ benchmark, model, arguments: given, maxInstances }: DeclaredRun): string => {
    const rows = Number.POSITIVE_INFINITY;
    const sample = { rows, instances: maxInstances ?? rows };
    return runName({ benchmark: { name: benchmark }, model: { name: model }, arguments: given, sample });
  },
);

/** The run's name if it has every row. */
export const wholeName = oncePerObject((run: DeclaredRun): string => sampledName({ ...run, maxInstances: undefined }));

/** Whether a run of that name, on a benchmark with that many rows, is the declared one. */
export const isRunOf = (run: DeclaredRun, name: string, rows: number): boolean =>
  name === sampledName(run) || (name === wholeName(run) && rows <= (run.maxInstances ?? rows));

/** Whether a run of that name is the declared one, apart from its sample size. */
export const isAnySampleOf = (run: DeclaredRun, name: string): boolean =>
  name.replace(/(?<=[:,])max_eval_instances=\d+,/, "") === wholeName(run);

export const hasModel = (project: Project, name: string): boolean =>
  project.models.has(name) || modelNamed(project, name, {}) !== undefined;

type Variant = Pick<DeclaredRun, "benchmark" | "arguments" | "error">;

const variantsOf = (
  location: BenchmarkLocation,
  { arguments: given }: RunEntry,
  place: Place,
): Effect.Effect<Variant[], InputError> =>
  Effect.gen(function* () {
    if ("entry" in location) {
      const variants = yield* catalogVariants(location.entry, { place, arguments: given, attached: [] });
      return variants.map((variant) => ({ benchmark: location.entry.name, arguments: variant.arguments }));
    }
    if ("scenario" in location) return [{ benchmark: location.scenario, arguments: namingArguments(given) }];
    const definition = yield* readDefinition(location);
    const sets = yield* argumentSets(definition, given, place);
    return sets.map((set) => ({ benchmark: definition.value.name, arguments: set }));
  });

/** `log` supplies the name of a benchmark whose file is damaged, or is not on this machine. */
export const declaredRuns = (project: Project, log: readonly LogLine[]): Effect.Effect<DeclaredRun[]> =>
  Effect.gen(function* () {
    const { root } = project;
    // Finding a benchmark by name searches the project's files, so it is done once for each name.
    const located = new Map<string, BenchmarkLocation>();
    const readVariants = (entry: RunEntry, place: Place): Effect.Effect<Variant[]> =>
      Effect.gen(function* () {
        const location = located.get(entry.path) ?? (yield* locate(project, entry.path, root, place));
        located.set(entry.path, location);
        return yield* variantsOf(location, entry, place);
      }).pipe(
        Effect.catchAll((error) => {
          const logged = log.findLast(({ file }) => resolve(root, file) === resolve(root, entry.path));
          return Effect.succeed([{ benchmark: logged?.benchmark ?? entry.path, arguments: entry.arguments, error }]);
        }),
      );

    // Which benchmarks `medhelm` stands for depends on the data. Its results stay in the suite on a machine without it.
    const hasListedResult = (name: string): boolean =>
      standing(log).some(({ benchmark, listed, withdrawn }) => benchmark === name && listed === true && !withdrawn);

    const runsOf = (request: RequestedEntry & { readonly group: RunGroup }): Effect.Effect<DeclaredRun[]> => {
      const { place, group, description } = request;
      return Effect.gen(function* () {
        const entry = yield* parseRunEntry(description, place);
        const models = yield* chosenModels(project, entry, request, undefined);
        const context = { place, folder: root, maxInstances: group.max_eval_instances, keeps: hasListedResult };
        const variants: (Variant & Pick<DeclaredRun, "maxInstances">)[] = [];
        for (const each of (yield* expandEntry(project, entry, context)).entries) {
          const maxInstances = each.maxInstances ?? group.max_eval_instances;
          variants.push(...(yield* readVariants(each, place)).map((variant) => ({ ...variant, maxInstances })));
        }
        return models.flatMap(({ name: model, place: named }) => {
          const unknown = !hasModel(project, model) && {
            error: inputError(named, `there is no model ${quoted(model)}.`, 'Correct it, or add it under "models".'),
          };
          return variants.map((variant) => ({
            place,
            group,
            description,
            model,
            ...unknown,
            ...variant,
          }));
        });
      }).pipe(
        Effect.catchAll((error) =>
          Effect.succeed([
            {
              place,
              group,
              description,
              benchmark: description,
              arguments: {},
              model: "",
              maxInstances: undefined,
              error,
            },
          ]),
        ),
      );
    };
    return (yield* Effect.forEach(entriesInProjectFile(project), runsOf)).flat();
  });

/** The declared runs that --only chooses. Each text must fit at least one. */
export const runsNamed = (
  declared: readonly DeclaredRun[],
  typed: readonly string[],
): Effect.Effect<DeclaredRun[], InputError> =>
  Effect.gen(function* () {
    const named = declared.flatMap((run) =>
      [...new Set([sampledName(run), wholeName(run)])].map((name) => ({ name, run })),
    );
    const chosen: DeclaredRun[] = [];
    for (const text of typed) {
      const fitting = runsFitting(text, named);
      if (fitting.length === 0)
        yield* matchRun(
          text,
          declared.map((run) => ({ name: sampledName(run) })),
          PROJECT_FILE,
        );
      chosen.push(...fitting.map(({ run }) => run));
    }
    return chosen;
  });
