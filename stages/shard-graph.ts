// The part of the DAG that one shard runs: the model calls and the slow metrics, for its own instances. The other
// stages run once all shards are done.

import * as Effect from "effect/Effect";
import { withholding } from "../base/withheld.ts";
import type { Records } from "../cache/records.ts";
import type { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { type Built, build, type Engine, retryingAfterDamage } from "../pipeline/engine.ts";
import { annotateNodes } from "./annotate/nodes.ts";
import { type GraphError, type GraphServices, type Prepared, prepare, type Walked } from "./graph.ts";
import type { Encoder } from "./metric/encoder.ts";
import { withOnly } from "./metric/main-metric.ts";
import { builtInNode, metricsIn } from "./metric/nodes.ts";
import type { Media } from "./records.ts";
import { requestNodes } from "./request/nodes.ts";
import { assignShards, type Shard, type ShardAssignment, shareStage } from "./request/shards.ts";
import type { RunSpec } from "./run-spec.ts";

interface Questions extends Pick<Prepared, "instances" | "prompts" | "count"> {
  readonly media: Built<Records<Media>> | undefined;
}

export const shardAssignments = (
  count: number,
  { prompts, media }: Pick<Questions, "prompts" | "media">,
): Effect.Effect<Built<Records<ShardAssignment>>, GraphError, Engine> =>
  build(assignShards, { label: "shards", config: { count }, inputs: { prompts, ...(media && { media }) } });

const shareOf = (shard: Shard, all: Questions): Effect.Effect<Questions, GraphError, Engine> =>
  Effect.gen(function* () {
    const assigned = yield* shardAssignments(shard.count, all);
    const share = <A>(whole: Built<Records<A>>): Effect.Effect<Built<Records<A>, number>, GraphError, Engine> =>
      build(shareStage<A>(), {
        label: `share of ${whole.label}`,
        config: { index: shard.index },
        inputs: { assigned, whole },
      });
    const [instances, prompts] = [yield* share(all.instances), yield* share(all.prompts)];
    return { instances, prompts, media: all.media && (yield* share(all.media)), count: instances.facts };
  });

export const evaluateShard = (
  spec: RunSpec,
  tally: Tally,
  shard: Shard,
): Effect.Effect<Walked, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const prepared = yield* prepare(spec);
    const { instances, prompts, media, count } = yield* shareOf(shard, prepared);
    const { offered, replies } = yield* requestNodes(spec, { ...prepared, instances, prompts, media, count }, tally);
    const verdicts = yield* annotateNodes(spec, { instances, prompts, count, replies }, tally);
    const slow = metricsIn(spec).filter((metric) => metric.kind === "instance" && metric.needsEncoder);
    const upstream = { ...prepared, instances, prompts, count, replies, verdicts };
    const metrics = yield* Effect.forEach(slow, (metric) => builtInNode(metric, spec, upstream));
    const branches = yield* Effect.forEach(prepared.perturbed, (perturbed) =>
      Effect.gen(function* () {
        const [main, own] = [withOnly(spec, spec.benchmark.metrics[0]), yield* shareOf(shard, perturbed)];
        const { replies } = yield* requestNodes(main, { ...prepared, ...own }, tally);
        return { replies, verdicts: yield* annotateNodes(main, { ...own, replies }, tally) };
      }),
    );
    const calls = [
      ...(offered ? [offered] : []),
      ...[replies, ...verdicts, ...branches.flatMap((branch) => [branch.replies, ...branch.verdicts])].map(
        ({ node }) => node,
      ),
    ];
    const nodes = [...prepared.data, prepared.instances, prepared.prompts, ...calls, ...metrics];
    return { count, replies, verdicts, metrics, nodes, branches };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(spec.benchmark.access)));
