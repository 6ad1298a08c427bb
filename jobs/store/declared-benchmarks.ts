// Finds the benchmarks that a project can run, with the access that each is declared to have today.
import * as Effect from "effect/Effect";
import { type Access, isPrivate } from "../../base/access.ts";
import type { InputError } from "../../base/errors.ts";
import type { Warnings } from "../../base/warnings.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { peekDefinition } from "../../benchmarks/definition.ts";
import { catalogLocation } from "../../benchmarks/from-catalog.ts";
import { locateLogged } from "../../benchmarks/locate.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import { ownBenchmarks } from "../../project/benchmarks.ts";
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
): Effect.Effect<Map<string, Declared>, InputError, Warnings> =>
  Effect.gen(function* () {
    const log = (yield* logsUnder(project.results)).flat();
    const loggedPaths = new Set(log.flatMap(({ file }) => file || []));
    const moved = (yield* Effect.forEach(loggedPaths, (path) => locateLogged(project, path))).filter(
      (file) => file !== undefined,
    );
    const own = [...(yield* ownBenchmarks(project)), ...(yield* Effect.forEach(moved, peekDefinition))];
    const declared = new Map<string, Declared>();
    for (const { name, access = null } of own.filter((each) => each !== undefined))
      if (!isPrivate(declared.get(name)?.access ?? null)) declared.set(name, { access, inUse: true });
    for (const [name, access] of Object.entries(project.file?.value.python_access ?? {}))
      if (!isPrivate(declared.get(name)?.access ?? null)) declared.set(name, { access, inUse: true });
    for (const entry of CATALOG.filter(({ name }) => isWanted(name) && !declared.has(name))) {
      const logged = log.filter(({ benchmark }) => benchmark === entry.name);
      // A benchmark of this name ran from a file that is gone. Its access may have differed from the catalog entry's.
      if (logged.some(({ file }) => file !== "")) continue;
      const found = yield* peekDefinition(catalogLocation(entry));
      if (found) declared.set(entry.name, { access: found.access ?? null, inUse: logged.length > 0 });
    }
    return declared;
  });
