// The summarize stage's nodes: the run's scores, the clusters that widen their intervals, and each group's scores.
import * as Effect from "effect/Effect";
import type { Blob } from "../../cache/blobs.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import { type Built, build, byLabel, type Engine } from "../../pipeline/engine.ts";
import type { Fit } from "../fit.ts";
import type { Confusion, Instance, ValuesNode } from "../records.ts";
import { type ClusterFacts, clustersStage } from "./clusters.ts";
import { type Group, groups as groupsStage } from "./groups.ts";
import type { Scores } from "./scoreboard.ts";
import { summarize } from "./summarize.ts";

interface Upstream {
  readonly instances: Built<Records<Instance>>;
  readonly fit: Fit;
  readonly values: readonly ValuesNode[];
  readonly confusion: Confusion | null;
  readonly absent: readonly string[];
}

export interface SummaryNodes {
  /** What the summary reads: each node of values, and any clusters. */
  readonly metrics: readonly Built[];
  readonly clusters: ClusterFacts | undefined;
  readonly summary: Built<Blob, Scores>;
  readonly groups: Built<Blob, readonly Group[]> | undefined;
}

export const summarizeNodes = ({
  instances,
  fit,
  values,
  confusion,
  absent,
}: Upstream): Effect.Effect<SummaryNodes, ReadError, Engine> =>
  Effect.gen(function* () {
    const clusters =
      fit.clusters.length > 0
        ? yield* build(clustersStage, { label: "clusters", config: { columns: fit.clusters }, inputs: { instances } })
        : undefined;
    const metrics = [...values.map(({ node }) => node), ...(clusters ? [clusters] : [])];
    const families = Object.fromEntries(values.map(({ node, ...family }) => [node.label, family]));
    const summary = yield* build(summarize, {
      label: "scores",
      config: { families, confusion, absent },
      inputs: byLabel(metrics),
    });
    const groups =
      fit.groups.length > 0
        ? yield* build(groupsStage, {
            label: "groups",
            config: { families, columns: fit.groups },
            inputs: { ...byLabel(metrics), instances },
          })
        : undefined;
    return { metrics, clusters: clusters?.facts, summary, groups };
  });
