// The part of the DAG that `titer drift` runs: the replies and the main metric's values, for chosen instances. It stops
// before summarize, because it makes no result.

import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { withholding } from "../base/withheld.ts";
import * as Records from "../cache/records.ts";
import type { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { type Built, build, type Engine, retryingAfterDamage } from "../pipeline/engine.ts";
import type { Stage } from "../pipeline/stage.ts";
import { askAndScore, type GraphError, type GraphServices, type Prepared, prepare, type Walked } from "./graph.ts";
import type { Encoder } from "./metric/encoder.ts";
import { mainValuesIn, withOnly } from "./metric/main-metric.ts";
import type { Values } from "./records.ts";
import type { RunSpec } from "./run-spec.ts";

export interface Sample {
  /** The instances to keep. All are kept if this is left out. */
  readonly ids?: readonly string[];
  /** If false, only the model is called, and no metric is computed. */
  readonly isScored: boolean;
}

export interface WalkedSample extends Walked {
  /** It is undefined if Titer doesn't compute the main metric, as when its scores are attached. */
  readonly score: { readonly metric: string; readonly node: Built<Records.Records<Values>> } | undefined;
}

type Identified = { readonly id: string };

const pickStage = <A extends Identified>(): Stage<
  { ids: readonly string[] },
  { whole: Records.Records<A> },
  Records.Records<A>,
  null
> => ({
  name: "adapt/pick",
  run: ({ ids }, { whole }) =>
    Effect.gen(function* () {
      const picked = new Set(ids);
      const kept = Stream.map(Records.read(whole), (batch) => batch.filter(({ id }) => picked.has(id)));
      return { output: yield* Records.write(kept), facts: null };
    }),
});

const pickedFrom = (prepared: Prepared, ids: readonly string[]): Effect.Effect<Prepared, GraphError, Engine> =>
  Effect.gen(function* () {
    const pick = <A extends Identified, Node extends Built<Records.Records<A>>>(
      whole: Node & Built<Records.Records<A>>,
    ): Effect.Effect<Node, GraphError, Engine> =>
      Effect.map(
        build(pickStage<A>(), { label: `sample of ${whole.label}`, config: { ids }, inputs: { whole } }),
        (node) => ({ ...whole, ...node, facts: whole.facts }),
      );
    const [instances, prompts] = [yield* pick(prepared.instances), yield* pick(prepared.prompts)];
    const media = prepared.media && (yield* pick(prepared.media));
    return { ...prepared, instances, prompts, media, count: ids.length };
  });

export const evaluateSample = (
  whole: RunSpec,
  tally: Tally,
  { ids, isScored }: Sample,
): Effect.Effect<WalkedSample, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const [main] = whole.benchmark.metrics;
    const spec = withOnly(whole, isScored ? main : undefined);
    const all = yield* prepare(whole);
    const prepared = ids ? yield* pickedFrom(all, ids) : all;
    const { replies, verdicts, values } = yield* askAndScore(spec, prepared, tally);
    const score = mainValuesIn(values, main);
    const metrics = values.map(({ node }) => node);
    const nodes = [...[replies, ...verdicts].map(({ node }) => node), ...metrics];
    return { count: prepared.count, replies, verdicts, metrics, nodes, score, branches: [] };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(whole.benchmark.access)));
