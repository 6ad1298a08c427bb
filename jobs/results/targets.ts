// Tells a run's name from a bundle's path or a leaderboard's id, for the commands that take any of them.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { quoted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import { listedCandidates, runsFitting } from "../../manifests/run-names.ts";
import type { Project } from "../../project/project.ts";
import { DECLARATION, PAYLOAD } from "../../report/bundle/bag.ts";
import { INDEX_PATH } from "../../report/bundle/index-file.ts";
import type { AggregationFile } from "../../report/leaderboard/aggregation.ts";
import { findAggregation } from "../../report/leaderboard/saved.ts";
import type { Job } from "../in-project.ts";

/** A path and a name may both hold slashes, and a benchmark's folder often has the name of its runs. */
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

/** Gives undefined if the text names no leaderboard. A part of a name, such as "8b", may start an id by chance. */
export const findLeaderboard = (project: Project, typed: string): Job<AggregationFile | undefined> =>
  Effect.gen(function* () {
    const found = yield* findAggregation(project, typed);
    if (found === undefined) return undefined;
    const names = new Set(runsFitting(typed, (yield* logsUnder(project.results)).flat()).map(({ name }) => name));
    if (names.size === 0) return found;
    return yield* inputError(
      {},
      `${quoted(typed)} could be the leaderboard ${shortId(found.id)}, or a part of ${listedCandidates([...names])}.`,
      "Give more of the name, or of the id.",
    );
  });
