// The part of the DAG that one shard runs: the model calls and the slow metrics, for its own instances. The other
// stages run once all shards are done.

import * as Effect from "effect/Effect";
import { withholding } from "../base/withheld.ts";
import type { Records } from "../cache/records.ts";
import type { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { type Built, build, type Engine, retryingAfterDamage } from "../pipeline/engine.ts";
import { annotateNodes } from "./annotate/nodes.ts";
import type { Walked } from "./graph.ts";
import { type GraphError, type GraphServices, type Prepared, prepare } from "./graph.ts";
import type { Encoder } from "./metric/encoder.ts";
import { builtInNode, metricsIn } from "./metric/nodes.ts";
import { requestNodes } from "./request/nodes.ts";
import { assignShards, type Shard, type ShardAssignment, shareStage } from "./request/shards.ts";
import type { RunSpec } from "./run-spec.ts";

export const shardAssignments = (
  count: number,
  { prompts, media }: Prepared,
): Effect.Effect<Built<Records<ShardAssignment>>, GraphError, Engine> =>
  build(assignShards, { label: "shards", config: { count }, inputs: { prompts, ...(media && { media }) } });

export const evaluateShard = (
  spec: RunSpec,
  tally: Tally,
  shard: Shard,
): Effect.Effect<Walked, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const prepared = yield* prepare(spec);
    const dealt = yield* shardAssignments(shard.count, prepared);
    const shareOf = <A>(whole: Built<Records<A>>): Effect.Effect<Built<Records<A>, number>, GraphError, Engine> =>
      build(shareStage<A>(), {
        label: `share of ${whole.label}`,
        config: { index: shard.index },
        inputs: { dealt, whole },
      });
    const instances = yield* shareOf(prepared.instances);
    const prompts = yield* shareOf(prepared.prompts);
    const media = prepared.media && (yield* shareOf(prepared.media));
    const count = instances.facts;

    const { offered, replies } = yield* requestNodes(spec, { ...prepared, instances, prompts, media, count }, tally);
    const verdicts = yield* annotateNodes(spec, { instances, prompts, count, replies }, tally);
    const slow = metricsIn(spec).filter((metric) => metric.kind === "instance" && metric.needsEncoder);
    const upstream = { ...prepared, instances, prompts, count, replies, verdicts };
    const metrics = yield* Effect.forEach(slow, (metric) => builtInNode(metric, spec, upstream));
    const calls = [...(offered ? [offered] : []), ...[replies, ...verdicts].map(({ node }) => node)];
    const nodes = [...prepared.data, prepared.instances, prepared.prompts, ...calls, ...metrics];
    return { count, replies, verdicts, metrics, nodes };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(spec.benchmark.access)));
