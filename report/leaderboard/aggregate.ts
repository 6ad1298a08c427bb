// Computes a suite's leaderboard from its results. This is a pipeline stage, cached like the stages of a run.
import * as Effect from "effect/Effect";
import { checkFailed } from "../../base/errors.ts";
import { type Blob, Blobs } from "../../cache/blobs.ts";
import { type BlobDigest, digestOf } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { ReleaseInfo } from "../../pipeline/release.ts";
import type { NoConfig, Stage } from "../../pipeline/stage.ts";
import { displayNamesNote } from "../display.ts";
import {
  AGGREGATION_FORMAT,
  type AggregationFile,
  type AggregationInputs,
  aggregationFile,
  type Choices,
} from "./aggregation.ts";
import { cellsOf } from "./cells.ts";
import { choicesError, chosenFor } from "./choices.ts";
import { benchmarkTitle, type ColumnGroup, groupIntoColumns, isBaseline, qualifierOf } from "./columns.ts";
import { compareModels, type MetricComparison } from "./comparison.ts";
import type { PlannedColumn } from "./counted.ts";
import { correctionsOf } from "./jury/correction.ts";
import type { Leaderboard, Table } from "./leaderboard.ts";
import { MIN_BENCHMARKS_FOR_VARIANCE } from "./standings.ts";
import { type TablePlan, tableOf } from "./table.ts";
import { variantTablesOf } from "./variants.ts";

/** A leaderboard without its manifest's id. The manifest holds the digest of this value, so it is made afterwards. */
export type Aggregated = Omit<Leaderboard, "manifest">;

const METHODS = [
  "Results share a column only if their data, sample, prompts, jury and benchmark definition are the same.",
  "The macro-average is the mean over benchmarks of the main score, put on a scale from 0 to 1. A jury's score s from 1 to 5 is rescaled as (s − 1) / 4. A model that lacks a benchmark has no macro-average and no rank.",
  "The mean win rate is HELM's: the share of the other models that a model beats on a benchmark, ties counting half, averaged over the benchmarks that it has. Baselines and incomplete results count in no win rate or rank.",
  "Ranks go by the score in a column, and by the macro-average in a table. A rank's range leaves out only the places of models that differ at the 5% level, after Holm's correction over every pair of models.",
  "In a column, two models are compared on the same instances: by McNemar's exact test for 0/1 values, and otherwise by a paired t test whose variance allows for clusters.",
  `In a table of ${MIN_BENCHMARKS_FOR_VARIANCE} or more benchmarks, two models must differ both over instances and in a paired t test over benchmarks, and each 95% interval covers Student's over benchmarks. With fewer, only the instances vary.`,
  "Costs are the tokens that servers reported, or else an estimate, at the declared or list price. No discount for batches or cached prompts is taken.",
];

const METHODS_SINCE_FORMAT_2 = [
  "Results that differ only in their token limit share a column. Of a benchmark's columns, only those of one split count, and current ones count in place of stale ones.",
  "Columns that may have rows in common are not independent evidence. An average's interval allows for their correlation, and a test takes each instance's mean difference as one observation. If their values cannot be paired, they are taken to be perfectly correlated.",
];

const VARIANTS_METHOD =
  "Variants that score the same instances in the same way are ranked as the models in a column are, with paired tests and Holm's correction. So are the pairs of a variant and a model.";

const CORRECTION_METHOD =
  "A corrected score estimates what the raters would have given, had they rated every reply. It comes from their ratings of a random sample and the jury's scores of all replies, by prediction-powered inference. Ranks and averages use the jury's own score.";

/** Says which metric the project chose for each of the columns' benchmarks. */
const chosenMetricsNote = (plannedColumns: readonly PlannedColumn[], choices: Choices | undefined): string[] => {
  const chosen = plannedColumns.flatMap(({ group: { column }, metric }) =>
    chosenFor(choices?.metrics, column.benchmark) === metric ? [`${metric} for ${benchmarkTitle(column)}`] : [],
  );
  return chosen.length > 0 ? [`Metrics chosen by the project: ${[...new Set(chosen)].join("; ")}.`] : [];
};

const slugOf = (title: string): string => title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_");

/**
 * Plans one table for each category. A category that has every column gets none, as it would repeat the overall table.
 */
const categoryPlans = (plannedColumns: readonly PlannedColumn[], total: number): TablePlan[] => {
  const titles = [...new Set(plannedColumns.map(({ group }) => group.column.category))];
  return titles
    .map((title, index) => ({
      id: `category/${slugOf(title)}${titles.slice(0, index).map(slugOf).includes(slugOf(title)) ? `_${index}` : ""}`,
      title,
      ranked: true,
      notes: [],
      plannedColumns: plannedColumns.filter(({ group }) => group.column.category === title),
    }))
    .filter((plan) => plan.plannedColumns.length < total);
};

