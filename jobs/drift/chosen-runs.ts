// Which runs a drift check covers, and the settings under which each one's replies were recorded.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import { isFile, within } from "../../base/user-file.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { runName } from "../../manifests/describe.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import type { LogLine } from "../../manifests/results.ts";
import { matchRun, runsFitting } from "../../manifests/run-names.ts";
import type { Model } from "../../models/model.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { readSuite } from "../../project/suite.ts";
import type { Options } from "../../report/types.ts";
import type { RunSpec } from "../../stages/run-spec.ts";
import { inProject } from "../in-project.ts";
import type { CheckedRun, Session } from "../run/session.ts";

/** A run's name is an entry already, except that a benchmark of the user's own is found by its file. */
const entryOf = ({ root }: Project, { name, benchmark, file }: LogLine): string => {
  const path = resolve(root, file);
  return isFile(path) ? path + name.slice(benchmark.length) : name;
};

/**
 * Replaces each run's name, or part of one, with its entry. With none, the project file's runs are checked or, if it
 * lists none, those that were run into the suite.
 */
export const entriesFor = ({ entries = [], ...options }: Options): Effect.Effect<string[], InputError> =>
  inProject(options, undefined, (project, settings) =>
    Effect.gen(function* () {
      if (entries.length === 0 && project.file?.value.runs?.length) return { chosen: [] };
      const suite = suiteOf(project, settings.suite);
      const { lines } = yield* readSuite(project, suite);
      if (entries.length === 0)
        return { chosen: lines.filter(({ imported }) => !imported).map((line) => entryOf(project, line)) };
      const chosen = yield* Effect.forEach(entries, (typed) =>
        typed.includes(":") && runsFitting(typed, lines).length === 0
          ? Effect.succeed(typed)
          : Effect.map(matchRun(typed, lines, `suite "${suite}"`), (line) => entryOf(project, line)),
      );
      return { chosen };
    }),
  ).pipe(Effect.map(({ chosen }) => chosen));

export const withSalt = <Run extends RunSpec>(run: Run, salt: string): Run => {
  const salted = (model: Model): Model => ({ ...model, salt });
  const participants = run.participants.map((each) => ({ ...each, model: salted(each.model) }));
  return { ...run, model: salted(run.model), participants };
};

/** The run's latest result may have been made with flags, such as --disable-cache, that decide which replies it used. */
export const asRecorded = ({ suite }: Session, run: CheckedRun): Effect.Effect<{ name: string; run: CheckedRun }> =>
  Effect.gen(function* () {
    const name = runName(run.inputs);
    const line = suite.log.findLast((each) => each.name === name);
    const file = line && (yield* Effect.option(readManifest(within(suite.folder, manifestName(line.manifest)))));
    if (file?._tag !== "Some") return { name, run };
    const { model, sample } = file.value.manifest;
    const sampled = { ...run, trials: sample.trials, sample: sample.method === "all" ? run.sample : sample.method };
    return { name, run: model.salt === undefined ? sampled : withSalt(sampled, model.salt) };
  });
