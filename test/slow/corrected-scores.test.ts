import { expect, test } from "vitest";
import { Z_95 } from "../../base/statistics/distributions.ts";
import { meanOf, sumOfSquares } from "../../base/statistics/moments.ts";
import {
  differenceOf,
  intervalOf,
  labelsToReach,
  predictionPoweredMean,
} from "../../base/statistics/prediction-powered.ts";
import { seededRandom } from "../../base/statistics/random.ts";
import { prettyJson } from "../../base/versioned.ts";
import { digestOf } from "../../cache/digest.ts";
import { folder } from "../support/folder.ts";
import { ratedStudy } from "../support/rated.ts";
import { cases, csv } from "../support/study.ts";

const SCALE = [1, 5] as const;
const STUDIES = 1000;

/** Where each instance falls among the clusters. The first instances are then a sample with some clusters in common. */
const PLACES = Array.from({ length: 200 }, seededRandom(3));

/** Two models on the same cases. The jury is too kind to both, and kinder to the second, which is the worse one. */
const simulate = (random, instances: number, clusterSize: number, noise: number) => {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const mark = (value: number) => Math.min(5, Math.max(1, Math.round(value)));
  const ease = Array.from({ length: instances / clusterSize }, normal);
  return [
    [4.1, 0.3],
    [3.8, 0.8],
  ].map(([level, bias]) =>
    Array.from({ length: instances }, (_, index) => {
      const cluster = clusterSize > 1 ? Math.floor(PLACES[index] * ease.length) : index;
      const quality = level + 0.7 * ease[cluster] + 0.5 * normal();
      const prediction = meanOf([0, 1, 2].map(() => mark(quality + bias + noise * normal())));
      return { id: `${index}`, cluster, prediction, truth: mark(quality + 0.3 * normal()) };
    }),
  );
};

const estimateFrom = (items, isRated: (index: number) => boolean) =>
  predictionPoweredMean(
    items.map(({ id, cluster, prediction, truth }, index) => ({
      id,
      cluster,
      prediction,
      label: isRated(index) ? { value: truth } : undefined,
    })),
    SCALE,
  );

const TRUTHS = simulate(seededRandom(0), 50_000, 1, 0).map((items) => meanOf(items.map(({ truth }) => truth)));

test.each([
  ["10 ratings", 10, 1, 0.5, 0],
  ["30 ratings", 30, 1, 0.5, 0],
  ["100 ratings", 100, 1, 0.5, 0],
  ["30 ratings and a poor jury", 30, 1, 4, 0],
  ["60 ratings and clusters of five", 60, 5, 0.5, 0],
  ["30 ratings of different instances", 30, 1, 0.5, 30],
])("with %s, the corrected interval covers the raters' mean", (_, rated, clusterSize, noise, offset) => {
  const random = seededRandom(1);
  const covers = ([low, high], truth: number) => Number(low <= truth && truth <= high);
  const studies = Array.from({ length: STUDIES }, () => {
    const [one, other] = simulate(random, 200, clusterSize, noise);
    const first = estimateFrom(one, (index) => index < rated);
    const second = estimateFrom(other, (index) => index >= offset && index < offset + rated);
    const judged = other.map(({ prediction }) => prediction);
    const half = (Z_95 * Math.sqrt(sumOfSquares(judged))) / judged.length;
    return [
      covers(intervalOf(second), TRUTHS[1]),
      covers(intervalOf(differenceOf(first, second)), TRUTHS[0] - TRUTHS[1]),
      covers([meanOf(judged) - half, meanOf(judged) + half], TRUTHS[1]),
    ];
  });
  const [score, difference, jury] = [0, 1, 2].map((kind) => meanOf(studies.map((each) => each[kind])));
  for (const coverage of [score, difference]) {
    expect(coverage).toBeGreaterThan(0.925);
    expect(coverage).toBeLessThan(0.985);
  }
  expect(jury).toBeLessThan(0.4);
});

