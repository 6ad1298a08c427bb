// Finds the benchmarks that a project can run, with the access that each is declared to have today.
import * as Effect from "effect/Effect";
import { type Access, isPrivate } from "../../base/access.ts";
import type { InputError } from "../../base/input-error.ts";
import type { Notes } from "../../base/notes.ts";
import { peekBenchmark } from "../../benchmarks/benchmark.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { catalogLocation } from "../../benchmarks/from-catalog.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import { relocate } from "../../project/locate.ts";
import { ownBenchmarks } from "../../project/own-benchmarks.ts";
import type { Project } from "../../project/project.ts";

interface Declared {
  readonly access: Access | null;
  /** False for a catalog benchmark that this project has neither listed nor run. */
  readonly inUse: boolean;
}

/**
 * If two benchmarks share a name and either is private or gated, that one counts. Catalog entries are read only if
 * `isWanted`.
 */
export const declaredBenchmarks = (
  project: Project,
  isWanted: (name: string) => boolean,
): Effect.Effect<Map<string, Declared>, InputError, Notes> =>
  Effect.gen(function* () {
    const log = (yield* logsUnder(project.results)).flat();
    const loggedPaths = new Set(log.flatMap(({ file }) => file || []));
    const moved = (yield* Effect.forEach(loggedPaths, (path) => relocate(project, path))).filter(
      (file) => file !== undefined,
    );
    const own = [...(yield* ownBenchmarks(project)), ...(yield* Effect.forEach(moved, peekBenchmark))];
    const declared = new Map<string, Declared>();
    for (const { name, access = null } of own.filter((each) => each !== undefined))
      if (!isPrivate(declared.get(name)?.access ?? null)) declared.set(name, { access, inUse: true });
    for (const entry of CATALOG.filter(({ name }) => isWanted(name) && !declared.has(name))) {
      const logged = log.filter(({ benchmark }) => benchmark === entry.name);
      // A benchmark of this name ran from a file that is gone. Its access may have differed from the catalog entry's.
      if (logged.some(({ file }) => file !== "")) continue;
      const found = yield* peekBenchmark(catalogLocation(entry));
      if (found) declared.set(entry.name, { access: found.access ?? null, inUse: logged.length > 0 });
    }
    return declared;
  });
