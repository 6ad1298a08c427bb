// `titer log`: lists every logged result, newest first. It reads only results/, so it works in a clone with no store.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { within } from "../../base/user-file.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import { readLog, suitesIn } from "../../manifests/results.ts";
import { loadProject } from "../../project/project.ts";
import type { Options, RunResult, Score } from "../../report/types.ts";
import { settingsFrom } from "../options.ts";
import { publicScore } from "../run/result.ts";

export interface LoggedResult
  extends Pick<RunResult, "name" | "benchmark" | "model" | "status" | "manifest" | "main_metric"> {
  readonly date: string;
  readonly suite: string;
  readonly score: Score;
}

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
      (suite) =>
        Effect.map(readLog(within(results, suite)), (lines) =>
          lines.map(({ format: _format, file: _file, imported: _imported, score, ...line }) => ({
            ...line,
            suite,
            score: publicScore(score),
          })),
        ),
    );
    // The sort is stable, so reversing first puts the later of two lines with the same date on top.
    return logs
      .flat()
      .reverse()
      .sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  });
