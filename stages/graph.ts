// The DAG, top to bottom: download, instances, adapt, request, annotate, metric, summarize. `run`, `status` and `verify`
// all walk it. Each stage's folder has a nodes.ts, which says what goes into that stage's keys.
import * as Effect from "effect/Effect";
import type { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { type Built, mendingDamage } from "../pipeline/engine.ts";
import { type Annotated, annotateNodes } from "./annotate/nodes.ts";
import type { Encoder } from "./metric/encoder.ts";
import { type MetricNodes, metricNodes } from "./metric/nodes.ts";
import { type GraphError, type GraphServices, type Prepared, prepare } from "./prepare.ts";
import { type RequestNodes, requestNodes } from "./request/nodes.ts";
import type { RunSpec } from "./run-spec.ts";
import { type SummaryNodes, summarizeNodes } from "./summarize/nodes.ts";

export const STAGES = ["download", "instances", "adapt", "request", "annotate", "metric", "summarize"] as const;
export type StageName = (typeof STAGES)[number];

export const stageOf = (nodeStage: string): StageName => nodeStage.split("/")[0] as StageName;

export interface Evaluated extends Prepared, RequestNodes, MetricNodes, SummaryNodes {
  readonly verdicts: readonly Annotated[];
  /** Every node, each after its inputs. */
  readonly nodes: readonly Built[];
}

/** What the whole graph and a shard's part of it have in common. */
export type Walked = Pick<Evaluated, "count" | "replies" | "verdicts" | "metrics" | "nodes">;

export const evaluate = (
  spec: RunSpec,
  tally: Tally,
): Effect.Effect<Evaluated, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const prepared = yield* prepare(spec);
    const { offered, replies } = yield* requestNodes(spec, prepared, tally);
    const verdicts = yield* annotateNodes(spec, { ...prepared, replies }, tally);
    const values = yield* metricNodes(spec, { ...prepared, replies, verdicts });
    const scores = yield* summarizeNodes({ ...prepared, ...values });

    const { data, rows, instances, examples, media, prompts } = prepared;
    const calls = [replies, ...verdicts].map(({ node }) => node);
    const all = [...data, rows, instances, examples, media, prompts, offered, ...calls, ...scores.metrics];
    const nodes = [...new Set([...all, scores.summary, scores.groups])].filter((node) => node !== undefined);
    return { ...prepared, offered, replies, verdicts, ...values, ...scores, nodes };
  }).pipe(mendingDamage);
