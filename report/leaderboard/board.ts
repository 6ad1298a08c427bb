// A suite's leaderboard: all that its tables, figures and page show, apart from instances. It holds no instance's text.
import type { About } from "../../stages/about.ts";

export type Interval = readonly [number, number];

export interface Figure {
  readonly value: number;
  readonly ci95: Interval | null;
}

/** 1 is best. Equal values share a rank. */
export interface Rank {
  readonly rank: number;
  /** The best and the worst rank that the data allow, corrected for multiple comparisons. */
  readonly range: Interval;
}

export interface Scored {
  readonly mean: number | null;
  readonly ci95: Interval | null;
  readonly n: number;
  readonly missing: number;
}

export interface JudgeHealth {
  readonly name: string;
  readonly mean: number | null;
  readonly valid: number;
  /** The share of the replies put to it that have no valid verdict. */
  readonly failure_rate: number | null;
  readonly judges_itself: boolean;
}

export interface JuryHealth {
  readonly judges: readonly JudgeHealth[];
  /** The ICC of the judges' scores. Null with fewer than two judges. */
  readonly agreement: Figure | null;
}

export interface CalibrationBin {
  readonly confidence: number;
  readonly accuracy: number;
  readonly n: number;
}

export type Mark = "stale" | "incomplete" | "imported";

/** One result: a model on a column. */
export interface Cell {
  readonly model: string;
  readonly column: string;
  readonly manifest: string;
  readonly run: string;
  /** Every metric, the column's main one too. */
  readonly scores: Readonly<Record<string, Scored>>;
  /** The main metric from 0 to 1, higher being better. Null where it has no such scale, or no value. */
  readonly scaled: Figure | null;
  /** Null for a baseline or an incomplete result. */
  readonly rank: Rank | null;
  readonly marks: readonly Mark[];
  readonly caveats: readonly string[];
  readonly tokens: { readonly input: number; readonly output: number };
  /** In dollars, where the price is known. */
  readonly cost: { readonly model: number | null; readonly jury: number | null };
  readonly jury: JuryHealth | null;
  readonly calibration: readonly CalibrationBin[] | null;
}

/** Results that may be compared: the same data, prompt, sample and jury. */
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
  /** How `scaled` follows from the score, like "(s − 1) / 4". Null where it is the score. */
  readonly rescaling: string | null;
  readonly instances: number;
  /** What sets it apart from another column of its benchmark, like "prompt". */
  readonly differs_by: readonly string[];
}

export interface Standing {
  readonly model: string;
  readonly macro_average: Figure | null;
  readonly mean_win_rate: Figure | null;
  readonly rank: Rank | null;
  /** How many of the table's columns it has a complete result in. */
  readonly covered: number;
  /** Here only if it lacks a column that the aggregates count. Its win rate then covers the rest alone. */
  readonly partial?: true;
  readonly cost: number | null;
}

/** The overall table, a category's, or one that a HELM schema lays out. */
export interface Table {
  readonly id: string;
  readonly title: string;
  readonly columns: readonly { readonly column: string; readonly metric: string; readonly title: string }[];
  /** Best first, and baselines last. */
  readonly standings: readonly Standing[];
  readonly notes: readonly string[];
}

export interface Board {
  readonly suite: string;
  /** The id of the aggregation's manifest, which cites every result. */
  readonly manifest: string;
  readonly models: readonly { readonly name: string; readonly is_baseline: boolean }[];
  readonly columns: readonly Column[];
  readonly cells: readonly Cell[];
  /** The overall table comes first. */
  readonly tables: readonly Table[];
  /** How the aggregates, intervals and ranks were made, in sentences. */
  readonly methods: readonly string[];
}
