// Tells a bundle's path from a run's name, for the commands that take either. Both may hold slashes, and a benchmark's
// folder often has the name of its runs.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import { runsFitting } from "../../manifests/run-names.ts";
import type { Project } from "../../project/project.ts";
import { DECLARATION, PAYLOAD } from "../../report/bundle/bag.ts";
import { INDEX_PATH } from "../../report/bundle/index-file.ts";

export const meansBundle = ({ cwd, results }: Project, typed: string): Effect.Effect<boolean, InputError> =>
  Effect.gen(function* () {
    if (typed.endsWith(".json")) return false;
    const path = resolve(cwd, typed);
    if (/\.zip$/i.test(typed) || [DECLARATION, PAYLOAD + INDEX_PATH].some((file) => existsSync(join(path, file))))
      return true;
    // Text that looks like a path and fits no run is taken for a bundle even if it is missing, so that the error names
    // the path.
    if (!existsSync(path) && !/^[^:]*[\\/]/.test(typed)) return false;
    const logged = (yield* logsUnder(results)).flat();
    return runsFitting(typed.replace(/@[^@]*$/, ""), logged).length === 0;
  });
