// How a command's runs bear on its suite: the warnings before any call, and the lines that go in the log after them.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { type InputError, showPlace } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, listed } from "../../base/wording.ts";
import { runName } from "../../manifests/describe.ts";
import type { Inputs } from "../../manifests/inputs.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { type LogLine, logWithdrawals } from "../../manifests/results.ts";
import { listedCandidates } from "../../manifests/run-names.ts";
import { type DeclaredRun, isAnySampleOf, isRunOf, sampledName, wholeName } from "../../project/declared-runs.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";
import { hasEntries, type Overrides } from "../../project/selection.ts";
import { isDeclaredOnly, isOwnSuite, listingOf } from "../../project/suite.ts";
import { type CheckedRun, type Session, variantOf } from "./session.ts";

/** The project file's entries for the same benchmark, arguments and model, whatever their sample sizes. */
const declaredLike = ({ declared }: Session, inputs: Inputs): DeclaredRun[] => {
  const name = runName(inputs);
  return declared.filter(
    (run) => run.model === inputs.model.name && run.benchmark === inputs.benchmark.name && isAnySampleOf(run, name),
  );
};

const declaredAs = (session: Session, inputs: Inputs): DeclaredRun | undefined =>
  declaredLike(session, inputs).find((run) => isRunOf(run, runName(inputs), inputs.sample.rows));

/** The settings that the project file gives a run, and that the command line neither repeats nor overrides. */
const settingsLeftOut = ({ maxInstances, group }: DeclaredRun, run: CheckedRun, flags: Overrides): string[] => {
  const { rows } = run.inputs.sample;
  const isSampled = maxInstances !== undefined && maxInstances < rows;
  const metrics = [...(group.metrics ?? []), ...(group.attached ?? []).map(({ name }) => name)];
  return [
    ...(isSampled && run.maxInstances === undefined ? [`a sample size of ${maxInstances}`] : []),
    ...(isSampled && (flags.sample ?? group.sample ?? run.sample) !== run.sample ? [`the ${group.sample} sample`] : []),
    ...((flags.trials ?? group.trials ?? 1) !== run.trials ? [counted(group.trials ?? 1, "trial")] : []),
    ...metrics.filter((name) => !run.metrics.includes(name)).map((name) => `the metric ${name}`),
  ];
};

const settingsNote = (session: Session, run: CheckedRun): string | undefined => {
  const declared = declaredAs(session, run.inputs) ?? declaredLike(session, run.inputs)[0];
  const leftOut = declared ? settingsLeftOut(declared, run, session.settings) : [];
  if (declared === undefined || leftOut.length === 0) return undefined;
  const { instances, rows } = run.inputs.sample;
  const size = instances < rows ? counted(instances, "row") : `all ${counted(rows, "row")}`;
  return `${showPlace(declared.place)} gives ${wholeName(declared)} ${listed(leftOut)}. An entry on the command line takes no settings from there, so this one runs on ${size}. To run it as declared, use: titer run --only ${JSON.stringify(sampledName(declared))}`;
};

/** An item for the project file's `runs` that declares this run. */
const runsItemFor = ({ benchmark, model, maxInstances }: CheckedRun): string => {
  const entry = JSON.stringify(variantOf(benchmark));
  const size = maxInstances === undefined ? "" : `, max_eval_instances: ${maxInstances}`;
  return `- { benchmarks: [${entry}], models: [${JSON.stringify(model.name)}]${size} }`;
};

/** Says, before any call, where the command's runs differ from those that the project file declares. */
export const warnOfUndeclared = (session: Session, runs: readonly CheckedRun[]): Effect.Effect<void, never, Warnings> =>
  Effect.gen(function* () {
    const { project, suite, settings } = session;
    for (const run of hasEntries(settings) ? runs : []) {
      const note = settingsNote(session, run);
      if (note) yield* warn(note);
    }
    const outside = isDeclaredOnly(project, suite.name)
      ? runs.filter(({ inputs }) => !declaredAs(session, inputs))
      : [];
    const [first] = outside;
    if (first)
      yield* warn(
        `Suite ${suite.name} holds only what ${PROJECT_FILE} lists ("declared_only"), so it will not include ${listedCandidates(outside.map(({ inputs }) => runName(inputs)))}. To add a run, put it under "runs", like: ${runsItemFor(first)}`,
      );
  });

/** Whether the runs are exactly as the project file lists them. Flags that only choose among those runs don't count. */
const isAsDeclared = (flags: Overrides): boolean =>
  !hasEntries(flags) && !flags.metrics?.length && (flags.sample ?? flags.trials ?? flags.salt) === undefined;

/**
 * What the log should say of a result's place in the project file. `isDisplaced` means that the declared run's latest
 * result has its other name, as it does after the number of rows crosses the sample size.
 */
export const listingFor = (
  session: Session,
  manifest: Manifest,
): Pick<LogLine, "listed" | "declared"> & { readonly isDisplaced?: boolean } => {
  const run = declaredAs(session, manifest);
  if (run === undefined)
    return !hasEntries(session.settings) && declaredLike(session, manifest).length > 0 ? { listed: "resampled" } : {};
  const [sampled, whole] = [sampledName(run), wholeName(run)];
  const latest = session.suite.log.findLast(
    ({ name, listed }) => name === sampled || (listed === true && name === whole),
  );
  const namesAnotherRun = (name: string): boolean =>
    session.declared.some((other) => other !== run && sampledName(other) === name);
  return {
    listed: true,
    ...(isAsDeclared(session.settings) && { declared: true }),
    isDisplaced: latest !== undefined && latest.name !== manifest.name && !namesAnotherRun(latest.name),
  };
};

/** An edit to the project file changes no suite but its own. Another follows the file when its runs are run into it. */
export const withdrawDropped = (session: Session): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const { project, suite, settings, declared } = session;
    if (isOwnSuite(project, suite.name) || hasEntries(settings)) return;
    const { dropped } = yield* listingOf(project, suite.folder, suite.log, declared);
    const names = [...dropped].map(({ name }) => name);
    if (names.length === 0) return;
    yield* logWithdrawals(suite.folder, names, new Date(yield* Clock.currentTimeMillis).toISOString());
    yield* warn(
      `Withdrew ${listedCandidates(names)} from suite ${suite.name}, as ${PROJECT_FILE} no longer lists them.`,
    );
  });
