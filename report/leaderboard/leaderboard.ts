// The data of a suite's leaderboard: everything that its tables, figures and page show, except the instances. It never
// holds an instance's text. A leaderboard of format 1 has none of the optional fields, apart from `partial`.
import { sumOf } from "../../base/statistics/moments.ts";
import type { About } from "../../stages/run-spec.ts";

export type Interval = readonly [number, number];

/** A number with its 95% confidence interval. */
export interface Statistic {
  readonly value: number;
  readonly ci95: Interval | null;
}

/** Rank 1 is the best. Equal values share a rank. */
export interface Rank {
  readonly rank: number;
  /** The best and the worst rank that the data allow, corrected for multiple comparisons. */
  readonly range: Interval;
}

export interface ScoreSummary {
  readonly mean: number | null;
  readonly ci95: Interval | null;
  readonly n: number;
  readonly missing: number;
  /** How many instances the metric does not apply to, if there are any. */
  readonly not_applicable?: number;
}

export interface JudgeHealth {
  readonly name: string;
  readonly mean: number | null;
  readonly valid: number;
  /** The share of the replies sent to this judge for which it gave no valid verdict. */
  readonly failure_rate: number | null;
  readonly judges_itself: boolean;
  /** The correlation of its scores with the mean of the other judges' scores. Null if it cannot be measured. */
  readonly agreement?: Statistic | null;
  /** Set if it agrees with the other judges much less than they agree with each other. */
  readonly is_outlier?: true;
}

export interface JuryHealth {
  readonly judges: readonly JudgeHealth[];
  /** The intraclass correlation (ICC) of the judges' scores. Null if there are fewer than two judges. */
  readonly agreement: Statistic | null;
}

/** The name by which a manuscript cites a jury's corrected score, in place of a metric. */
export const CORRECTED_SCORE = "corrected_jury_score";

/** An estimate of what the raters would have given, had they rated every reply. */
export interface Correction extends Statistic {
  readonly standard_error: number;
  readonly target_width: number;
  /** How many more replies of a result to rate, to reach `target_width`. Null if all of them would not be enough. */
  readonly more_ratings: number | null;
}

/** A jury's score for one result, beside the score that people's ratings give. */
export interface CorrectedScore {
  readonly manifest: string;
  readonly name: string;
  readonly jury_score: Statistic | null;
  /** How many replies the jury scored, and how many of those people rated. */
  readonly replies: number;
  readonly rated: number;
  /** How many replies were drawn before the last rated one, and have no rating. */
  readonly skipped: number;
  readonly partly_rated: number;
  readonly raters: number;
  /** The correlation of the jury's scores with the ratings. */
  readonly correlation: number | null;
  /** ICC(1,1) of the raters, on the replies that several of them rated. */
  readonly between_raters: Statistic | null;
  /** Null if the correction is refused, and `refusal` then says why. */
  readonly corrected: (Correction & { readonly jury_weight: number }) | null;
  readonly refusal: string | null;
}

/** The first result's score minus the second's. Each is named by its id. */
export interface CorrectedDifference {
  readonly first: string;
  readonly second: string;
  readonly jury_difference: number | null;
  readonly corrected: Correction;
}

export interface Corrections {
  readonly scores: readonly CorrectedScore[];
  readonly differences: readonly CorrectedDifference[];
}

export interface CalibrationBin {
  readonly confidence: number;
  readonly accuracy: number;
  readonly n: number;
}

export type Mark = "stale" | "incomplete" | "imported";

/** The result of one model in one column. */
export interface Cell {
  readonly model: string;
  readonly column: string;
  readonly manifest: string;
  readonly run: string;
  /** The score of every metric, including the column's main metric. */
  readonly scores: Readonly<Record<string, ScoreSummary>>;
  /**
   * The main metric rescaled to run from 0 to 1, where higher is better. Null if it has no bounded scale or no value.
   */
  readonly scaled: Statistic | null;
  /** Null for a baseline or an incomplete result. */
  readonly rank: Rank | null;
  readonly marks: readonly Mark[];
  readonly caveats: readonly string[];
  readonly tokens: { readonly input: number; readonly output: number };
  /** In dollars. Null if the price is not known. */
  readonly cost: { readonly model: number | null; readonly jury: number | null };
  readonly jury: JuryHealth | null;
  readonly calibration: readonly CalibrationBin[] | null;
  /** The ROC curve, if the result has an AUROC. Each point is 1 − specificity, and sensitivity. */
  readonly roc?: readonly (readonly [number, number])[];
}

