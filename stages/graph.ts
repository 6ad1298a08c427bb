// The DAG, top to bottom: download, instances, adapt, request, annotate, metric, summarize. `run`, `status` and `verify`
// all walk it. Each stage's folder has a nodes.ts, which says what goes into that stage's keys.

import * as Effect from "effect/Effect";
import type { InputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { withholding } from "../base/withheld.ts";
import type { ReadError, Records } from "../cache/records.ts";
import type { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { type Built, type Engine, retryingAfterDamage, sharedPart } from "../pipeline/engine.ts";
import { adaptNode } from "./adapt/nodes.ts";
import { type Annotated, annotateNodes } from "./annotate/nodes.ts";
import { downloadNodes } from "./download/nodes.ts";
import type { Sources } from "./download/source.ts";
import { type InstanceNodes, instanceNodes } from "./instances/nodes.ts";
import type { Encoder } from "./metric/encoder.ts";
import { type MetricNodes, metricNodes } from "./metric/nodes.ts";
import type { Downloaded, Prompt } from "./records.ts";
import { type RequestNodes, requestNodes } from "./request/nodes.ts";
import type { RunSpec, Selection } from "./run-spec.ts";
import { type SummaryNodes, summarizeNodes } from "./summarize/nodes.ts";

export type GraphError = InputError | ReadError;
export type GraphServices = Engine | Sources | Warnings;

export interface Prepared extends InstanceNodes {
  readonly data: readonly Downloaded[];
  readonly prompts: Built<Records<Prompt>>;
}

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

/** The first three stages cost nothing, so a command takes every run through them before it makes any call. */
export const prepare = (asked: Selection): Effect.Effect<Prepared, GraphError, GraphServices> => {
  // These stages know nothing of the model, so the runs of one benchmark share them.
  const { benchmark, metrics, maxInstances, sample, edition } = asked;
  const settings = { metrics, maxInstances, sample, edition };
  const stages = Effect.gen(function* () {
    const data = yield* downloadNodes(benchmark);
    const instances = yield* instanceNodes({ benchmark, ...settings }, data);
    const prompts = yield* adaptNode(benchmark, instances);
    return { data, ...instances, prompts };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(benchmark.access)));
  return sharedPart(benchmark, JSON.stringify(settings), stages);
};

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
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(spec.benchmark.access)));
