// Connects benchmarks to a project: it loads those that a run asks for, with the project's judges, plug-ins and
// files, and lists those that the project has.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import { isFile } from "../base/user-file.ts";
import { argumentSets } from "../benchmarks/arguments.ts";
import { buildBenchmark, readDefinition } from "../benchmarks/benchmark.ts";
import { catalogRuns } from "../benchmarks/from-catalog.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { projectResolver } from "./resolver.ts";
import type { Selected } from "./selection.ts";

const scoreFilesOf = ({ attached, folder, place }: Selected): Effect.Effect<Map<string, string>, InputError> => {
  const files = new Map(attached.map(({ file }) => [file, resolve(folder, file)]));
  const [missing] = [...files].find(([, path]) => !isFile(path)) ?? [];
  return missing === undefined
    ? Effect.succeed(files)
    : inputError(place, `there is no file of scores ${missing}.`, `Give its path from ${PROJECT_FILE}'s folder.`);
};

/** One benchmark for each combination of arguments that the run entry stands for. */
export const loadSelected = (project: Project, selected: Selected): Effect.Effect<Benchmark[], InputError, Notes> =>
  Effect.gen(function* () {
    const { file: location, place, juryConfig } = selected;
    if ("entry" in location) {
      const runs = yield* catalogRuns(location.entry, selected);
      const scoreFiles = yield* scoreFilesOf(selected);
      return yield* Effect.forEach(runs, ({ definition, arguments: given, dataPath }) =>
        buildBenchmark(definition, given, projectResolver(project, definition, { dataPath, juryConfig, scoreFiles })),
      );
    }
    const definition = yield* readDefinition(location);
    const resolver = projectResolver(project, definition, { juryConfig });
    const sets = yield* argumentSets(definition, selected.arguments, place);
    return yield* Effect.forEach(sets, (given) => buildBenchmark(definition, given, resolver));
  });
