import { expect, test } from "vitest";
import { meanOf } from "../../../base/statistics/moments.ts";
import { juryText } from "../../../cli/commands/jury.ts";
import { ratedStudy, trueScore } from "../../support/rated.ts";

const width = ({ ci95: [low, high] }) => high - low;

test("ratings correct a lenient jury only if they are the start of the draw", async () => {
  const s = await ratedStudy(60);
  await s.report();
  const rows = await s.draw(120);
  const scoresFrom = async (...ratings: string[]) => (await s.examined({ ratings })).corrections.scores;
  const truths = ["fine", "poor"].map((reply) =>
    meanOf(rows.filter((row) => row.reply === reply).map(({ prompt }) => trueScore(prompt, reply))),
  );

  const report = await s.examined({ ratings: [s.rate("first.csv", rows.slice(0, 50))], width: 0.45 });
  const { scores, differences } = report.corrections;
  expect(scores).toMatchObject(Array(2).fill({ rated: 25, replies: 60, raters: 1, refusal: null }));
  for (const [index, { corrected, jury_score }] of scores.entries()) {
    expect(corrected.ci95[0]).toBeLessThan(truths[index]);
    expect(corrected.ci95[1]).toBeGreaterThan(truths[index]);
    expect(jury_score.ci95[0]).toBeGreaterThan(truths[index]);
  }
  expect(differences[0].corrected.value).toBeCloseTo(scores[0].corrected.value - scores[1].corrected.value, 12);
  expect(width(differences[0].corrected), "pairing cancels").toBeLessThan(width(scores[0].corrected));
  expect(juryText(report)).toMatch(/For an interval 0\.45 wide\n.*25 of 60 .* rate about \d+ more/);

  // A second sheet goes on where the first stopped, and the order of the rows in a file doesn't matter.
  const more = await s.draw(70, { ratings: ["first.csv"] });
  expect(more).toEqual(rows.slice(50));
  const whole = await scoresFrom("first.csv", s.rate("more.csv", more.toReversed()));
  expect(whole.map(({ corrected }) => corrected.value)).toEqual(truths.map((truth) => expect.closeTo(truth, 12)));

  const flattering = rows.slice(0, 80).filter(({ prompt, reply }) => trueScore(prompt, reply) > 1);
  const notRandom = { corrected: null, refusal: expect.stringContaining("not a random sample") };
  expect(await scoresFrom(s.rate("picked.csv", flattering))).toMatchObject([notRandom, notRandom]);
  expect(await scoresFrom("more.csv")).toMatchObject([notRandom, notRandom]);
  expect((await scoresFrom(s.rate("few.csv", rows.slice(0, 18))))[0].refusal).toContain(
    "at least 10 replies, and it has 9",
  );

  // One skipped row and one skipped cell are allowed for, whatever they would have held.
  const gaps = s.rate("gaps.csv", rows.slice(0, 50), (score, row) => [row < 2 ? "" : score, row < 4 ? "" : score]);
  for (const [index, { corrected, ...counts }] of (await scoresFrom(gaps)).entries()) {
    expect(counts).toMatchObject({ rated: 24, skipped: 1, partly_rated: 1 });
    expect(width(corrected)).toBeGreaterThan(width(scores[index].corrected) + 0.1);
  }

  // The first release drew replies in the order of their codes.
  const byCode = rows.toSorted((a, b) => (a.item < b.item ? -1 : 1));
  const released = await s.examined({ ratings: [s.rate("released.csv", byCode.slice(0, 60))] });
  expect(released.corrections.differences).toHaveLength(1);
  expect(released.corrections.scores.map(({ skipped }) => skipped)).toEqual([0, 0]);

  const contrary = s.rate("contrary.csv", rows.slice(0, 50), (score) => [score, 6 - score]);
  const { ratings } = await s.examined({ ratings: [contrary] });
  const [accuracy, clarity] = ratings.benchmarks[0].criteria;
  expect(accuracy.correlation.value).toBeGreaterThan(0.7);
  expect(clarity.correlation.value).toBeCloseTo(-accuracy.correlation.value, 12);
  expect(ratings.disagreements[0]).toMatchObject({ rating: 3, item: expect.stringMatching(/^item-/) });
  expect(Math.abs(ratings.disagreements[0].jury - 3)).toBe(2);
  const both = (await s.examined({ ratings: ["first.csv", contrary] })).ratings.benchmarks[0];
  expect(both.criteria.map(({ between_raters }) => Math.sign(between_raters.value))).toEqual([1, -1]);
});

test("after an edit to the prompt, ratings stay with the replies that were rated", async () => {
  // Case 5 gets an empty reply, and the new prompt changes the reply to every fourth case.
  const s = await ratedStudy(24, (number, prompt) =>
    number === 5 ? "" : prompt.includes("Think") && number % 4 === 0 ? "changed" : undefined,
  );
  const { runs } = await s.report();
  const rows = await s.draw(100);
  expect(rows[0].rubric).toContain('Reply: [see the column "reply"]');
  const ratings = [s.rate("first.csv", rows)];
  const before = (await s.examined({ ratings })).corrections.scores;
  const given = rows.filter(({ reply }) => reply === "poor").map(({ prompt }) => trueScore(prompt, "poor"));
  expect(before[1]).toMatchObject({
    rated: 23,
    skipped: 0,
    corrected: { value: expect.closeTo(meanOf([...given, 1]), 12) },
  });

  s.write("prompt.txt", "Think first. {question}");
  await s.report();
  const { scores, earlier } = (await s.examined({ ratings })).corrections;
  expect(earlier.toSorted()).toEqual(runs.map(({ manifest }) => manifest).toSorted());
  expect(scores).toEqual(expect.arrayContaining(before));
  expect(scores.slice(0, 2)).toMatchObject(Array(2).fill({ rated: 17, corrected: null }));
  const changed = await s.draw(100, { ratings });
  expect(changed.map(({ reply }) => reply)).toEqual(Array(12).fill("changed"));
  const after = await s.examined({ ratings: [...ratings, s.rate("second.csv", changed)] });
  expect(after.corrections.scores.slice(0, 2)).toMatchObject(Array(2).fill({ rated: 23, refusal: null }));

  // With both prompts on one sheet, neither's wording shows.
  const ids = [runs[0].manifest, scores[0].manifest];
  await s.examined({ sheet: "variants.csv" }, ids);
  expect(s.read("variants.csv")).toContain("question: Is case 0 urgent?");
  expect(s.read("variants.csv")).not.toMatch(/Think|briefly/);
});
