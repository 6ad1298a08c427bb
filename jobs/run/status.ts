// Says what `run` would do, and why, from a dry run of the same graph.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { within } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { counted } from "../../base/wording.ts";
import { canonicalJson } from "../../cache/digest.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { pendingBatches } from "../../cache/pending-batches.ts";
import { correctionBetween } from "../../manifests/corrections.ts";
import { describe } from "../../manifests/describe.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { manifestFileOf, readManifest } from "../../manifests/manifest-file.ts";
import type { LogLine } from "../../manifests/results.ts";
import type { Gateway } from "../../models/gateway.ts";
import { Tally } from "../../models/money/tally.ts";
import type { Walk } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { causesSince, recallTrail } from "../../pipeline/trail.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import type { Options, Report, RunStatus } from "../../report/types.ts";
import type { Evaluated, GraphError } from "../../stages/graph.ts";
import { namedNodes } from "../../stages/setting-names.ts";
import { earlierReplyLengths, estimateOf } from "./costs.ts";
import { warnOfUndeclared } from "./in-suite.ts";
import { resultOf } from "./result.ts";
import {
  checkedRuns,
  inSession,
  type Observer,
  observed,
  type Session,
  type SessionServices,
  walkLayer,
} from "./session.ts";
import { wholeGraph } from "./walks.ts";

/** Why a run with no edit behind it still has work to do. */
const leftUndone = ({ replies, verdicts, branches, summary }: Evaluated): string[] => {
  const unanswered = [
    ...[replies, ...replies.others].map(({ model, node }) => ({ model, count: node.facts.replies.missing })),
    ...verdicts.map(({ model, node }) => ({ model, count: node.facts.verdicts.unanswered })),
  ].flatMap(({ model, count }) => (count > 0 ? [`${model.name} has ${counted(count, "call")} still to make`] : []));
  for (const { perturbation, replies, verdicts } of branches) {
    const count = verdicts.reduce(
      (sum, { node }) => sum + node.facts.verdicts.unanswered,
      replies.node.facts.replies.missing,
    );
    if (count > 0) unanswered.push(`${perturbation.label} has ${counted(count, "call")} still to make`);
  }
  if (unanswered.length > 0) return unanswered;
  const missing = Math.max(...Object.values(summary.facts).map((score) => score.missing));
  return [
    missing > 0 && verdicts.some(({ node }) => node.facts.verdicts.invalid > 0)
      ? `the jury has no quorum on ${counted(missing, "instance")}; --retry-failed asks again`
      : "a stored output is gone or out of date",
  ];
};

const whyStale = (evaluated: Evaluated, causes: readonly string[] | undefined): readonly string[] => {
  if (causes === undefined) return ["it has not run with this store yet"];
  return causes.length > 0 ? causes : leftUndone(evaluated);
};

const correctionsSince = ({ suite }: Session, logged: LogLine, today: Manifest): Effect.Effect<string[]> =>
  Effect.match(readManifest(within(suite.folder, manifestName(logged.manifest))), {
    onSuccess: ({ manifest }) => Arr.fromNullable(correctionBetween(manifest, today, true)),
    onFailure: () => [],
  });

/**
 * An import fills no cache, so every stage of an imported result is computed again. The result is up to date all the
 * same if they give its outputs. Its id may differ: it names another release, and the import may have renamed files.
 */
const matchesImport = ({ suite }: Session, logged: LogLine, today: Manifest): Effect.Effect<boolean> =>
  Effect.match(readManifest(within(suite.folder, manifestName(logged.manifest))), {
    onSuccess: ({ manifest }) =>
      manifest.status === "complete" &&
      (["format", "nodes", "main_metric", "scores", "caveats"] as const).every(
        (field) => canonicalJson(manifest[field]) === canonicalJson(today[field]),
      ),
    onFailure: () => false,
  });

const statusOf = (
  session: Session,
  planned: PlannedRun,
): Effect.Effect<RunStatus, GraphError, SessionServices | Walk | Gateway> =>
  Effect.gen(function* () {
    const tally = new Tally();
    const evaluated = yield* wholeGraph(planned, tally);
    const file = manifestFileOf(describe(planned, evaluated, yield* Release));
    const result = resultOf(file, evaluated, tally, []);
    const { name, benchmark, model, instances, main_metric } = result;
    const trail = yield* recallTrail(name);
    const causes = trail && causesSince(trail, namedNodes(planned.benchmark, evaluated.nodes));
    const logged = session.suite.log.findLast((line) => line.name === name);
    const isImported =
      logged?.imported !== undefined && !trail && (yield* matchesImport(session, logged, file.manifest));
    const isLogged = isImported || logged?.manifest === result.manifest;

    // Without a trail, this store didn't make the logged result, and may simply lack its replies.
    const reasons = logged && !isLogged && trail ? yield* correctionsSince(session, logged, file.manifest) : [];
    if (!isImported && evaluated.nodes.some(({ computed }) => computed)) reasons.push(...whyStale(evaluated, causes));
    else if (logged === undefined) reasons.push(`suite ${session.suite.name} has no result for it yet`);
    else if (!isLogged) {
      reasons.push(
        ...(causes ?? []),
        "every stage is cached, but the files differ from those that the last manifest cites",
      );
    }
    if (logged?.withdrawn) reasons.push(`it was withdrawn from suite ${session.suite.name}`);

    const computedState = isImported ? "cached" : "stale";
    const [needed, most] = [tally.callsIn("needed"), tally.mostCallsNeeded];
    const lengths = yield* earlierReplyLengths(session.suite, result, tally);
    return {
      name,
      benchmark,
      model,
      status: reasons.length === 0 ? result.status : "incomplete",
      manifest: isLogged ? (logged?.manifest ?? null) : null,
      instances,
      main_metric,
      scores: isLogged ? result.scores : {},
      stages: Rec.map(result.stages, (state) => (state === "computed" ? computedState : state)),
      reasons,
      calls: { ...result.calls, failed: 0, needed, ...(most > needed && { needed_at_most: most }) },
      estimate: yield* estimateOf(evaluated, tally, session.settings.batch, lengths),
    };
  });

export const status = (
  options: Options,
  observer: Observer = {},
): Effect.Effect<Report<RunStatus>, GraphError, Release> =>
  inSession(options, observer, "look", (session) =>
    Effect.gen(function* () {
      for (const { model, owner, keys } of yield* (yield* pendingBatches).all)
        yield* warn(
          `${model} has a batch of ${counted(keys.length, "request")} for ${owner.benchmark} under way. They count as needed, and "titer run" collects them without paying again.`,
        );
      const runs = yield* checkedRuns(session, observer);
      yield* warnOfUndeclared(session, runs);
      return yield* Effect.forEach(runs, (planned) => observed(planned, observer)(statusOf(session, planned)));
    }).pipe(Effect.provide(walkLayer(session, true))),
  );