/** A set of results that can be compared, because they share their data, prompt, sample and jury. */
export interface Column {
  readonly id: string;
  readonly title: string;
  readonly benchmark: string;
  readonly arguments: Readonly<Record<string, string>>;
  readonly split: string | null;
  readonly category: string;
  readonly about: About | null;
  readonly metric: string;
  readonly range: Interval | null;
  readonly lower_is_better: boolean;
  /** The formula that turns a score into `Cell.scaled`, such as "(s − 1) / 4". Null if no rescaling is done. */
  readonly rescaling: string | null;
  readonly instances: number;
  /** How it differs from the other columns of the same benchmark, such as "prompt". */
  readonly differs_by: readonly string[];
}

/** One model's row in a table. */
export interface Standing {
  readonly model: string;
  readonly macro_average: Statistic | null;
  readonly mean_win_rate: Statistic | null;
  readonly rank: Rank | null;
  /** The number of the table's columns in which the model has a complete result. */
  readonly covered: number;
  /** Set if the model lacks a column that counts in the aggregates. Its win rate then covers only the other columns. */
  readonly partial?: true;
  readonly cost: number | null;
}

export interface TableColumn {
  readonly column: string;
  readonly metric: string;
  readonly title: string;
  /** Set if the column is shown, but counts in none of the table's averages and ranks. */
  readonly counted?: false;
}

/** The overall table, the table of one category, or a table from a HELM schema file. */
export interface Table {
  readonly id: string;
  readonly title: string;
  readonly columns: readonly TableColumn[];
  /** Sorted with the best model first and the baselines last. */
  readonly standings: readonly Standing[];
  readonly notes: readonly string[];
}

/** The row of one variant, such as a prompt, or of one pair of a variant and a model. */
export interface VariantStanding {
  readonly column: string;
  /** What tells the variant from the others, such as "prompt=short". */
  readonly variant: string;
  /** Null in a variant's own row, whose score is the mean over models. */
  readonly model: string | null;
  /** On the metric's own scale. */
  readonly score: Statistic;
  readonly rank: Rank;
  /** The paired test against the first row, before any correction. Null in the first row. */
  readonly p_value: number | null;
  readonly marks: readonly Mark[];
}

/** Ranks the columns that score the same instances in the same way. The best row of each list comes first. */
export interface VariantTable {
  readonly id: string;
  readonly title: string;
  readonly metric: string;
  /** Empty if no model has a result for every variant. */
  readonly variants: readonly VariantStanding[];
  /** Empty if there is only one model, as the pairs would repeat the variants. */
  readonly pairs: readonly VariantStanding[];
  readonly notes: readonly string[];
}

export interface Leaderboard {
  readonly suite: string;
  /** The id of the aggregation's manifest, which cites every result. */
  readonly manifest: string;
  readonly models: readonly { readonly name: string; readonly is_baseline: boolean; readonly display_name?: string }[];
  readonly columns: readonly Column[];
  readonly cells: readonly Cell[];
  /** The overall table comes first. */
  readonly tables: readonly Table[];
  readonly variant_tables?: readonly VariantTable[];
  /** Present if the project declares ratings of some of the results. */
  readonly corrections?: Corrections;
  /** Sentences that explain how the aggregates, intervals and ranks were computed. */
  readonly methods: readonly string[];
}

/** The sum of amounts such as costs. It is null if any is unknown, because a partial sum would look too low. */
export const sumIfKnown = (amounts: readonly (number | null)[]): number | null =>
  amounts.length > 0 && amounts.every((amount) => amount !== null) ? sumOf(amounts) : null;