/** `files` are the manifests of the results that the inputs cite. */
export const aggregate = (
  { suite, results: cited, prices, layout, choices, ratings, format = AGGREGATION_FORMAT }: AggregationInputs,
  files: readonly ManifestFile[],
): Effect.Effect<Aggregated, AuditError, Blobs> =>
  Effect.gen(function* () {
    const error =
      choices &&
      choicesError(
        choices,
        files.map(({ manifest }) => manifest),
      );
    if (error) return yield* checkFailed(`The leaderboard's choices are not allowed: ${error.message}`);
    const byId = new Map(cited.map((each) => [each.manifest as string, each]));
    const results = files.flatMap((file) => {
      const own = byId.get(file.id);
      // From here on, a chosen metric is treated in every way as the result's main one.
      const main_metric = chosenFor(choices?.metrics, file.manifest.benchmark.name) ?? file.manifest.main_metric;
      return own ? [{ ...file, manifest: { ...file.manifest, main_metric }, cited: own }] : [];
    });
    const groups = groupIntoColumns(results, format);
    const comparisons = new Map<string, MetricComparison>();
    const plannedColumnOf = (
      group: ColumnGroup,
      metric: string,
      title: string,
    ): Effect.Effect<PlannedColumn, AuditError, Blobs> =>
      Effect.gen(function* () {
        const key = JSON.stringify([group.column.id, metric]);
        const sharesRows = groups.some((other) => other !== group && format > 1 && other.rows === group.rows);
        const comparison = comparisons.get(key) ?? (yield* compareModels(group, metric, sharesRows));
        comparisons.set(key, comparison);
        return { ...comparison, title };
      });

    const main = yield* Effect.forEach(groups, (group) =>
      plannedColumnOf(group, group.column.metric, group.column.title),
    );
    const cells = (yield* Effect.forEach(main, (planned) => cellsOf(planned, prices, format))).flat();
    const schemaPlans = yield* Effect.forEach(layout?.tables ?? [], ({ entries, ...table }) =>
      Effect.all(
        entries.flatMap(({ benchmark, metric, title }) =>
          groups
            .filter(({ column }) => column.benchmark === benchmark)
            .map((group) => plannedColumnOf(group, metric, title + qualifierOf(group.column))),
        ),
      ).pipe(Effect.map((plannedColumns) => ({ ...table, plannedColumns }))),
    );
    const inSchema = new Set(schemaPlans.flatMap(({ plannedColumns }) => plannedColumns.map(({ group }) => group)));
    const plans = [
      { id: "overall", title: "Overall", ranked: true, notes: [], plannedColumns: main },
      ...schemaPlans,
      ...categoryPlans(
        main.filter(({ group }) => !inSchema.has(group)),
        main.length,
      ),
    ];

    const cellsById = new Map(cells.map((cell) => [cell.manifest, cell]));
    const tables = plans.map((plan) => tableOf(plan, cellsById, format));
    const baselines = results.flatMap(({ manifest: { model } }) => (isBaseline(model) ? [model.name] : []));
    const models = (tables[0]?.standings ?? []).map(({ model: name }) => {
      const display_name = chosenFor(choices?.display_names, name);
      return { name, is_baseline: baselines.includes(name), ...(display_name && { display_name }) };
    });
    const withChoices = <T extends Pick<Table, "notes">>(table: T, shown: readonly PlannedColumn[]): T => ({
      ...table,
      notes: [...table.notes, ...chosenMetricsNote(shown, choices), ...displayNamesNote({ models })],
    });
    const variants = (format > 1 ? variantTablesOf(main) : []).map((table) => withChoices(table, []));
    const withValues = results.filter((result) => result.cited.values);
    const corrections = yield* correctionsOf(format > 1 ? (ratings?.results ?? []) : [], withValues);
    const isRated = corrections.scores.length > 0;
    return {
      suite,
      models,
      columns: groups.map(({ column }) => column),
      cells,
      tables: tables.map((table, index) => withChoices(table, plans[index]?.plannedColumns ?? [])),
      ...(variants.length > 0 && { variant_tables: variants }),
      ...(isRated && { corrections }),
      methods: [
        ...METHODS,
        ...(format > 1 ? METHODS_SINCE_FORMAT_2 : []),
        ...(variants.length > 0 ? [VARIANTS_METHOD] : []),
        ...(isRated ? [CORRECTION_METHOD] : []),
      ],
    };
  });

export const aggregateStage: Stage<
  AggregationInputs & { readonly files: readonly ManifestFile[] },
  NoConfig,
  Blob,
  null,
  AuditError
> = {
  name: "aggregate",
  run: ({ files, ...inputs }) =>
    Effect.gen(function* () {
      const bytes = Buffer.from(JSON.stringify(yield* aggregate(inputs, files)));
      return { output: yield* (yield* Blobs).putBytes(bytes), facts: null };
    }),
};

export interface LeaderboardWithManifest {
  readonly board: Leaderboard;
  readonly file: AggregationFile;
}

export const leaderboardOf = (
  inputs: AggregationInputs,
  aggregated: Aggregated,
  titer: ReleaseInfo,
): LeaderboardWithManifest => {
  const file = aggregationFile({
    format: AGGREGATION_FORMAT,
    titer,
    ...inputs,
    tables: aggregated.tables.map(({ id, title, standings }) => ({ id, title, standings })),
    output: digestOf(JSON.stringify(aggregated)) as BlobDigest,
  });
  return { board: { ...aggregated, manifest: file.id }, file };
};
