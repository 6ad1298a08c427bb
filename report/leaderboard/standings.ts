// Computes each model's macro-average, mean win rate and rank over the benchmarks of a table.
import { pairedGap, pValueOf, scaledGap, summedGap, tTest } from "../../base/statistics/gap.ts";
import { meanOf, spreadOf, sumOf } from "../../base/statistics/moments.ts";
import { ranksOf } from "../../base/statistics/ranks.ts";
import { tCritical95 } from "../../base/statistics/student-t.ts";
import { settled, winRates } from "../../base/statistics/win-rate.ts";
import type { Figure, Interval, Standing } from "./board.ts";
import type { Contest } from "./contest.ts";

/** The columns of one benchmark, such as one for each of CLEAR's conditions. As in HELM, their mean counts once. */
export type Unit = readonly Pick<Contest, "scale" | "entrants" | "contenders" | "gap">[];

/** The fewest benchmarks from which we estimate how much scores vary between benchmarks. */
export const FEWEST_AS_A_SAMPLE = 5;

export const isScaled = (unit: Unit): boolean => unit.every(({ scale }) => scale.range !== null);

export const covers = (model: string, unit: Unit): boolean => unit.every(({ entrants }) => entrants.has(model));

/**
 * The mean of independent statistics. Each half of its interval combines their halves as a root sum of squares (Zou's
 * MOVER method).
 */
const meanFigure = (figures: readonly Figure[]): Figure => {
  const value = meanOf(figures.map((figure) => figure.value));
  const arm = (side: 0 | 1): number => {
    const arms = figures.map((figure) => (figure.ci95?.[side] ?? Number.NaN) - figure.value);
    return Math.sqrt(sumOf(arms.map((length) => length * length))) / figures.length;
  };
  return { value, ci95: figures.every(({ ci95 }) => ci95) ? [value - arm(0), value + arm(1)] : null };
};

/** Student's t interval for the mean of values from 0 to 1, one for each benchmark. */
const acrossBenchmarks = (shares: readonly number[]): Interval | null => {
  const count = shares.length;
  if (count < FEWEST_AS_A_SAMPLE || new Set(shares.map(settled)).size === 1) return null;
  const half = tCritical95(count - 1) * Math.sqrt(spreadOf(shares) / (count - 1) / count);
  return [Math.max(0, meanOf(shares) - half), Math.min(1, meanOf(shares) + half)];
};

const figureIn = (model: string, unit: Unit): Figure =>
  meanFigure(unit.flatMap(({ entrants }) => entrants.get(model)?.scaled ?? []));

const macroAverage = (model: string, units: readonly Unit[]): Figure | null => {
  if (units.length === 0 || !units.every((unit) => covers(model, unit))) return null;
  const figures = units.map((unit) => figureIn(model, unit));
  const { value, ci95 } = meanFigure(figures);
  const bounds = [...(ci95 ?? []), ...(acrossBenchmarks(figures.map((figure) => figure.value)) ?? [])];
  return { value, ci95: bounds.length > 0 ? [Math.min(...bounds), Math.max(...bounds)] : null };
};

/**
 * Two models count as different only if the difference would hold both on other instances and on other benchmarks like
 * these. So the larger of the two p-values is used.
 */
const pValueBetween = (first: string, second: string, units: readonly Unit[]): number => {
  const gaps = units.map((unit) =>
    summedGap(
      unit.map(({ gap, scale: { range } }) =>
        scaledGap(gap(first, second), 1 / unit.length / (range ? range[1] - range[0] : 1)),
      ),
    ),
  );
  const overInstances = pValueOf(summedGap(gaps));
  if (units.length < FEWEST_AS_A_SAMPLE) return overInstances;
  return Math.max(overInstances, tTest(pairedGap(gaps.map(({ mean }) => mean))));
};

const meanWinRates = (models: readonly string[], units: readonly Unit[]): (Figure | null)[] => {
  const rates = units.map((unit) =>
    winRates(
      models.map((model) => {
        if (!unit.every(({ contenders }) => contenders.includes(model))) return null;
        const merits = unit.map(({ entrants }) => entrants.get(model)?.merit ?? 0);
        return isScaled(unit) ? figureIn(model, unit).value : meanOf(merits);
      }),
    ),
  );
  return models.map((_, index) => {
    const own = rates.flatMap((each) => each[index] ?? []);
    return own.length > 0 ? { value: meanOf(own), ci95: acrossBenchmarks(own) } : null;
  });
};

type Placing = Pick<Standing, "model" | "macro_average" | "mean_win_rate" | "rank">;

/** The results are in the order of `models`. A model that lacks a benchmark gets no macro-average and no rank. */
export const placingsOf = (models: readonly string[], units: readonly Unit[]): Placing[] => {
  const averaged = units.filter(isScaled);
  const averages = new Map(models.map((model) => [model, macroAverage(model, averaged)]));
  const ranked = models.filter((model) => averages.get(model) && averaged[0]?.[0]?.contenders.includes(model));
  const ranks = ranksOf(
    ranked.length > 1 ? ranked : [],
    (model) => averages.get(model)?.value ?? 0,
    (better, worse) => pValueBetween(better, worse, averaged),
  );
  const rates = meanWinRates(models, units);
  return models.map((model, index) => ({
    model,
    macro_average: averages.get(model) ?? null,
    mean_win_rate: rates[index] ?? null,
    rank: ranks.get(model) ?? null,
  }));
};