test("the number of further ratings gives about the width that was asked for", () => {
  const random = seededRandom(2);
  const widths = Array.from({ length: 60 }, () => {
    const [items] = simulate(random, 1000, 1, 0.5);
    const more = labelsToReach(
      estimateFrom(items, (index) => index < 60),
      0.2,
    );
    const [low, high] = intervalOf(estimateFrom(items, (index) => index < 60 + more));
    return high - low;
  });
  expect(meanOf(widths)).toBeCloseTo(0.2, 1.5);
  const [items] = simulate(random, 100, 1, 0.5);
  expect(
    labelsToReach(
      estimateFrom(items, (index) => index < 30),
      0.05,
    ),
  ).toBeNull();
  const unanimous = estimateFrom(
    items.map((item) => ({ ...item, truth: 5 })),
    (index) => index < 20,
  );
  expect(intervalOf(unanimous), "equal ratings claim no certainty").toEqual([expect.closeTo(5 - 4 * 0.1684, 3), 5]);
});

test("declared ratings reach the exports and a bundle without text, and survive a tag and an import", async () => {
  const s = await ratedStudy(40);
  const { runs } = await s.report();
  const rows = await s.draw(50);
  s.write("titer.yaml", `${s.read("titer.yaml")}ratings: [${s.rate("initials.csv", rows)}]\n`);
  const { scores, differences } = (await s.examined()).corrections;
  const expectExported = async (dir, ...flags: string[]) => {
    expect(await dir.json("export", "-o", "out", ...flags)).toMatchObject({ code: 0 });
    const numbers = JSON.parse(dir.read("out/numbers.json"));
    expect(numbers.runs[runs[0].name].corrected_jury_score).toMatchObject({ ci95: scores[0].corrected.ci95, n: 25 });
    expect(numbers.differences[runs[1].name][runs[0].name].corrected_jury_score.difference).toBe(
      -differences[0].corrected.value,
    );
  };
  await expectExported(s);
  expect(s.read("out/corrected.csv")).toContain(`${scores[1].corrected.value}`);
  expect(s.read("out/leaderboard.md")).toContain(scores[1].corrected.value.toFixed(3));
  expect(s.read("out/methods.md")).toContain("one rater rated 25 of 40 replies");

  await s.json("bundle", "-o", "open");
  const copy = folder();
  expect(await copy.json("import", s.path("open"))).toMatchObject({ code: 0 });
  await expectExported(copy);

  await s.json("tag", "v1");
  s.setBenchmark({ access: "private" });
  expect(await s.json("bundle", "-o", "closed")).toMatchObject({ code: 0 });
  for (const file of [...s.filesUnder("closed"), ...s.filesUnder("results")])
    expect(s.read(file), file).not.toMatch(/initials|Is case \d/);
  const verified = await folder().json("verify", s.path("closed"));
  expect(verified).toMatchObject({ code: 0, failed: [] });

  // A leaderboard whose ratings were edited no longer gives its own output.
  const edited = JSON.parse(s.read("closed/data/leaderboard.json"));
  edited.ratings.results[0].ratings[0].scores = [5, 5];
  const text = prettyJson(edited);
  s.write(`results/default/leaderboards/${digestOf(text).slice(7)}.json`, text);
  expect((await s.json("verify", digestOf(text))).failed).toEqual([
    "The leaderboard is not the one that its results give.",
  ]);

  s.edit("titer.yaml", "ratings: [initials.csv]\n", "");
  expect(JSON.stringify((await s.json("diff", "v1")).settings)).toContain("files of ratings");
  await expectExported(s, "--tag", "v1");
  await s.json("export", "-o", "out");
  expect(s.filesUnder("out")).not.toContain("out/corrected.csv");
});

test("ratings of a pilot count for the full run, without spoiling its draw", async () => {
  const s = await ratedStudy(80);
  const entries = ["bench.yaml:model=local/m"];
  s.write("data.csv", csv(cases(20)));
  await s.report({ entries });
  const pilot = s.rate("pilot.csv", await s.draw(20));
  s.write("data.csv", csv(cases(80)));
  await s.report({ entries });
  expect((await s.examined({ ratings: [pilot] })).corrections.scores[0]).toMatchObject({
    replies: 80,
    corrected: null,
  });
  const more = s.rate("more.csv", await s.draw(20, { ratings: [pilot] }));
  const [full] = (await s.examined({ ratings: [pilot, more] })).corrections.scores;
  expect(full).toMatchObject({ replies: 80, refusal: null });
  expect(full.rated).toBeGreaterThan(20);
  expect(full.rated).toBeLessThan(40);
});
