// What a perturbation is, and the names of the scores that say how stable a result is under perturbations and across
// trials.
import type { Place } from "../base/errors.ts";
import type { Columns, Range } from "./records.ts";

/** These change the whole input, as HELM's perturbations of the same names do. */
export const TEXT_PERTURBATIONS = [
  "lowercase",
  "extra_space",
  "space",
  "contraction",
  "expansion",
  "typos",
  "misspellings",
  "filler_words",
  "gender",
  "mild_mix",
] as const;
export type TextPerturbationName = (typeof TEXT_PERTURBATIONS)[number];

export const PERTURBATIONS = [...TEXT_PERTURBATIONS, "option_order", "swap", "replace"] as const;
export type PerturbationName = (typeof PERTURBATIONS)[number];

export const GENDERS = ["neutral", "female", "male"] as const;
export const GENDER_MODES = ["terms", "pronouns"] as const;

/** HELM's files that hold the words which its perturbations use. */
export type WordList = "contractions" | "misspellings" | "keyboard" | "fillers" | "genders";
export type WordLists = Readonly<Partial<Record<WordList, Buffer>>>;

/**
 * The random draws for an instance are seeded with its position plus `offset`, or with `prefix` and the cells of its
 * `fields`. If `prefix` is null, the cell is a number, from which Python draws differently than from its text.
 */
export type Seeding =
  { readonly offset: number } | { readonly prefix: string | null; readonly fields: readonly string[] };

/** A perturbation's settings, with the defaults filled in. Each kind reads only its own. */
export type PerturbationSettings = {
  readonly name: PerturbationName;
  readonly prob: number;
  readonly spaces: number;
  readonly mode: (typeof GENDER_MODES)[number];
  readonly from: (typeof GENDERS)[number];
  readonly to: (typeof GENDERS)[number];
  readonly by: number;
  /** For `replace`: each column, with the column that takes its place. */
  readonly with: readonly (readonly [string, string])[];
  readonly seeding: Seeding;
};

export interface Perturbation {
  /** Its name in scores, which no other perturbation of the benchmark has. */
  readonly label: string;
  readonly place: Place;
  readonly settings: PerturbationSettings;
  /** The columns to change. If this is null, they are those that the prompt shows. */
  readonly fields: readonly string[] | null;
  readonly words: WordLists;
  /** The position of a swap's table among the benchmark's tables. */
  readonly table: number | null;
}

/** The label of a node in a perturbation's branch of the graph. */
export const labelUnder = (node: string, perturbation: string): string => `${node} under ${perturbation}`;

export const PERTURBATIONS_STAGE = "metric/perturbations";
export const TRIALS_STAGE = "metric/trials";

export const FLIP_RATE = "flip_rate";
export const TRIAL_DISAGREEMENT = "trial_disagreement";

export const worstCaseOf = (metric: string): string => `${metric}.worst_case`;
export const worstOfK = (metric: string): string => `${metric}.worst_of_k`;

/** The names of one perturbation's scores. */
export const scoresUnder = (metric: string, label: string): Record<"score" | "change" | "flips", string> => ({
  score: `${metric}.under.${label}`,
  change: `${metric}.change.${label}`,
  flips: `${FLIP_RATE}.${label}`,
});

/** The metric whose stability is measured, with the range of its values. */
export type Measured = { readonly metric: string; readonly range: Range; readonly clips: boolean };

export const measuredIn = ({ range, ranges, clips = false }: Columns, metric: string): Measured => ({
  metric,
  range: ranges?.[metric] ?? range,
  clips,
});

const SHARE: Range = [0, 1];

export const perturbationColumns = ({ metric, range, clips }: Measured, labels: readonly string[]): Columns => {
  const names = labels.map((label) => scoresUnder(metric, label));
  return {
    metrics: [worstCaseOf(metric), FLIP_RATE, ...names.flatMap(Object.values)],
    range,
    ranges: Object.fromEntries([FLIP_RATE, ...names.map(({ flips }) => flips)].map((name) => [name, SHARE])),
    clips,
    differences: names.map(({ change }) => change),
  };
};

export const trialColumns = ({ metric, range, clips }: Measured): Columns => ({
  metrics: [worstOfK(metric), TRIAL_DISAGREEMENT],
  range,
  ranges: { [TRIAL_DISAGREEMENT]: SHARE },
  clips,
});

/** What a manifest records about these scores. */
export interface Stability {
  readonly metric: string;
  readonly perturbations: readonly { readonly label: string }[];
}

/** Says what a score is, if it is one of those that are named here. */
export const stabilityScoreKind = (
  stability: Stability | undefined,
  name: string,
): "score" | "change" | "flips" | undefined => {
  if (stability === undefined) return undefined;
  const { metric, perturbations } = stability;
  const overall = [
    { score: worstOfK(metric), flips: TRIAL_DISAGREEMENT },
    ...(perturbations.length > 0 ? [{ score: worstCaseOf(metric), flips: FLIP_RATE }] : []),
  ];
  const all: Partial<ReturnType<typeof scoresUnder>>[] = [
    ...overall,
    ...perturbations.map(({ label }) => scoresUnder(metric, label)),
  ];
  return (["score", "change", "flips"] as const).find((kind) => all.some((names) => names[kind] === name));
};
