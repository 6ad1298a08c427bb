// Computes the paired differences that a manuscript may cite, with the test that `titer compare` uses.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { mergedClusters } from "../../base/statistics/clusters.ts";
import { type Difference, pairedDifference } from "../../base/statistics/paired.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { type Observation, observationsOf, perInstanceMetricError } from "../../manifests/audit/values.ts";
import { sampleNodeOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { availableOutputsOf } from "../leaderboard/check.ts";
import type { Cell, Column, Interval } from "../leaderboard/leaderboard.ts";
import type { Study } from "./study.ts";

/** The first result's mean minus the second's. */
export interface CellDifference extends Pick<Difference, "test" | "difference" | "p"> {
  readonly first: Cell;
  readonly second: Cell;
  readonly metric: string;
  readonly ci95: Interval | null;
  readonly n: number;
}

interface Candidate {
  readonly cell: Cell;
  readonly column: Column;
  readonly manifest: Manifest;
}

interface Side extends Candidate {
  readonly observations: readonly Observation[];
}

/** Gives the difference in both directions, or nothing if no instance has a value on both sides. */
const differencesBetween = (one: Side, other: Side): CellDifference[] => {
  const byId = new Map(other.observations.map((observation) => [observation.id, observation]));
  const paired = one.observations.flatMap((first) => {
    const second = byId.get(first.id);
    return second ? [{ first, second }] : [];
  });
  if (paired.length === 0) return [];
  const clusters = mergedClusters(paired.map(({ first, second }) => [first.cluster, second.cluster]));
  const { test, difference, ci95, p } = pairedDifference(
    paired.map(({ first, second }, at) => ({ first: first.value, second: second.value, cluster: clusters[at] ?? at })),
    false,
  );
  const common = { metric: one.column.metric, test, p, n: paired.length };
  return [
    { ...common, first: one.cell, second: other.cell, difference, ci95 },
    { ...common, first: other.cell, second: one.cell, difference: -difference, ci95: ci95 && [-ci95[1], -ci95[0]] },
  ];
};

/** The candidates must have the same instances. Each one's values are read once, however many pairs it is in. */
const differencesAmong = (candidates: readonly Candidate[]): Effect.Effect<CellDifference[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const sides: Side[] = [];
    for (const candidate of candidates) {
      const { manifest, column } = candidate;
      if ((yield* availableOutputsOf(manifest)).values)
        sides.push({ ...candidate, observations: yield* observationsOf(manifest, column.metric) });
    }
    return sides.flatMap((one, index) =>
      sides
        .slice(index + 1)
        .filter(({ cell }) => cell.column === one.cell.column || cell.model === one.cell.model)
        .flatMap((other) => differencesBetween(one, other)),
    );
  });

/**
 * Compares complete results on their main metric: every two models in a column, and every two results of one model on
 * the same instances, such as those of two prompts.
 */
export const differencesIn = ({ board, results }: Study): Effect.Effect<CellDifference[], AuditError, Blobs> => {
  const candidates = board.cells.flatMap((cell): Candidate[] => {
    const column = board.columns.find(({ id }) => id === cell.column);
    const manifest = results.find(({ id }) => id === cell.manifest)?.manifest;
    return column && manifest?.status === "complete" && !perInstanceMetricError(manifest, column.metric)
      ? [{ cell, column, manifest }]
      : [];
  });
  const groups = Arr.groupBy(candidates, ({ manifest, column }) =>
    JSON.stringify([sampleNodeOf(manifest)?.output.digest ?? column.id, column.metric, column.range]),
  );
  const comparable = Object.values(groups).filter((group) => group.length > 1);
  return Effect.map(Effect.forEach(comparable, differencesAmong), Arr.flatten);
};
