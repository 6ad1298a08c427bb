// The jury's score: the mean over all criteria and all judges with a valid verdict, if there are enough such judges.

import * as Effect from "effect/Effect";
import { meanOf, sumOf } from "../../base/statistics/moments.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { type Range, TIE, type TrialValues, type Values, type Verdict, type Verdicts } from "../records.ts";
import type { Benchmark, Jury } from "../run-spec.ts";
import type { MetricDescription } from "./metric.ts";
import { describeScores, UNBOUNDED } from "./metric.ts";

export const JURY_SCORE = "jury_score";

/** The MedHELM benchmarks that report their jury's score as `<benchmark>_accuracy`. */
const JUDGED_BENCHMARKS = [
  "aci_bench",
  "chw_care_plan",
  "dischargeme",
  "med_dialog",
  "medalign",
  "medi_qa",
  "medication_qa",
  "mental_health",
  "mimic_bhc",
  "mimic_rrs",
  "mtsamples_procedures",
  "mtsamples_replicate",
  "starr_patient_instructions",
];

/** The jury's score, and each name that HELM has for it. */
export const JURY_DESCRIPTIONS: readonly MetricDescription[] = describeScores(
  { group: "jury", direction: "higher", range: [1, 5] },
  {
    [JURY_SCORE]: "The mean of every valid judge's score on every criterion. A benchmark may set another scale.",
    ...Object.fromEntries(
      JUDGED_BENCHMARKS.map((name) => [
        `${name}_accuracy`,
        `The jury's score on ${name}. It is a rating, not a share.`,
      ]),
    ),
    live_qa_score: "A name for a jury's score, which none of MedHELM's benchmarks reports.",
    medication_qa_score: "A name for a jury's score. The catalog's medication_qa reports medication_qa_accuracy.",
    diagnosis_accuracy: { description: "1 if the judges find that the model gave the right diagnosis.", range: [0, 1] },
    health_bench_score: {
      description: "The points of the rubric's items that a reply meets, over the most that it could earn.",
      range: [-UNBOUNDED, 1],
    },
    health_bench_professional_score: {
      description: "The same, adjusted for the reply's length.",
      range: [-UNBOUNDED, UNBOUNDED],
    },
  },
);

/** `dimensions` are the criteria that are also reported on their own. */
type Config = {
  metric: string;
  scale: Range;
  quorum: number;
  dimensions: readonly string[];
  corrects: boolean;
  isPairwise?: true;
};

export const juryMetrics = (metric: string, dimensions: readonly string[], corrects: boolean): string[] => [
  metric,
  ...dimensions.map((dimension) => `${metric}.${dimension}`),
  ...(corrects ? [`${metric}_corrected`] : []),
];

/** The scores are sorted first, so that renaming or reordering the judges can't change the last digit of the sum. */
const sortedMean = (scores: number[]): number => meanOf(scores.sort((a, b) => a - b));

const juryValues = (
  verdicts: readonly (Verdict | undefined)[],
  { metric: name, scale: [lowest], quorum, dimensions, corrects }: Config,
): Record<string, number> | null => {
  const isBlank = verdicts.some((verdict) => verdict?.state === "blank");
  const valid = verdicts.flatMap((verdict) => (verdict?.state === "valid" ? [verdict.scores] : []));
  if (!isBlank && valid.length < quorum) return null;
  const given = [
    valid.flat(),
    ...dimensions.map((_, index) => valid.flatMap((scores) => scores[index] ?? [])),
    verdicts.flatMap((verdict) => (verdict?.state === "valid" ? (verdict.corrected ?? []) : [])),
  ];
  return Object.fromEntries(
    juryMetrics(name, dimensions, corrects).map((metric, index) => [
      metric,
      isBlank ? lowest : sortedMean(given[index] ?? []),
    ]),
  );
};

/** The metrics of a head-to-head comparison. The first three are from the first result's side. */
export const PAIRWISE_METRICS = ["wins", "ties", "losses", "order_changed"] as const;

/** Makes a benchmark's judges compare the two replies in each row. No key of a benchmark file does this. */
export const asHeadToHead = (benchmark: Benchmark, compares: NonNullable<Jury["compares"]>): Benchmark => ({
  ...benchmark,
  metrics: [PAIRWISE_METRICS[0]],
  jury: benchmark.jury && { ...benchmark.jury, metric: PAIRWISE_METRICS[0], compares },
});

/** A judge votes for a reply only if it prefers that reply in both orders. The reply with more votes wins. */
const pairwiseValues = (verdicts: readonly (Verdict | undefined)[], { quorum }: Config): TrialValues | null => {
  const valid = verdicts.flatMap((verdict) => (verdict?.state === "valid" ? [verdict] : []));
  if (valid.length < quorum) return null;
  const steady = valid.filter(({ scores: [asA, asB] }) => asA === asB);
  const lead = sumOf(steady.map(({ scores: [score = TIE] }) => score - TIE));
  const wasAsked = valid.some(({ attempts }) => attempts.length > 0);
  return {
    wins: Number(lead > 0),
    ties: Number(lead === 0),
    losses: Number(lead < 0),
    order_changed: wasAsked ? (valid.length - steady.length) / valid.length : null,
  };
};

export const juryStage: Stage<Config, Record<string, Records.Records<Verdicts>>, Records.Records<Values>, null> = {
  name: "metric/jury",
  run: (config, judges) =>
    Effect.gen(function* () {
      let incomplete = false;
      const values = Records.map(Records.join(judges), (byJudge): Values => {
        const panel = Object.values(byJudge);
        const { id, trials } = panel[0] ?? { id: "", trials: [] };
        const scores = trials.map((_, trial) =>
          (config.isPairwise ? pairwiseValues : juryValues)(
            panel.map((judge) => judge.trials[trial]),
            config,
          ),
        );
        incomplete ||= scores.includes(null);
        return { id, trials: scores };
      });
      const output = yield* Records.write(values);
      return { output, facts: null, incomplete };
    }),
};

/** HELM's names for a jury's score. */
export const JURY_NAMES: readonly string[] = JURY_DESCRIPTIONS.map(({ name }) => name).filter(
  (name) => name !== JURY_SCORE,
);
