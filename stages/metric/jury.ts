// The jury's score: the mean over all criteria and all judges with a valid verdict, if there are enough such judges.
import * as Effect from "effect/Effect";
import { meanOf } from "../../base/statistics/moments.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Range, Values, Verdict, Verdicts } from "../records.ts";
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
type Config = { metric: string; scale: Range; quorum: number; dimensions: readonly string[] };

export const juryMetrics = (metric: string, dimensions: readonly string[]): string[] => [
  metric,
  ...dimensions.map((dimension) => `${metric}.${dimension}`),
];

/** The scores are sorted first, so that renaming or reordering the judges can't change the last digit of the sum. */
const sortedMean = (scores: number[]): number => meanOf(scores.sort((a, b) => a - b));

const juryValues = (
  verdicts: readonly (Verdict | undefined)[],
  { metric: name, scale: [lowest], quorum, dimensions }: Config,
): Record<string, number> | null => {
  const isBlank = verdicts.some((verdict) => verdict?.state === "blank");
  const valid = verdicts.flatMap((verdict) => (verdict?.state === "valid" ? [verdict.scores] : []));
  if (!isBlank && valid.length < quorum) return null;
  const given = [valid.flat(), ...dimensions.map((_, index) => valid.flatMap((scores) => scores[index] ?? []))];
  return Object.fromEntries(
    juryMetrics(name, dimensions).map((metric, index) => [metric, isBlank ? lowest : sortedMean(given[index] ?? [])]),
  );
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
          juryValues(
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
