// `titer log`: lists every logged result, newest first, with what changed since its run's previous one. It reads only
// results/, so it works in a clone with no store.
import * as Effect from "effect/Effect";
import * as Struct from "effect/Struct";
import { type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, within } from "../../base/user-file.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { causesBetween } from "../../manifests/audit/causes.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import { type LogLine, readLog, suitesIn } from "../../manifests/results.ts";
import { readTag, tagsUnder } from "../../manifests/tags.ts";
import { loadProject } from "../../project/project.ts";
import type { Options, RunResult, Score } from "../../report/types.ts";
import { settingsFrom } from "../options.ts";
import { publicScore } from "../run/result.ts";

export interface LoggedResult
  extends Pick<RunResult, "name" | "benchmark" | "model" | "status" | "manifest" | "main_metric"> {
  readonly date: string;
  readonly suite: string;
  readonly score: Score;
  /** The run's previous result in this suite, or null for its first. */
  readonly previous: Pick<LoggedResult, "manifest" | "main_metric" | "score"> | null;
  /** What differs from the previous result. It is null if either manifest can't be read. */
  readonly causes: readonly string[] | null;
  /** The tags that hold this result. */
  readonly tags: readonly string[];
  readonly withdrawn?: true | undefined;
}

/** A missing or damaged manifest or tag doesn't stop the list, since the log is where a user looks to repair one. */
const resultsIn = (results: UserFile, suite: string): Effect.Effect<LoggedResult[], InputError> =>
  Effect.gen(function* () {
    const folder = within(results, suite);
    const names = (yield* tagsUnder(results)).filter((tag) => tag.suite === suite);
    const tags = yield* Effect.allSuccesses(names.map((name) => readTag(results, name)));
    const manifestOf = yield* Effect.cachedFunction(
      (id: string): Effect.Effect<Manifest | undefined> =>
        readManifest(within(folder, manifestName(id))).pipe(
          Effect.map(({ manifest }) => manifest),
          Effect.orElseSucceed(() => undefined),
        ),
    );
    const latest = new Map<string, LogLine>();
    return yield* Effect.forEach(yield* readLog(folder), (line) =>
      Effect.gen(function* () {
        const previous = latest.get(line.name);
        latest.set(line.name, line);
        const [before, after] = previous
          ? [yield* manifestOf(previous.manifest), yield* manifestOf(line.manifest)]
          : [];
        const causes = before && after ? causesBetween(before, after) : null;
        return {
          ...Struct.omit(line, "format", "file", "imported", "listed", "declared", "salt"),
          suite,
          score: publicScore(line.score),
          previous: previous
            ? { manifest: previous.manifest, main_metric: previous.main_metric, score: publicScore(previous.score) }
            : null,
          causes: previous ? causes : [],
          tags: tags
            .filter((tag) => tag.results.some(({ manifest }) => manifest === line.manifest))
            .map(({ name }) => name),
        };
      }),
    );
  });

export const log = (options: Pick<Options, "cwd" | "suite">): Effect.Effect<LoggedResult[], InputError> =>
  Effect.gen(function* () {
    const { cwd, env, suite: wanted } = yield* settingsFrom(options);
    const { results } = yield* loadProject(cwd, env);
    const suites = yield* suitesIn(results);
    if (wanted !== undefined && suites.length > 0 && !suites.includes(wanted)) {
      return yield* inputError(
        { file: "--suite" },
        `there is no suite ${quoted(wanted)} in ${results.shown}.`,
        suggestion(wanted, suites),
      );
    }
    const logs = yield* Effect.forEach(
      suites.filter((suite) => wanted === undefined || suite === wanted),
      (suite) => resultsIn(results, suite),
    );
    // The sort is stable, so reversing first puts the later of two lines with the same date on top.
    return logs
      .flat()
      .reverse()
      .sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  });
