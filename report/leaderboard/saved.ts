// Saves and finds the manifests of leaderboards, in results/<suite>/leaderboards/. They have their own folder because
// their format differs from that of a run's manifest.

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type CheckFailed, checkFailed, type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, unreadable, unwritable, userFile, within } from "../../base/user-file.ts";
import { decodeVersioned } from "../../base/versioned.ts";
import { listed, quoted } from "../../base/wording.ts";
import { writeDurably } from "../../cache/durable-file.ts";
import { manifestName, manifestPathsIn } from "../../cache/gc-roots.ts";
import { manifestsUnder } from "../../manifests/lookup.ts";
import { suitesIn } from "../../manifests/results.ts";
import { AGGREGATION_FORMAT, Aggregation, type AggregationFile, aggregationFile } from "./aggregation.ts";

const FOLDER = "leaderboards";

export const saveAggregation = (suite: UserFile, { id, bytes }: AggregationFile): Effect.Effect<void, InputError> =>
  attempt(
    (): void => {
      const path = join(suite.path, FOLDER, manifestName(id));
      if (existsSync(path) && readFileSync(path).equals(bytes)) return;
      mkdirSync(join(suite.path, FOLDER), { recursive: true });
      writeDurably(path, bytes);
    },
    (cause) => unwritable(within(suite, FOLDER), cause),
  );

export const decodeAggregation = (
  bytes: Buffer,
  file: string,
): Effect.Effect<AggregationFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const damaged = (problem: string): CheckFailed => checkFailed(`${file} is not a sound manifest: ${problem}`);
    const options = { file, format: AGGREGATION_FORMAT, schema: Aggregation, damaged };
    const found = aggregationFile(yield* decodeVersioned(bytes.toString(), options));
    if (!found.bytes.equals(bytes)) return yield* damaged("it is not laid out as Titer writes one.");
    if (/^[0-9a-f]{64}\.json$/.test(basename(file)) && basename(file) !== manifestName(found.id))
      return yield* damaged("it was edited, as its bytes don't match the id in its name.");
    return found;
  });

/** Finds a manifest by its id, a prefix of its id, or its path. Gives undefined if that names no leaderboard. */
export const findAggregation = (
  { results, cwd }: { readonly results: UserFile; readonly cwd: string },
  typed: string,
): Effect.Effect<AggregationFile | undefined, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const folders = (yield* suitesIn(results)).map((suite) => join(results.path, suite, FOLDER));
    const hex = /^(?:sha256:)?([0-9a-f]+)$/.exec(typed.toLowerCase())?.[1];
    const matches = (path: string): boolean => (hex ? basename(path).startsWith(hex) : path === resolve(cwd, typed));
    const [path, ...others] = yield* attempt(
      () => folders.filter(existsSync).flatMap(manifestPathsIn).filter(matches),
      (cause) => unreadable(results, cause),
    );
    if (path === undefined) return undefined;
    const candidates = [path, ...others, ...(yield* manifestsUnder(results)).filter(matches)];
    const ids = [...new Set(candidates.map((each) => basename(each).slice(0, Math.max(12, typed.length + 1))))];
    if (ids.length > 1)
      return yield* inputError({}, `${quoted(typed)} could be ${listed(ids)}.`, "Give more of the id.");
    const file = userFile(path, cwd);
    const bytes = yield* attempt(
      () => readFileSync(path),
      (cause) => unreadable(file, cause),
    );
    return yield* decodeAggregation(bytes, file.shown);
  });
