// Connects benchmarks to a project: it loads those that a run asks for, with the project's judges, plug-ins and
// files, and lists those that the project has.

import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import { isFile } from "../base/user-file.ts";
import type { Warnings } from "../base/warnings.ts";
import { type Arguments, argumentSets } from "../benchmarks/arguments.ts";
import { buildBenchmark } from "../benchmarks/benchmark.ts";
import type { BenchmarkLocation, Definition } from "../benchmarks/definition.ts";
import { peekDefinition, readDefinition } from "../benchmarks/definition.ts";
import type { EntryPaths } from "../benchmarks/find-files.ts";
import { fileResolver } from "../benchmarks/find-files.ts";
import { catalogRuns } from "../benchmarks/from-catalog.ts";
import { definedInProject } from "../benchmarks/locate.ts";
import type { Resolver } from "../benchmarks/resolver.ts";
import type { BenchmarkFile } from "../benchmarks/schema/benchmark-file.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import { defaultJudges, findJudge } from "./judges.ts";
import { findSimulated } from "./patient.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import type { SelectedRun } from "./selection.ts";
import { select } from "./selection.ts";

const projectResolver = (project: Project, definition: Definition, paths: EntryPaths): Resolver => ({
  ...fileResolver(definition, project.cwd, paths),
  findJudge: (name, place) => findJudge(project, name, place),
  findSimulated: ({ name }, place) => findSimulated(project, name, place),
  findTool: (name) =>
    Effect.flatMap(
      Effect.promise(() => import("./tools.ts")),
      ({ findTool }) => findTool(project, name),
    ),
  defaultJudges: (place) => defaultJudges(project, paths.juryConfig, place),
  findWording: project.fetch,
  findPlugin: project.plugins.find,
});

const scoreFilesOf = ({ attached, folder, place }: SelectedRun): Effect.Effect<Map<string, string>, InputError> => {
  const files = new Map(attached.map(({ file }) => [file, resolve(folder, file)]));
  const [missing] = [...files].find(([, path]) => !isFile(path)) ?? [];
  return missing === undefined
    ? Effect.succeed(files)
    : inputError(place, `there is no file of scores ${missing}.`, `Give its path from ${PROJECT_FILE}'s folder.`);
};

/** One benchmark for each combination of arguments that the run entry stands for. */
export const loadSelected = (
  project: Project,
  selected: SelectedRun,
): Effect.Effect<Benchmark[], InputError, Warnings> =>
  Effect.gen(function* () {
    const { file: location, place, juryConfig } = selected;
    if ("entry" in location) {
      const runs = yield* catalogRuns(location.entry, selected);
      const scoreFiles = yield* scoreFilesOf(selected);
      return yield* Effect.forEach(runs, ({ definition, arguments: given, dataPath }) =>
        buildBenchmark(definition, given, projectResolver(project, definition, { dataPath, juryConfig, scoreFiles })),
      );
    }
    if ("scenario" in location) {
      const { loadScenario } = yield* Effect.promise(() => import("./scenarios.ts"));
      // Titer applies the perturbations itself, so Python is not told of them.
      const { data_augmentation, ...forPython } = selected.arguments;
      const { definition, data } = yield* loadScenario(project, location, { ...selected, arguments: forPython });
      const resolver = { ...projectResolver(project, definition, {}), findData: () => Effect.succeed(data) };
      const sets = yield* argumentSets(definition, data_augmentation === undefined ? {} : { data_augmentation }, place);
      return yield* Effect.forEach(sets, (given) => buildBenchmark(definition, given, resolver));
    }
    const definition = yield* readDefinition(location);
    const resolver = projectResolver(project, definition, { juryConfig });
    const sets = yield* argumentSets(definition, selected.arguments, place);
    return yield* Effect.forEach(sets, (given) => buildBenchmark(definition, given, resolver));
  });

/** Builds the benchmark at a location for one combination of arguments. */
export const loadBenchmark = (
  project: Project,
  location: BenchmarkLocation,
  given: Arguments,
  paths: EntryPaths = {},
): Effect.Effect<Benchmark, InputError, Warnings> =>
  Effect.flatMap(readDefinition(location), (definition) =>
    buildBenchmark(definition, given, projectResolver(project, definition, paths)),
  );

export type OwnBenchmark = BenchmarkFile & { readonly file: BenchmarkLocation };

/**
 * The benchmarks that the project's runs name, or that its files and plug-ins define. Any that can't be read is left
 * out, since `run` is the command that reports that.
 */
export const ownBenchmarks = (project: Project): Effect.Effect<OwnBenchmark[], never, Warnings> =>
  Effect.gen(function* () {
    const runs = yield* Effect.orElseSucceed(select(project, {}), () => []);
    const found = [
      ...runs.map(({ file }) => file),
      ...(yield* definedInProject(project)).map(({ location }) => location),
    ];
    const files = [...new Map(found.map((file) => [file.path || file.shown, file])).values()];
    const declared = yield* Effect.forEach(files, peekDefinition);
    return files.flatMap((file, index) => (declared[index] ? [{ ...declared[index], file }] : []));
  });
