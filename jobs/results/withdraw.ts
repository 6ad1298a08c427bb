// `titer withdraw`: takes runs out of a suite. It only appends to the log, so it needs no manifest and no store.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { within } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import { logWithdrawals } from "../../manifests/results.ts";
import { matchRun, runsFitting } from "../../manifests/run-names.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";
import { isOwnSuite, readSuite } from "../../project/suite.ts";
import type { Job } from "../in-project.ts";

export interface Withdrawn {
  readonly suite: string;
  readonly runs: readonly { readonly name: string; readonly manifest: string }[];
}

/** Every name is checked first, so a mistake in one withdraws nothing. */
export const withdraw = (project: Project, typed: readonly string[], requestedSuite?: string): Job<Withdrawn> =>
  Effect.gen(function* () {
    const { name: suite, lines, outside, unlisted } = yield* readSuite(project, suiteOf(project, requestedSuite));
    const matched = yield* Effect.forEach(typed, (text) => {
      // The whole name of a run that is already out must not be taken for a part of another run's name.
      const isOut =
        outside.some(({ name }) => name === text) ||
        (runsFitting(text, lines).length === 0 && runsFitting(text, outside).length > 0);
      return matchRun(text, isOut ? outside : lines, `suite ${quoted(suite)}`);
    });
    const runs = [...new Set(matched)];
    yield* logWithdrawals(
      within(project.results, suite),
      runs.filter(({ withdrawn }) => !withdrawn).map(({ name }) => name),
      new Date(yield* Clock.currentTimeMillis).toISOString(),
    );
    for (const line of runs) {
      if (outside.includes(line)) yield* warn(`${line.name} was already out of suite ${suite}.`);
      else if (isOwnSuite(project, suite) && !unlisted.includes(line.name))
        yield* warn(
          `${PROJECT_FILE} lists ${line.name}, so "titer run" brings it back. To keep it out, remove it there.`,
        );
    }
    return { suite, runs: runs.map(({ name, manifest }) => ({ name, manifest })) };
  });
