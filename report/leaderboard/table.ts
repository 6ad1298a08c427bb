// Builds one leaderboard table. It chooses the columns that count, computes the standings over them, and writes a note
// about everything that was left out.

import * as Arr from "effect/Array";
import * as Order from "effect/Order";
import { roundForTies } from "../../base/statistics/ranks.ts";
import { counted, listed } from "../../base/wording.ts";
import { marksOf } from "./cells.ts";
import { benchmarkTitle, isBaseline } from "./columns.ts";
import type { MetricComparison } from "./comparison.ts";
import type { Cell, Standing, Table } from "./leaderboard.ts";
import { sumIfKnown } from "./leaderboard.ts";
import { rescalingOf } from "./scale.ts";
import { hasAllColumns, isScaled, MIN_BENCHMARKS_FOR_VARIANCE, rankModels } from "./standings.ts";

export interface PlannedColumn extends MetricComparison {
  readonly title: string;
}

export interface TablePlan extends Pick<Table, "id" | "title" | "notes"> {
  readonly ranked: boolean;
  readonly plannedColumns: readonly PlannedColumn[];
}

/** Groups columns by a key and by their metric. The main metrics of all columns count as the same metric. */
const groupedBy = (
  plannedColumns: readonly PlannedColumn[],
  keyOf: (planned: PlannedColumn) => string,
): Arr.NonEmptyArray<PlannedColumn>[] =>
  Object.values(
    Arr.groupBy(plannedColumns, (planned) =>
      JSON.stringify([keyOf(planned), planned.metric === planned.group.column.metric || planned.metric]),
    ),
  );

const descending = <A>(key: (item: A) => number): Order.Order<A> => Order.mapInput(Order.reverse(Order.number), key);

const freshResultCount = ({ group }: PlannedColumn): number =>
  group.results.filter(({ cited }) => !cited.edits?.length).length;

/**
 * Chooses which version of a benchmark counts. Among the versions that most models have, it takes the one with the
 * largest sample, so that a small trial run never replaces a full run.
 */
const chooseVersion = (versions: Arr.NonEmptyReadonlyArray<PlannedColumn>): PlannedColumn => {
  const most = Math.max(...versions.map(({ rankedModels }) => rankedModels.length));
  return Arr.min(
    versions,
    Order.combineAll<PlannedColumn>([
      descending(({ rankedModels }) => Number(2 * rankedModels.length > most)),
      descending(({ group }) => group.column.instances),
      descending(({ rankedModels }) => rankedModels.length),
      descending(freshResultCount),
    ]),
  );
};

const titlesOf = (plannedColumns: readonly PlannedColumn[]): string => listed(plannedColumns.map(({ title }) => title));

const noteOn = (plannedColumns: readonly PlannedColumn[], words: (titles: string) => string): string[] =>
  plannedColumns.length > 0 ? [words(titlesOf(plannedColumns))] : [];

const rescalingNotes = (plannedColumns: readonly PlannedColumn[]): string[] =>
  Object.entries(Arr.groupBy(plannedColumns, ({ scale }) => rescalingOf(scale) ?? "")).flatMap(([formula, rescaled]) =>
    formula ? [`In the macro-average, a score s is rescaled as ${formula} for ${titlesOf(rescaled)}.`] : [],
  );

const aggregateNotes = (benchmarks: readonly Arr.NonEmptyArray<PlannedColumn>[], hasRanks: boolean): string[] => {
  const plannedColumns = benchmarks.flat();
  const averaged = benchmarks.filter(isScaled);
  const stale = plannedColumns.flatMap(({ modelScores }) =>
    [...modelScores.values()].filter(({ result }) => marksOf(result).includes("stale")),
  );
  const merged = benchmarks
    .filter((benchmark) => benchmark.length > 1)
    .map(([{ group }]) => benchmarkTitle(group.column));
  const basis =
    averaged.length >= MIN_BENCHMARKS_FOR_VARIANCE
      ? `Intervals and ranks allow for other instances, and for other benchmarks like these ${averaged.length}.`
      : "Intervals and ranks allow for other instances, and not for other benchmarks: there are too few to tell.";
  return [
    ...(stale.length > 0 ? [`The aggregates rest on ${counted(stale.length, "stale result")}.`] : []),
    ...rescalingNotes(averaged.flat()),
    ...(merged.length > 0 ? [`A benchmark with several columns counts once, at their mean: ${listed(merged)}.`] : []),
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

export const tableOf = (
  { id, title, notes, ranked, plannedColumns }: TablePlan,
  cells: ReadonlyMap<string, Cell>,
): Table => {
  const cited = plannedColumns.flatMap(({ group }) => group.results.map(({ manifest }) => manifest.model));
  const models = [...new Set(cited.map(({ name }) => name))].sort();
  const baselines = new Set(cited.filter(isBaseline).map(({ name }) => name));
  const allRanked = new Set(plannedColumns.flatMap(({ rankedModels }) => rankedModels));

  const ordered = ranked ? plannedColumns.filter(({ scale }) => scale.sign !== 0) : [];
  const chosen = groupedBy(ordered, ({ group }) => group.variant).map(chooseVersion);
  const used = chosen.filter(
    ({ rankedModels, modelScores }) => modelScores.size > 0 && rankedModels.length >= Math.min(2, allRanked.size),
  );
  const benchmarks = groupedBy(used, ({ group }) => group.column.benchmark);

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
    columns: plannedColumns.map(({ group, metric, title: heading }) => ({
      column: group.column.id,
      metric,
      title: heading,
    })),
    standings: standings.sort(order),
    notes: [
      ...notes,
      ...noteOn(
        ordered.filter((planned) => !chosen.includes(planned)),
        (titles) => `Not counted, as another column stands for the same benchmark: ${titles}.`,
      ),
      ...noteOn(
        chosen.filter((planned) => !used.includes(planned)),
        (titles) => `Not counted, as too few models have a complete result: ${titles}.`,
      ),
      ...models.filter((model) => !baselines.has(model)).flatMap((model) => missingResultsNote(model, used)),
      ...aggregateNotes(benchmarks, allRanked.size > 1),
    ],
  };
};
