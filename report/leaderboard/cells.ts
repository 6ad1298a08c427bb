// Turns each result into a leaderboard cell, with its marks, caveats, cost, jury health and curves.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { meanOf } from "../../base/statistics/moments.ts";
import { rocCurve } from "../../base/statistics/roc.ts";
import { counted, listed } from "../../base/wording.ts";
import { Blobs } from "../../cache/blobs.ts";
import { classesFor, classifiedIn, storedClassValues } from "../../manifests/audit/classified.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { observationsOf } from "../../manifests/audit/values.ts";
import type { CitedModel } from "../../manifests/manifest.ts";
import { costOf } from "../../models/money/prices.ts";
import { runsInProcess } from "../../models/transport.ts";
import { rankedCaseOf } from "../../stages/summarize/pooled.ts";
import type { AggregationInputs, Format } from "./aggregation.ts";
import type { LeaderboardResult } from "./columns.ts";
import { type MetricComparison, ranksIn } from "./comparison.ts";
import { juryHealthOf } from "./jury/health.ts";
import type { CalibrationBin, Cell, JuryHealth, Mark } from "./leaderboard.ts";
import { sumIfKnown } from "./leaderboard.ts";
import { scaled } from "./scale.ts";

const BINS = 10;

/**
 * Splits replies into bins of nearly equal size. Replies with equal confidence share a bin, so the order of the replies
 * cannot change the curve. `correct` is 1 for a right reply and 0 for a wrong one.
 */
export const calibrationBins = (confidences: readonly number[], correct: readonly number[]): CalibrationBin[] => {
  const sorted = confidences.toSorted((a, b) => a - b);
  const upperBounds = Array.from(
    { length: BINS },
    (_, bin) => sorted[Math.ceil(((bin + 1) * sorted.length) / BINS) - 1] ?? 1,
  );
  const binOf = confidences.map((confidence) => upperBounds.findIndex((top) => confidence <= top));
  return upperBounds.flatMap((_, bin) => {
    const within = (values: readonly number[]): number[] => values.filter((_, index) => binOf[index] === bin);
    const own = within(confidences);
    return own.length > 0 ? [{ confidence: meanOf(own), accuracy: meanOf(within(correct)), n: own.length }] : [];
  });
};

const calibrationOf = ({
  manifest,
  cited,
}: LeaderboardResult): Effect.Effect<CalibrationBin[] | null, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!cited.values || typeof manifest.scores.ece_1_bin?.mean !== "number") return null;
    const correct = new Map((yield* observationsOf(manifest, "exact_match")).map(({ id, value }) => [id, value]));
    const confident = (yield* observationsOf(manifest, "max_prob")).filter(({ id }) => correct.has(id));
    return calibrationBins(
      confident.map(({ value }) => value),
      confident.map(({ id }) => correct.get(id) ?? 0),
    );
  });

/** With several trials, the curve is that of all their replies together. */
const rocOf = ({ manifest, cited }: LeaderboardResult): Effect.Effect<Pick<Cell, "roc">, AuditError, Blobs> =>
  Effect.gen(function* () {
    const node = storedClassValues(manifest);
    if (!(node && cited.values && classesFor(manifest, "auroc")) || typeof manifest.scores.auroc?.mean !== "number")
      return {};
    const rows = yield* classifiedIn(manifest, node);
    return { roc: rocCurve(rows.flatMap(({ trials }) => trials.map(rankedCaseOf))) };
  });

/**
 * If a bundle leaves the verdicts out, they are ignored even when this store has them. Otherwise a reader of the bundle
 * would compute a different leaderboard.
 */
const juryOf = ({ manifest, cited }: LeaderboardResult): Effect.Effect<JuryHealth | null, AuditError, Blobs> =>
  Effect.updateService(juryHealthOf(manifest), Blobs, (blobs) =>
    cited.verdicts ? blobs : { ...blobs, inspect: () => Effect.succeed("absent" as const) },
  );

/** Format 1 doesn't give each judge's agreement with the others. */
const inFormat = (health: JuryHealth | null, format: Format): JuryHealth | null =>
  health && format === 1
    ? { ...health, judges: health.judges.map(({ agreement, is_outlier, ...judge }) => judge) }
    : health;

const costFor = (models: readonly CitedModel[], prices: AggregationInputs["prices"]): number | null => {
  const costs = models.map((model) => {
    const price = Object.hasOwn(prices, model.name) ? prices[model.name] : undefined;
    if (price === undefined) return runsInProcess(model) ? 0 : null;
    return costOf(model.tokens, price);
  });
  return sumIfKnown(costs);
};

export const marksOf = ({ manifest, cited }: LeaderboardResult): Mark[] => [
  ...(cited.edits?.length ? (["stale"] as const) : []),
  ...(manifest.status === "incomplete" ? (["incomplete"] as const) : []),
  ...(cited.imported ? (["imported"] as const) : []),
];

const caveatsOf = (
  { manifest, cited: { edits } }: LeaderboardResult,
  sameColumn: readonly LeaderboardResult[],
): string[] => {
  const { trials } = manifest.sample;
  const missing = Math.max(...Object.values(manifest.scores).map((score) => score.missing));
  return [
    edits === null && "It could not be compared with the project's files, so it may be stale.",
    edits !== null && edits.length > 0 && `It is from before the last change to its ${listed(edits)}.`,
    manifest.status === "incomplete" &&
      `It lacks a value for ${counted(missing, "instance")}, so it counts in no rank or average.`,
    sameColumn.some((other) => other.manifest.sample.trials !== trials) &&
      `It has ${counted(trials, "trial")} for each instance, unlike others in its column.`,
    ...manifest.caveats,
  ].filter((caveat) => caveat !== false);
};

/** `comparison` must be for the column's main metric. */
export const cellsOf = (
  comparison: MetricComparison,
  prices: AggregationInputs["prices"],
  format: Format,
): Effect.Effect<Cell[], AuditError, Blobs> => {
  const { group, metric, scale } = comparison;
  const ranks = ranksIn(comparison);
  return Effect.forEach(group.results, (result) =>
    Effect.gen(function* () {
      const { name, model, jury, scores } = result.manifest;
      const main = scores[metric];
      return {
        model: model.name,
        column: group.column.id,
        manifest: result.id,
        run: name,
        scores: Rec.map(scores, ({ mean, ci95, n, missing, not_applicable }) => ({
          mean,
          ci95,
          n,
          missing,
          ...(not_applicable !== undefined && { not_applicable }),
        })),
        scaled: main ? scaled(main, scale) : null,
        rank: ranks.get(model.name) ?? null,
        marks: marksOf(result),
        caveats: caveatsOf(result, group.results),
        tokens: model.tokens,
        cost: { model: costFor([model], prices), jury: costFor(jury?.judges ?? [], prices) },
        jury: inFormat(yield* juryOf(result), format),
        calibration: yield* calibrationOf(result),
        ...(yield* rocOf(result)),
      };
    }),
  );
};
