import { join } from "node:path";
import { expect, test } from "vitest";
import { openTable } from "../../base/formats/open.ts";
import { seededRandom } from "../../base/statistics/random.ts";
import { rocCurve } from "../../base/statistics/roc.ts";
import { folder, REPOSITORY } from "../support/folder.ts";
import { csv, study } from "../support/study.ts";
import { peer, SHARED_DATA } from "./peers.ts";

const MEDEC = join(
  SHARED_DATA,
  "mirror/raw.githubusercontent.com/abachaa/MEDEC/49c59dcba43a7af8717590a405b11a57f42b04df",
  "MEDEC-MS/MEDEC-MS-TestSet-with-GroundTruth-and-ErrorType.csv",
);

const inPython = async (...call: unknown[]) => {
  const dir = folder({ "io.json": JSON.stringify(call) });
  await peer("python", [join(REPOSITORY, "test/parity/clinical.py")], dir);
  return JSON.parse(dir.read("io.json"));
};

const closeTo = (values: number[], digits = 9) => values.map((value) => expect.closeTo(value, digits));

/** Each expected entry is a score, perhaps followed by the limits of its interval. */
const expectScores = (scores, expected: Record<string, number[]>) => {
  for (const [metric, figures] of Object.entries(expected))
    expect([scores[metric].mean, ...scores[metric].ci95].slice(0, figures.length), metric).toEqual(closeTo(figures));
};

/** Two bootstraps draw different resamples, so their limits agree only roughly. */
const expectResampled = (figure: number, ci95: number[], [expected, ...limits]: number[]) => {
  expect(figure).toBeCloseTo(expected, 9);
  for (const side of [0, 1]) expect(Math.abs(ci95[side] - limits[side])).toBeLessThan(0.01);
};

test("on MEDEC, the measures, their intervals and the gaps are those of scikit-learn and statsmodels", async () => {
  const random = seededRandom(3);
  const rows = [];
  for await (const { fields } of (await openTable(MEDEC, "medec.csv", {})).rows) rows.push(fields);
  const notes = rows
    .filter((row) => row["Text ID"])
    .map((row) => {
      const hasError = Number(row["Error Flag"]) === 1;
      const guess = (skill: number) => Math.round(20 * ((1 - skill) * random() + skill * Number(hasError))) / 20;
      return { id: row["Text ID"], type: row["Error Type"], hasError, m: guess(0.3), other: guess(0.2) };
    });
  const s = await study({
    benchmark: {
      dataset_file: MEDEC,
      filter: { "Text ID": { not: "" } },
      task: "classification",
      labels: ["correct", "error"],
      answer: "Error Flag",
      answer_as: "index",
      positive_label: "error",
      metrics: undefined,
    },
    files: { "prompt.txt": "{Text ID}\n{Text}" },
    behaviour: ({ prompt, model }) => {
      const probability = notes.find(({ id }) => prompt.startsWith(`${id}\n`))[model];
      return JSON.stringify({ label: probability > 0.5 ? "error" : "correct", probability });
    },
  });
  const [first, second] = (await s.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] }))
    .runs;
  const expected = await inPython(
    "binary",
    notes.map(({ hasError, m, other, type }) => [hasError, m > 0.5, m, other, type]),
  );

  expect(first.instances).toBe(597);
  expectScores(first.scores, expected.exact);
  for (const metric of ["auroc", "average_precision"])
    expectResampled(first.scores[metric].mean, [...first.scores[metric].ci95], expected.resampled[metric]);
  const { difference, ci95 } = await s.json("compare", first.manifest, second.manifest, "--metric", "auroc");
  expectResampled(difference, ci95, expected.difference);
  expect(rocCurve(notes.map(({ hasError, m }) => ({ isPositive: hasError, probability: m })))).toEqual(
    expected.curve.map((point) => closeTo(point)),
  );
  const { gaps } = await s.json("breakdown", first.manifest, "--by", "Error Type", "--metric", "sensitivity");
  expect(gaps.map((gap) => [gap.difference, ...gap.ci95, gap.p_value, gap.adjusted_p_value])).toEqual(
    expected.gaps.map((gap) => closeTo(gap)),
  );
});

test("with several labels for a row, every score is scikit-learn's", async () => {
  const [random, labels] = [seededRandom(5), ["fever", "cough", "rash", "chest pain"]];
  const truth = Array.from({ length: 150 }, () => labels.map(() => random() < 0.3));
  const given = truth.map((row) => row.map((has) => has !== random() < 0.2));
  const named = (row: boolean[]) => labels.filter((_, column) => row[column]);
  const s = await study({
    benchmark: { task: "classification", labels, multiple_answers: true, metrics: undefined },
    files: {
      "prompt.txt": "{question}",
      "data.csv": csv([
        ["question", "correct_answer"],
        ...truth.map((row, index) => [`${index}`, JSON.stringify(named(row))]),
      ]),
    },
    behaviour: ({ prompt }) => named(given[Number(prompt)]).join(", ") || "none",
  });
  expectScores((await s.run()).scores, await inPython("multiple", labels, truth, given));
});
