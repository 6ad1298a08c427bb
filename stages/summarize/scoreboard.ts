// Gathers instances' values into scores. An instance counts once, at the mean of its trials, so more trials don't inflate n.

import { sortedEntries } from "../../base/collections.ts";
import { effectiveSize, totalsByCluster } from "../../base/statistics/clusters.ts";
import { isPooled } from "../classes.ts";
import type { Classes, Columns, Membership, Range, Values } from "../records.ts";
import { attachedNode } from "../records.ts";
import { DERIVATIONS, type Derivation } from "./derivations.ts";
import { type Classified, pooledScore } from "./pooled.ts";
import {
  clippedScoreOf,
  differenceScoreOf,
  meanOf,
  type Score,
  scoreOf,
  withNotApplicable,
  withUnavailable,
} from "./score.ts";

export type Scores = Readonly<Record<string, Score>>;

/** The metrics in each node of values, by the node's label. */
export type ColumnsByNode = Readonly<Record<string, Columns>>;

/**
 * An instance's value in each trial that the metric applies to. "missing" means that it lacks a reply or a verdict. "unavailable" means that it
 * has them, but the metric has no value for it, so a rerun would not help.
 */
type Cell = readonly number[] | "missing" | "unavailable" | "not applicable";

/** Most cells hold a single 0 or 1. Sharing those two saves 60 MB for every 100,000 instances. */
const COMMON_CELLS: readonly Cell[] = [[0], [1]];

const cellOf = (values: Values | undefined, metric: string): Cell => {
  if (values === undefined || values.trials.includes(null)) return "missing";
  const trials = values.trials.map((trial) => trial?.[metric]);
  if (trials.includes(undefined)) return "unavailable";
  const numbers = trials.filter((value) => typeof value === "number");
  const [first] = numbers;
  if (first === undefined) return "not applicable";
  return numbers.length === 1 ? (COMMON_CELLS[first] ?? [first]) : numbers;
};

const isFilled = (cell: Cell | undefined): cell is readonly number[] => typeof cell === "object";

/** As in HELM, each trial gives its own figure, and those are averaged. */
const derivedScores = ({ metrics, derive }: Derivation, columns: readonly (readonly Cell[])[]): [string, Score][] => {
  const instances = (columns[0] ?? []).map((_, instance) => columns.map((cells) => cells[instance]));
  const missing = instances.filter((cells) => cells.includes("missing")).length;
  const filled = instances.filter((cells) => cells.every(isFilled));
  const figures = (filled[0]?.[0] ?? []).map((_, trial) =>
    derive(filled.map((cells) => cells.map((cell) => cell[trial] ?? 0))),
  );
  return metrics.map((metric) => {
    const mean = meanOf(figures.map((each) => each[metric] ?? Number.NaN));
    const n = Number.isFinite(mean) ? filled.length : 0;
    const score = { mean: n > 0 ? mean : null, n, missing, ci95: null, interval: null };
    return [metric, withUnavailable(score, instances.length)];
  });
};

export class Scoreboard {
  readonly #columns: { input: string; metric: string; range: Range; summarize: typeof scoreOf; cells: Cell[] }[];
  /** Empty where instances are independent. */
  readonly #clusters: number[] = [];
  /** The node of values that the clinical measures are computed from, if there is one. */
  readonly #classified: { input: string; classes: Classes; rows: Classified[] } | undefined;

  constructor(families: ColumnsByNode) {
    this.#columns = sortedEntries(families).flatMap(([input, { metrics, range, ranges, clips, differences }]) =>
      metrics.map((metric) => ({
        input,
        metric,
        range: ranges?.[metric] ?? range,
        summarize: differences?.includes(metric) ? differenceScoreOf : clips ? clippedScoreOf : scoreOf,
        cells: [],
      })),
    );
    [this.#classified] = Object.entries(families).flatMap(([input, { classes }]) =>
      classes ? [{ input, classes, rows: [] }] : [],
    );
  }

  /**
   * Adds one instance. The record has its values under each node's label, and its cluster, if any, under "clusters".
   */
  add({ clusters, ...families }: Readonly<Record<string, unknown>>): void {
    for (const { input, metric, cells } of this.#columns)
      cells.push(cellOf(families[input] as Values | undefined, metric));
    if (clusters) this.#clusters.push((clusters as Membership).cluster);
    const trials = this.#classified && (families[this.#classified.input] as Values).trials;
    if (trials?.every((trial) => trial !== null))
      this.#classified?.rows.push({ trials, cluster: this.#clusters.at(-1) ?? this.instances });
  }

  #valuesIn(cells: readonly Cell[]): { values: number[]; clusters: number[] | undefined } {
    const clusters = this.#clusters.filter((_, instance) => isFilled(cells[instance]));
    return { values: cells.filter(isFilled).map(meanOf), clusters: clusters.length > 0 ? clusters : undefined };
  }

  /**
   * The effective sample size of a metric whose values are 0 or 1: how many independent instances would be as
   * informative.
   */
  sizeFor(share: string): number {
    const { values, clusters } = this.#valuesIn(this.#columns.find(({ metric }) => metric === share)?.cells ?? []);
    const totals = clusters && totalsByCluster(values, clusters);
    return totals && totals.length < values.length ? effectiveSize(totals) : values.length;
  }

  get instances(): number {
    return this.#columns[0]?.cells.length ?? 0;
  }

  get scores(): Scores {
    const hidden = DERIVATIONS.flatMap(({ from, hidesSources }) => (hidesSources ? from : []));
    const shown = this.#columns.filter(
      ({ input, metric }) => input === attachedNode(metric) || !hidden.includes(metric),
    );
    const means = shown.map(({ input, metric, range, summarize, cells }): [string, Score] => {
      const missing = cells.filter((cell) => cell === "missing").length;
      if (input === this.#classified?.input && isPooled(metric)) {
        const { classes, rows } = this.#classified;
        return [metric, withUnavailable(pooledScore(metric, classes, rows, missing), cells.length)];
      }
      const { values, clusters } = this.#valuesIn(cells);
      const notApplicable = cells.filter((cell) => cell === "not applicable").length;
      const score = summarize(values, missing, range, clusters);
      return [metric, withUnavailable(withNotApplicable(score, notApplicable), cells.length)];
    });
    // Attached scores are left out, because a score derived from them would look as if Titer had computed it.
    const computed = this.#columns.filter(({ input, metric }) => input !== attachedNode(metric));
    const derived = DERIVATIONS.flatMap((derivation) => {
      const columns = derivation.from.map((name) => computed.find(({ metric }) => metric === name)?.cells);
      return columns.every((cells) => cells !== undefined) ? derivedScores(derivation, columns) : [];
    });
    return Object.fromEntries([...means, ...derived]);
  }
}
