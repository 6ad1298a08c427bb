// Ranks variants, such as prompts, as models are ranked. Variants are columns that score the same instances in the same
// way, whether they come from one benchmark's arguments or from separate benchmark files.
import * as Arr from "effect/Array";
import { pValueOf } from "../../base/statistics/gap.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import { ranksOf } from "../../base/statistics/ranks.ts";
import { counted, listed } from "../../base/wording.ts";
import { marksOf } from "./cells.ts";
import { benchmarkTitle, instancesAndJuryOf, qualifierOf } from "./columns.ts";
import { gapBetween, type ModelScore } from "./comparison.ts";
import { isCurrent, type PlannedColumn } from "./counted.ts";
import type { Statistic, VariantStanding, VariantTable } from "./leaderboard.ts";
import { canBePaired, gapOnSharedRows, intervalOfSum } from "./shared-rows.ts";

/** What is ranked: one model's score under a variant, or the scores of several models, which are averaged. */
interface Competitor extends Pick<VariantStanding, "column" | "variant" | "model"> {
  readonly scores: readonly ModelScore[];
}

const averageOf = (scores: readonly ModelScore[], metric: string): Statistic => {
  const parts = scores.map(({ result, values }) => {
    const { mean = null, ci95 = null } = result.manifest.scores[metric] ?? {};
    return { weight: 1 / scores.length, statistic: { value: mean ?? 0, ci95 }, rows: 0, values };
  });
  const [only, second] = parts;
  if (only && !second) return only.statistic;
  return { value: meanOf(parts.map(({ statistic }) => statistic.value)), ci95: intervalOfSum(parts) };
};

const standingsOf = (competitors: readonly Competitor[], metric: string): VariantStanding[] => {
  const pValueBetween = (better: Competitor, worse: Competitor): number =>
    pValueOf(
      gapOnSharedRows(
        Arr.zipWith(better.scores, worse.scores, (first, second) => ({
          weight: 1 / better.scores.length,
          gap: gapBetween(first, second, metric),
          sides: [first.values, second.values] as const,
        })),
      ),
    );
  // The map is in order of rank.
  const ranks = [...ranksOf(competitors, ({ scores }) => meanOf(scores.map((own) => own.signedScore)), pValueBetween)];
  const best = ranks[0]?.[0];
  return ranks.map(([competitor, rank]) => {
    const { scores, ...names } = competitor;
    return {
      ...names,
      score: averageOf(scores, metric),
      rank,
      p_value: best && best !== competitor ? pValueBetween(best, competitor) : null,
      marks: [...new Set(scores.flatMap(({ result }) => marksOf(result)))],
    };
  });
};

const tableOf = (all: Arr.NonEmptyArray<PlannedColumn>, index: number): VariantTable[] => {
  const current = all.filter((planned) => isCurrent(planned, 1));
  const columns = current.length > 0 ? current : all;
  const [{ metric, scale }] = all;
  if (columns.length < 2) return [];

  const titles = [...new Set(columns.map(({ group }) => benchmarkTitle(group.column)))];
  const isOneBenchmark = new Set(columns.map(({ group }) => group.column.benchmark)).size === 1;
  const nameOf = ({ group: { column }, title }: PlannedColumn): string => {
    if (isOneBenchmark) return qualifierOf(column).slice(" (".length, -1) || "default";
    // A copy of a benchmark file often keeps its title.
    return columns.some((other) => other.title === title && other.group.column !== column) ? column.id : title;
  };
  const competitor = (planned: PlannedColumn, model: string | null, models: readonly string[]): Competitor => ({
    column: planned.group.column.id,
    variant: nameOf(planned),
    model,
    scores: models.flatMap((name) => planned.modelScores.get(name) ?? []),
  });

  const models = [...new Set(columns.flatMap(({ rankedModels }) => rankedModels))].sort();
  const common = models.filter((model) => columns.every(({ rankedModels }) => rankedModels.includes(model)));
  const variants = common.length > 0 ? columns.map((planned) => competitor(planned, null, common)) : [];
  const pairs = columns.flatMap((planned) => planned.rankedModels.map((model) => competitor(planned, model, [model])));
  const stale = all.filter((planned) => !columns.includes(planned)).map(({ title }) => title);
  const notes = [
    common.length > 0 &&
      `A variant's score is the mean over the ${counted(common.length, "model")} with a result for every variant: ${listed(common)}.`,
    scale.sign < 0 && "Lower is better.",
    stale.length > 0 && `Not ranked, as they are stale: ${listed(stale)}.`,
    !canBePaired(pairs.flatMap(({ scores }) => scores.map(({ values }) => values))) &&
      "Compared without pairing, for want of values on the same instances.",
    "The best of many scores tends to be too high. Confirm the winner on other rows.",
  ];
  return [
    {
      id: `variants/${index + 1}`,
      title: `${listed(titles)}, n = ${all[0].group.column.instances}`,
      metric,
      variants: standingsOf(variants, metric),
      pairs: models.length > 1 ? standingsOf(pairs, metric) : [],
      notes: notes.filter((note) => note !== false),
    },
  ];
};

/** `plannedColumns` must be for the columns' main metrics. */
export const variantTablesOf = (plannedColumns: readonly PlannedColumn[]): VariantTable[] =>
  Object.values(
    Arr.groupBy(
      plannedColumns.filter(({ rankedModels }) => rankedModels.length > 0),
      ({ group }) => instancesAndJuryOf(group),
    ),
  )
    .filter((columns) => columns.length > 1)
    .flatMap(tableOf);
