// Pairs the instances of two results, and tests the difference in one metric. A mean is tested on its per-instance
// values. A figure of the whole run, such as F1 or AUROC, is tested with a paired bootstrap.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { observed, pairedBootstrap } from "../../base/statistics/bootstrap.ts";
import { mergedClusters } from "../../base/statistics/clusters.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import { type Difference, pairedDifference } from "../../base/statistics/paired.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { dependsOnPositive, isPooled } from "../../stages/classes.ts";
import type { Classes } from "../../stages/records.ts";
import { type Classified, estimatorOf, evidenceFor } from "../../stages/summarize/pooled.ts";
import type { Manifest } from "../manifest.ts";
import { classesFor, classifiedIn, classValuesNode } from "./classified.ts";
import type { AuditError } from "./outputs.ts";
import type { SharedInstances } from "./shared-instances.ts";
import { instanceValue, type Observation, observationsOf } from "./values.ts";

type Both<A> = readonly [first: A, second: A];

export interface PairedScores extends Difference {
  /** Each result's score on the shared instances. */
  readonly means: Both<number>;
  /** How many of each result's instances have a value. */
  readonly withValue: Both<number>;
  readonly n: number;
}

type Item = Pick<Observation, "id" | "cluster">;
type Reading<A> = Effect.Effect<A, InputError | AuditError, Blobs>;

/** The items that both sides have, in the same order on each side, and their clusters. */
const pairUp = <A extends Item>(
  [ones, others]: Both<readonly A[]>,
  { pairs }: SharedInstances,
): { sides: Both<A[]>; clusters: number[] } => {
  const byId = new Map(others.map((other) => [other.id, other]));
  const paired = ones.flatMap((one) => {
    const other = byId.get(pairs ? (pairs.get(one.id) ?? "") : one.id);
    return other ? [{ one, other }] : [];
  });
  return {
    sides: [paired.map(({ one }) => one), paired.map(({ other }) => other)],
    clusters: mergedClusters(paired.map(({ one, other }) => [one.cluster, other.cluster])),
  };
};

const pairedMeans = (all: Both<readonly Observation[]>, shared: SharedInstances): PairedScores | undefined => {
  const { sides, clusters } = pairUp(all, shared);
  if (clusters.length === 0) return undefined;
  const [first = [], second = []] = sides.map((side) => side.map(({ value }) => value));
  return {
    ...pairedDifference(clusters.map((cluster, at) => ({ first: first[at] ?? 0, second: second[at] ?? 0, cluster }))),
    means: [meanOf(first), meanOf(second)],
    withValue: [all[0].length, all[1].length],
    n: clusters.length,
  };
};

const pairedFigures = (
  metric: string,
  classes: Both<Classes>,
  all: Both<readonly (Classified & Item)[]>,
  shared: SharedInstances,
): PairedScores | undefined => {
  const { sides, clusters } = pairUp(all, shared);
  const [first, second] = [estimatorOf(metric, classes[0], sides[0]), estimatorOf(metric, classes[1], sides[1])];
  const means = [observed(first, clusters.length), observed(second, clusters.length)] as const;
  if (means.some(Number.isNaN)) return undefined;
  const [ones, others] = [evidenceFor(metric, classes[0], sides[0]), evidenceFor(metric, classes[1], sides[1])];
  const differing = clusters.filter((_, at) => !isDeepStrictEqual(ones[at], others[at]));
  return {
    test: "bootstrap",
    ...pairedBootstrap(first, second, clusters, new Set(differing).size),
    difference: means[0] - means[1],
    clusters: new Set(clusters).size,
    // Such a figure has no value for one instance, so neither side is higher on any.
    wins: 0,
    losses: 0,
    means,
    withValue: [all[0].length, all[1].length],
    n: clusters.length,
  };
};

const rowsOf = (manifest: Manifest, classes: Classes): Reading<(Classified & Item)[]> =>
  Effect.flatMap(classValuesNode(manifest, classes), (node) => classifiedIn(manifest, node));

/** Gives `undefined` if the shared instances don't give the metric a value in both results. */
export const pairedScores = (
  [a, b]: Both<Manifest>,
  metric: string,
  shared: SharedInstances,
): Reading<PairedScores | undefined> =>
  Effect.gen(function* () {
    const [one, other] = [classesFor(a, metric), classesFor(b, metric)];
    if (!one || !other)
      return pairedMeans([yield* observationsOf(a, metric), yield* observationsOf(b, metric)], shared);
    if (dependsOnPositive(metric) && one.positive !== other.positive)
      return yield* inputError(
        {},
        `the positive label is ${one.positive} in one result, and ${other.positive} in the other.`,
        'Give both the same "positive_label".',
      );
    const rows = [yield* rowsOf(a, one), yield* rowsOf(b, other)] as const;
    if (isPooled(metric)) return pairedFigures(metric, [one, other], rows, shared);
    const valuesIn = (side: 0 | 1): Observation[] =>
      rows[side].flatMap(({ id, cluster, trials }) => {
        const value = instanceValue(trials, metric);
        return value === null ? [] : [{ id, cluster, value }];
      });
    return pairedMeans([valuesIn(0), valuesIn(1)], shared);
  });
