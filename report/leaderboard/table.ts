// Builds one leaderboard table. It computes the standings over the columns that count, and writes a note
// about everything that was left out.

import * as Arr from "effect/Array";
import * as Order from "effect/Order";
import { roundForTies } from "../../base/statistics/ranks.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Format } from "./aggregation.ts";
import { marksOf } from "./cells.ts";
import { benchmarkTitle, isBaseline, tokenLimitOf } from "./columns.ts";
import { byBenchmark, countedColumns, descending, type PlannedColumn } from "./counted.ts";
import type { Cell, Standing, Table } from "./leaderboard.ts";
import { sumIfKnown } from "./leaderboard.ts";
import { rescalingOf } from "./scale.ts";
import {
  hasAllColumns,
  independentCount,
  isScaled,
  MIN_BENCHMARKS_FOR_VARIANCE,
  onSharedRows,
  rankModels,
} from "./standings.ts";

export interface TablePlan extends Pick<Table, "id" | "title" | "notes"> {
  readonly ranked: boolean;
  readonly plannedColumns: readonly PlannedColumn[];
}

const titlesOf = (plannedColumns: readonly PlannedColumn[]): string => listed(plannedColumns.map(({ title }) => title));

const noteOn = (plannedColumns: readonly PlannedColumn[], words: (titles: string) => string): string[] =>
  plannedColumns.length > 0 ? [words(titlesOf(plannedColumns))] : [];

const rescalingNotes = (plannedColumns: readonly PlannedColumn[]): string[] =>
  Object.entries(Arr.groupBy(plannedColumns, ({ scale }) => rescalingOf(scale) ?? "")).flatMap(([formula, rescaled]) =>
    formula ? [`In the macro-average, a score s is rescaled as ${formula} for ${titlesOf(rescaled)}.`] : [],
  );

const aggregateNotes = (
  benchmarks: readonly Arr.NonEmptyReadonlyArray<PlannedColumn>[],
  hasRanks: boolean,
): string[] => {
  const plannedColumns = benchmarks.flat();
  const averaged = benchmarks.filter(isScaled);
  const stale = plannedColumns.flatMap(({ modelScores }) =>
    [...modelScores.values()].filter(({ result }) => marksOf(result).includes("stale")),
  );
  const merged = benchmarks
    .filter((benchmark) => benchmark.length > 1)
    .map(([{ group }]) => benchmarkTitle(group.column));
  const basis =
    independentCount(averaged) >= MIN_BENCHMARKS_FOR_VARIANCE
      ? `Intervals and ranks allow for other instances, and for other benchmarks like these ${independentCount(averaged)}.`
      : "Intervals and ranks allow for other instances, and not for other benchmarks: there are too few to tell.";
  return [
    ...(stale.length > 0 ? [`The aggregates rest on ${counted(stale.length, "stale result")}.`] : []),
    ...rescalingNotes(averaged.flat()),
    ...(merged.length > 0 ? [`A benchmark with several columns counts once, at their mean: ${listed(merged)}.`] : []),
    ...onSharedRows(plannedColumns).map(
      (columns) => `Not taken as independent evidence, as they may have rows in common: ${titlesOf(columns)}.`,
    ),
    ...noteOn(
      benchmarks.filter((benchmark) => !isScaled(benchmark)).flat(),
      (titles) => `In the win rate but not the macro-average, for want of a bounded scale: ${titles}.`,
    ),
    ...noteOn(
      plannedColumns.filter(({ isPaired }) => !isPaired),
      (titles) => `Compared without pairing, for want of values on the same instances: ${titles}.`,
    ),
    ...(hasRanks && averaged.length > 0 ? [basis] : []),
  ];
};

const missingResultsNote = (model: string, plannedColumns: readonly PlannedColumn[]): string[] =>
  noteOn(
    plannedColumns.filter((planned) => !hasAllColumns(model, [planned])),
    (titles) =>
      `${model} has no complete result on ${titles}, so any win rate that it has doesn't compare with the others'.`,
  );

/** Names the models that had a token limit of their own in a column. Columns with the same such models share a note. */
const tokenLimitNotes = (plannedColumns: readonly PlannedColumn[]): string[] => {
  const limitsIn = ({ group: { results } }: PlannedColumn): string => {
    const byLimit = Object.entries(Arr.groupBy(results, (result) => tokenLimitOf(result) ?? ""));
    return (byLimit.length > 1 ? byLimit : [])
      .filter(([limit]) => limit !== "")
      .map(
        ([limit, own]) =>
          `${limit} for ${listed(
            own.map(({ manifest }) => manifest.model.name),
            own.length,
          )}`,
      )
      .join("; ");
  };
  return Object.entries(Arr.groupBy(plannedColumns, limitsIn)).flatMap(([limits, columns]) =>
    limits ? [`The models had different token limits on ${titlesOf(columns)}: num_output_tokens is ${limits}.`] : [],
  );
};

export const tableOf = (
  { id, title, notes, ranked, plannedColumns }: TablePlan,
  cells: ReadonlyMap<string, Cell>,
  format: Format,
): Table => {
  const cited = plannedColumns.flatMap(({ group }) => group.results.map(({ manifest }) => manifest.model));
  const models = [...new Set(cited.map(({ name }) => name))].sort();
  const baselines = new Set(cited.filter(isBaseline).map(({ name }) => name));
  const allRanked = new Set(plannedColumns.flatMap(({ rankedModels }) => rankedModels));

  const ordered = ranked ? plannedColumns.filter(({ scale }) => scale.sign !== 0) : [];
  const { used, leftOut } = countedColumns(ordered, Math.min(2, allRanked.size), format);
  const benchmarks = byBenchmark(used);

  const standings = rankModels(models, benchmarks).map((ranking): Standing => {
    const own = used.map(({ modelScores }) => modelScores.get(ranking.model)?.result.id);
    const costs = [...new Set(own)].map((manifest) => cells.get(manifest ?? "")?.cost.model ?? null);
    return {
      ...ranking,
      covered: plannedColumns.filter((planned) => hasAllColumns(ranking.model, [planned])).length,
      ...(own.includes(undefined) && { partial: true }),
      cost: sumIfKnown(costs),
    };
  });
  const order = Order.combineAll<Standing>([
    descending(({ model }) => Number(!baselines.has(model))),
    descending(({ macro_average }) => roundForTies(macro_average?.value ?? -1)),
    descending(({ partial }) => Number(!partial)),
    descending(({ mean_win_rate }) => roundForTies(mean_win_rate?.value ?? -1)),
  ]);
  return {
    id,
    title,
    columns: plannedColumns.map((planned) => ({
      column: planned.group.column.id,
      metric: planned.metric,
      title: planned.title,
      ...(format > 1 && !used.includes(planned) && { counted: false as const }),
    })),
    standings: standings.sort(order),
    notes: [
      ...notes,
      ...leftOut.flatMap(({ reason, columns }) => noteOn(columns, (titles) => `Not counted, as ${reason}: ${titles}.`)),
      ...models.filter((model) => !baselines.has(model)).flatMap((model) => missingResultsNote(model, used)),
      ...tokenLimitNotes(plannedColumns),
      ...aggregateNotes(benchmarks, allRanked.size > 1),
    ],
  };
};
