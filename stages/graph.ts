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
import { stabilityNodes } from "./metric/stability.ts";
import type { PerturbedFacts } from "./perturb.ts";
import type { Perturbation } from "./perturbation.ts";
import type { Downloaded, Instance, Prompt } from "./records.ts";
import { type RequestNodes, requestNodes } from "./request/nodes.ts";
import type { RunSpec, Selection } from "./run-spec.ts";
import { type SummaryNodes, summarizeNodes } from "./summarize/nodes.ts";

export const STAGES = ["download", "instances", "adapt", "request", "annotate", "metric", "summarize"] as const;
export type StageName = (typeof STAGES)[number];

export const stageOf = (nodeStage: string): StageName => nodeStage.split("/")[0] as StageName;

export type GraphError = InputError | ReadError;
export type GraphServices = Engine | Sources | Warnings;

export interface Prepared extends InstanceNodes {
  readonly data: readonly Downloaded[];
  readonly prompts: Built<Records<Prompt>>;
  /** One for each perturbation. */
  readonly perturbed: readonly Perturbed[];
}

export type Original = Omit<Prepared, "perturbed">;

/** The instances that one perturbation changes, as it leaves them. */
export interface Perturbed extends Pick<Prepared, "prompts" | "media" | "count"> {
  readonly perturbation: Perturbation;
  readonly changedColumns: readonly string[];
  readonly instances: Built<Records<Instance>, PerturbedFacts>;
}

/** Those instances, answered and scored. */
export interface Branch extends Perturbed, Pick<Evaluated, "replies" | "verdicts" | "values" | "nodes"> {}

interface Scored extends RequestNodes, MetricNodes {
  readonly verdicts: readonly Annotated[];
}

export interface Evaluated extends Prepared, Scored, SummaryNodes {
  readonly branches: readonly Branch[];
  /** The metric whose stability is reported, if there are perturbations or repeated trials. */
  readonly measured: string | undefined;
  /** Every node, each after its inputs. `under` is the perturbation whose branch a node is in. */
  readonly nodes: readonly (Built & { readonly under?: string })[];
}

/** What the whole graph and a shard's part of it have in common. */
export type Walked = Pick<Evaluated, "count" | "replies" | "verdicts" | "metrics" | "nodes"> & {
  readonly branches: readonly Pick<Branch, "replies" | "verdicts">[];
};

const perturbedGraph = Effect.promise(() => import("./perturbed-graph.ts"));

/** The first three stages cost nothing, so a command takes every run through them before it makes any call. */
export const prepare = (asked: Selection): Effect.Effect<Prepared, GraphError, GraphServices> => {
  // These stages know nothing of the model, so the runs of one benchmark share them.
  const { benchmark, metrics, maxInstances, sample, edition } = asked;
  const settings = { metrics, maxInstances, sample, edition };
  const stages = Effect.gen(function* () {
    const data = yield* downloadNodes(benchmark);
    const instances = yield* instanceNodes({ benchmark, ...settings }, data);
    const prompts = yield* adaptNode(benchmark, instances);
    const original = { data, ...instances, prompts };
    const isPerturbed = benchmark.perturbations.length > 0;
    return {
      ...original,
      perturbed: isPerturbed ? yield* (yield* perturbedGraph).preparePerturbed(benchmark, original) : [],
    };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(benchmark.access)));
  return sharedPart(benchmark, JSON.stringify(settings), stages);
};

/** The next three stages. A perturbation's branch and the sample of `titer drift` go through them too. */
export const askAndScore = (
  spec: RunSpec,
  prepared: Original,
  tally: Tally,
): Effect.Effect<Scored, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const { offered, replies } = yield* requestNodes(spec, prepared, tally);
    const verdicts = yield* annotateNodes(spec, { ...prepared, replies }, tally);
    const metrics = yield* metricNodes(spec, { ...prepared, replies, verdicts });
    return { offered, replies, verdicts, ...metrics };
  });

export type AskAndScore = typeof askAndScore;

/** All seven stages. */
export const evaluate = (
  spec: RunSpec,
  tally: Tally,
): Effect.Effect<Evaluated, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const prepared = yield* prepare(spec);
    const scored = yield* askAndScore(spec, prepared, tally);
    const { offered, replies, verdicts, values } = scored;
    const branches =
      prepared.perturbed.length > 0
        ? yield* (yield* perturbedGraph).walkBranches(spec, prepared, values, askAndScore, tally)
        : [];
    const { measured, ...stability } = yield* stabilityNodes(spec, { ...prepared, ...scored }, branches);
    const scores = yield* summarizeNodes({ ...prepared, ...scored, values: [...values, ...stability.values] });

    const { data, rows, instances, examples, media, prompts } = prepared;
    const calls = [replies, ...verdicts].map(({ node }) => node);
    const all = [
      ...data,
      rows,
      instances,
      examples,
      media,
      prompts,
      offered,
      ...calls,
      ...branches.flatMap(({ nodes }) => nodes),
      ...scores.metrics,
    ];
    const nodes = [...new Set([...all, scores.summary, scores.groups])].filter((node) => node !== undefined);
    return { ...prepared, ...scored, ...scores, branches, measured, nodes };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(spec.benchmark.access)));
