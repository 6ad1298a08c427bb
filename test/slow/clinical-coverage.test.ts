import { expect, test } from "vitest";
import { seededRandom } from "../../base/statistics/random.ts";
import { gapsBetween } from "../../manifests/audit/group-gaps.ts";
import { pooledScore } from "../../stages/summarize/pooled.ts";

const CLASSES = { labels: ["yes"], positive: "yes", multiple: false };
const random = seededRandom(11);

/** Patients with one to six rows and three trials each. A patient's rows are alike in their label and their difficulty. */
const cohort = (patients: number) =>
  Array.from({ length: patients }, (_, cluster) => {
    const [isPositive, level] = [random() < 0.4, random()];
    return Array.from({ length: 1 + Math.floor(6 * random()) }, () => ({
      cluster,
      trials: [0, 1, 2].map(() => {
        const probability = 0.6 * level + 0.2 * random() + 0.2 * Number(isPositive);
        const mark = Number(probability > 0.5 === isPositive);
        const [found, cleared] = isPositive ? [mark, null] : [null, mark];
        return { sensitivity: found, "sensitivity.yes": found, "specificity.yes": cleared, probability };
      }),
    }));
  }).flat();

const scoreOn = (metric: string, patients: number) => pooledScore(metric, CLASSES, cohort(patients), 0);

test.each([
  ["ppv", 600],
  ["f1", 600],
  ["auroc", 100],
])("with clusters and trials, the interval of %s covers the truth about as often as it claims", (metric, studies) => {
  const truth = scoreOn(metric, metric === "auroc" ? 3000 : 20_000).mean;
  const covered = Array.from({ length: studies }, () => scoreOn(metric, 50).ci95).filter(
    ([low, high]) => low <= truth && truth <= high,
  );
  expect(covered.length / studies).toBeGreaterThan(0.9);
});

test("equal groups of clustered rows are seldom called distinguishable", () => {
  const alarms = Array.from({ length: 400 }, () =>
    gapsBetween(
      [10, 30, 60].map((patients) => ({
        field: "site",
        value: `${patients}`,
        scores: { ppv: scoreOn("ppv", patients) },
      })),
      "ppv",
    ),
  ).filter((gaps) => gaps.some(({ distinguishable }) => distinguishable));
  expect(alarms.length / 400).toBeLessThan(0.07);
});
