// The checks before any call: the lock file, each model that has calls to make, each metric, and the output folder.

import { accessSync, constants, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import { unwritable, userFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { runName } from "../../manifests/describe.ts";
import { type NamedInputs, namedInputs } from "../../manifests/inputs.ts";
import { checkLock, readLock } from "../../manifests/lock.ts";
import { keyChoiceNote } from "../../models/credentials.ts";
import { readyEncoder } from "../../models/local/encoder-files.ts";
import { UNPINNED } from "../../models/local/weights.ts";
import type { Model } from "../../models/model.ts";
import { priceOf } from "../../models/money/prices.ts";
import { Tally } from "../../models/money/tally.ts";
import { transportOf } from "../../models/transport.ts";
import { combined } from "../../project/missing-files.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import type { GraphError, Walked } from "../../stages/graph.ts";
import { bertScore } from "../../stages/metric/built-in/bert-score.ts";
import { stageNameOf } from "../../stages/metric/kinds/instance.ts";
import { builtInMetricOf } from "../../stages/metric/registry.ts";
import { type Summac, summac, summacMetric } from "../../stages/metric/summac.ts";
import type { Settings } from "../options.ts";
import { warnOfUndeclared } from "./in-suite.ts";
import { type CheckedRun, type Session, type SessionServices, walkLayer } from "./session.ts";
import { type Graph, wholeGraph } from "./walks.ts";

type Check = Effect.Effect<void, InputError, Warnings>;

/** The check to run if the model has a call to make. It is `undefined` if the model is known to be ready. */
const checkFor = (model: Model, { env, offline, maxCost }: Settings): Effect.Effect<Check | undefined> =>
  Effect.gen(function* () {
    const transport = transportOf(model);
    const check = transport.readinessCheck(model, env, offline);
    if (check || offline || transport.isLocal) return check;
    const note = keyChoiceNote(model, env);
    if (maxCost === undefined || (yield* priceOf(model))) return note === undefined ? undefined : warn(note);
    const fix =
      'Give it "price: { input: 0.6, output: 0.6 }" in titer.yaml, in dollars per million tokens. Use 0 if it is free.';
    return inputError({ file: "--max-cost" }, `${model.name} has calls to make, and no price.`, fix);
  });

/** Loads the model once, so that a missing package or download stops the run before any call. */
const trySummac = (settings: Summac): Check =>
  attempt(
    async () => (await summacMetric(settings).open(undefined)).close?.(),
    inputErrorOr((cause) => inputError({}, `summac can't start (${messageOf(cause)}).`, "Check the interpreter.")),
  );

/** Only a dry run can tell whether a model has anything left to answer, or the encoder anything to score. */
export const checkReadiness = (
  session: Session,
  runs: readonly PlannedRun[],
  graph: Graph<Walked>,
): Effect.Effect<void, GraphError, SessionServices> =>
  Effect.gen(function* () {
    let triedSummac = false;
    // With no network, all that is missing is listed at once. With one, going on could start a large download in vain.
    const errors: InputError[] = [];
    const listsAll = session.settings.offline || Boolean(session.project.env.TITER_MIRROR);
    const noting = (check: Check): Check =>
      listsAll ? Effect.catchAll(check, (error) => Effect.sync(() => void errors.push(error))) : check;
    for (const planned of runs) {
      const models = planned.participants.map(({ model }) => model);
      const checks = yield* Effect.forEach(models, (model) => checkFor(model, session.settings));
      const encodes = planned.metrics.some((metric) => builtInMetricOf(metric) === bertScore);
      if (!encodes && !planned.summac && checks.every((check) => check === undefined)) continue;
      const tally = new Tally();
      const { metrics } = yield* graph(planned, tally);
      // Models that are not downloaded yet have equal requests, which are counted for only the first of them.
      for (const [index, { name, endpoint }] of models.entries())
        if (tally.needed.has(name) || (errors.length > 0 && "weights" in endpoint && endpoint.weights === UNPINNED))
          yield* noting(checks[index] ?? Effect.void);
      const node = metrics.find(({ ingredients }) => ingredients.stage === stageNameOf(bertScore));
      if (node && !node.complete) yield* noting(readyEncoder(session.project.env, !session.settings.offline));
      const isScored = metrics.some((each) => each.ingredients.stage === stageNameOf(summac) && each.complete);
      if (planned.summac && !isScored && !triedSummac) {
        yield* noting(trySummac(planned.summac));
        triedSummac = true;
      }
    }
    const [first, ...others] = errors;
    if (first) return yield* combined([first, ...others]);
  }).pipe(Effect.provide(walkLayer(session, true)));

export const pinsOf = (runs: readonly CheckedRun[]): Record<string, NamedInputs> =>
  Object.fromEntries(runs.map(({ inputs }) => [runName(inputs), namedInputs(inputs)]));

export const checkPins = (
  { project, suite, settings }: Session,
  runs: readonly CheckedRun[],
): Effect.Effect<unknown, GraphError, SessionServices> =>
  settings.locked ? checkLock(project.lock, suite.name, pinsOf(runs)) : readLock(project.lock);

/** The folder is checked first, because a failure to write to it after the run would hide the results. */
const checkOutput = ({ project, settings: { outputPath } }: Session): Effect.Effect<void, InputError> => {
  if (outputPath === undefined) return Effect.void;
  const folder = userFile(resolve(project.cwd, outputPath), project.cwd);
  return attempt(
    (): void => {
      mkdirSync(folder.path, { recursive: true });
      accessSync(folder.path, constants.W_OK);
    },
    (cause) => unwritable(folder, cause),
  );
};

export const checkAll = (
  session: Session,
  runs: readonly CheckedRun[],
): Effect.Effect<void, GraphError, SessionServices> =>
  Effect.all(
    [
      checkPins(session, runs),
      checkReadiness(session, runs, wholeGraph),
      checkOutput(session),
      warnOfUndeclared(session, runs),
    ],
    {
      discard: true,
    },
  );
