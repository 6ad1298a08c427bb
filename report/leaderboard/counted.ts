// Chooses which of a table's columns count in its averages and ranks, and says why each of the others doesn't.
import * as Arr from "effect/Array";
import * as Order from "effect/Order";
import { DEFAULT_SPLIT } from "../../benchmarks/arguments.ts";
import type { Format } from "./aggregation.ts";
import { SPLIT_ARGUMENTS } from "./columns.ts";
import type { MetricComparison } from "./comparison.ts";

export interface PlannedColumn extends MetricComparison {
  readonly title: string;
}

type Columns = Arr.NonEmptyReadonlyArray<PlannedColumn>;

/** Groups columns by a key and by their metric. The main metrics of all columns count as the same metric. */
const groupedBy = (plannedColumns: readonly PlannedColumn[], keyOf: (planned: PlannedColumn) => string): Columns[] =>
  Object.values(
    Arr.groupBy(plannedColumns, (planned) =>
      JSON.stringify([keyOf(planned), planned.metric === planned.group.column.metric || planned.metric]),
    ),
  );

export const byBenchmark = (plannedColumns: readonly PlannedColumn[]): Columns[] =>
  groupedBy(plannedColumns, ({ group }) => group.column.benchmark);

export const descending = <A>(key: (item: A) => number): Order.Order<A> =>
  Order.mapInput(Order.reverse(Order.number), key);

/** The columns that pass the test, or all of them if none does. */
const preferring = (columns: Columns, test: (planned: PlannedColumn) => boolean): Columns => {
  const passing = columns.filter(test);
  return Arr.isNonEmptyArray(passing) ? passing : columns;
};

const freshResultCount = ({ group }: PlannedColumn): number =>
  group.results.filter(({ cited }) => !cited.edits?.length).length;

/** Whether the column has at least `fewest` results that are not stale. Where nobody is ranked, a baseline's is enough. */
export const isCurrent = ({ rankedModels, modelScores }: MetricComparison, fewest: number): boolean => {
  const models = fewest > 0 ? rankedModels : [...modelScores.keys()];
  return models.filter((model) => !modelScores.get(model)?.result.cited.edits?.length).length >= Math.max(1, fewest);
};

/**
 * Chooses which version of a benchmark counts. Among the versions that most models have, it takes the one with the
 * largest sample, so that a small trial run never replaces a full run.
 */
const chooseVersion = (versions: Columns): PlannedColumn => {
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

const splitOf = ({ group }: PlannedColumn): string => group.column.split ?? DEFAULT_SPLIT;

/** Keeps the columns of one split: the benchmark's own if it can rank the models, and otherwise the best of the rest. */
const inOneSplit = (columns: Columns, canRank: (planned: PlannedColumn) => boolean): PlannedColumn[] => {
  const isOwnSplit = ({ group }: PlannedColumn): boolean =>
    !SPLIT_ARGUMENTS.some((name) => Object.hasOwn(group.column.arguments, name));
  const tests = [canRank, isOwnSplit, (planned: PlannedColumn): boolean => splitOf(planned) === DEFAULT_SPLIT];
  const split = splitOf(chooseVersion(tests.reduce(preferring, columns)));
  return columns.filter((planned) => splitOf(planned) === split);
};

/** These benchmarks' subsets are drawn from the whole and overlap each other, so a mean would count rows twice. */
const OVERLAPPING_SUBSETS = ["health_bench"];

const subsetOf = ({ group }: PlannedColumn): string | undefined => group.column.arguments.subset;

/** Keeps the columns of the whole benchmark if they can rank the models, and otherwise those of its largest subset. */
const inOneSubset = (columns: Columns, canRank: (planned: PlannedColumn) => boolean): readonly PlannedColumn[] => {
  if (!OVERLAPPING_SUBSETS.includes(columns[0].group.column.benchmark)) return columns;
  const tests = [canRank, (planned: PlannedColumn): boolean => subsetOf(planned) === undefined];
  const subset = subsetOf(chooseVersion(tests.reduce(preferring, columns)));
  return columns.filter((planned) => subsetOf(planned) === subset);
};

interface Counted {
  readonly used: readonly PlannedColumn[];
  readonly leftOut: readonly { readonly reason: string; readonly columns: readonly PlannedColumn[] }[];
}

/** A column needs results for `fewest` models to compare anything. */
export const countedColumns = (all: readonly PlannedColumn[], fewest: number, format: Format): Counted => {
  const canRank = ({ rankedModels, modelScores }: PlannedColumn): boolean =>
    modelScores.size > 0 && rankedModels.length >= fewest;
  const leftOut: Counted["leftOut"][number][] = [];
  let used = all;
  const keep = (reason: string, kept: readonly PlannedColumn[]): void => {
    leftOut.push({ reason, columns: used.filter((planned) => !kept.includes(planned)) });
    used = kept;
  };

  if (format > 1) {
    // The split is settled first, so that a stale test split never gives way to a validation split.
    keep(
      "splits are not averaged",
      byBenchmark(used).flatMap((columns) => inOneSplit(columns, canRank)),
    );
    keep(
      "subsets that share rows are not averaged",
      byBenchmark(used).flatMap((columns) => inOneSubset(columns, canRank)),
    );
    const withoutStale = (columns: Columns): readonly PlannedColumn[] =>
      columns.some((planned) => isCurrent(planned, fewest))
        ? columns.filter(
            (planned) => isCurrent(planned, fewest) || freshResultCount(planned) === planned.group.results.length,
          )
        : columns;
    keep("it has stale results and the benchmark has current ones", byBenchmark(used).flatMap(withoutStale));
  }
  keep(
    "another column stands for the same benchmark",
    groupedBy(used, ({ group }) => group.variant).map(chooseVersion),
  );
  keep("too few models have a complete result", used.filter(canRank));
  return { used, leftOut };
};
