// Walks a command's graphs side by side, each as often as its batches need.

import * as Effect from "effect/Effect";
import { getOrCreate } from "../../base/collections.ts";
import { fifoSemaphore, type Semaphore } from "../../base/concurrency.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, dollars } from "../../base/wording.ts";
import { type Gateway, Spending } from "../../models/gateway.ts";
import type { Tally } from "../../models/money/tally.ts";
import type { Walk } from "../../pipeline/engine.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import { calledIn } from "../../stages/calls.ts";
import type { GraphError } from "../../stages/graph.ts";
import { type Evaluated, evaluate, type Walked } from "../../stages/graph.ts";
import { SharesValues, withEncoder } from "./kept-values.ts";
import { callsOf } from "./result.ts";
import { type CheckedRun, type Observer, observed, type Session, type SessionServices } from "./session.ts";

/** Two are enough to overlap one run's judging with the next one's requests. Each run holds a few batches of rows in memory. */
const RUNS_AT_ONCE_PER_MODEL = 2;

export type Graph<W extends Walked> = (
  planned: PlannedRun,
  tally: Tally,
) => Effect.Effect<W, GraphError, SessionServices | Walk | Gateway>;

export const wholeGraph: Graph<Evaluated> = (planned, tally) =>
  Effect.flatMap(SharesValues, (shares) => {
    const { name: benchmark, access } = planned.benchmark;
    // SummaC is so slow that every run records its values, and not only one that shares them.
    return withEncoder(evaluate(planned, tally), shares || planned.summac ? { benchmark, access } : undefined);
  });

/** The whole graph or a part of it, and how a walked run becomes its result. */
interface WalkPlan<Run, W extends Walked, Result> {
  readonly graph: (run: Run, tally: Tally) => ReturnType<Graph<W>>;
  readonly tallyOf: (run: Run) => Tally;
  readonly conclude: (run: Run, walked: W, tally: Tally) => Effect.Effect<Result, GraphError, SessionServices>;
  /** What the user is advised to do if the spending limit stops the calls. */
  readonly atLimit?: string;
}

const invalidVerdictNotes = ({ verdicts }: Walked): string[] =>
  verdicts.flatMap(({ model, node: { facts } }) => {
    const faults = facts.faults.map(([fault, count]) => `${count} with ${fault}`).join(", ");
    const advice = facts.faults.some(([fault]) => fault.includes("the scale"))
      ? 'Check the jury\'s "scale"'
      : "Check the judge's prompt";
    return faults === ""
      ? []
      : [
          `${model.name} gave ${counted(facts.verdicts.invalid, "invalid verdict")} (${faults}). ${advice}, or ask again with --retry-failed.`,
        ];
  });

export const warnOfGaps = (
  { settings }: Session,
  name: string,
  walked: Walked,
  tally: Tally,
): Effect.Effect<void, never, Warnings> => {
  const { failed } = callsOf(walked, tally);
  const heldBack =
    settings.offline && failed > 0 ? [`--offline held back ${counted(failed, "call")} with no recorded reply.`] : [];
  return Effect.forEach([...invalidVerdictNotes(walked), ...heldBack], (note) => warn(`${name}: ${note}`), {
    discard: true,
  });
};

/** A run that waits for a batch is walked again once the batch is in: first for its replies, or for each turn of its episodes, then for their verdicts. */
const untilSettled = <W extends Walked, R>(
  walk: Effect.Effect<W, GraphError, R>,
): Effect.Effect<W, GraphError, R | Spending> =>
  Effect.gen(function* () {
    const { batches } = yield* Spending;
    for (;;) {
      const before = batches.progress();
      const walked = yield* walk;
      if (walked.nodes.every(({ complete }) => complete)) return walked;
      yield* batches.sendAndWait(calledIn(walked).map(({ model }) => model.name));
      if (batches.progress() === before) return walked;
    }
  });

export const walkAll = <Run extends CheckedRun, W extends Walked, Result>(
  session: Session,
  runs: readonly Run[],
  observer: Observer,
  { graph, tallyOf, conclude, atLimit = "Run again to go on from here." }: WalkPlan<Run, W, Result>,
): Effect.Effect<Result[], GraphError, SessionServices | Walk | Gateway | Spending> =>
  Effect.gen(function* () {
    // Each model has its own queue, so that a slow model holds up no other model's runs.
    const queues = new Map<string, Semaphore>();
    const results = yield* Effect.forEach(
      runs,
      (run) => {
        const queue = getOrCreate(queues, run.model.name, () => fifoSemaphore(RUNS_AT_ONCE_PER_MODEL));
        const tally = tallyOf(run);
        const walk = untilSettled(queue(observed(run, observer)(graph(run, tally))));
        return Effect.flatMap(walk, (walked) => conclude(run, walked, tally));
      },
      { concurrency: "unbounded" },
    );
    const { budget, batches } = yield* Spending;
    const { maxCost = 0, shard } = session.settings;
    const cap = shard ? "this shard's part of --max-cost" : `--max-cost ${dollars(maxCost)}`;
    if (budget.wasReached || batches.isOverBudget())
      yield* warn(`Stopped short of ${cap}: one more call, at its longest, could pass it. ${atLimit}`);
    return results;
  });
