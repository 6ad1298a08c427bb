import { parse } from "csv-parse/sync";
import * as Arr from "effect/Array";
import { expect, test } from "vitest";
import { seededRandom } from "../../../base/statistics/random.ts";
import { juryText } from "../../../cli/commands/jury.ts";
import { jury as examine } from "../../../jobs/results/jury.ts";
import { judgeAgreement } from "../../../report/leaderboard/jury/health.ts";
import { folder } from "../../support/folder.ts";
import { blobPath } from "../../support/forgery.ts";
import { jobIn } from "../../support/jobs.ts";
import { verdict } from "../../support/stand-in.ts";
import { csv, jury, study } from "../../support/study.ts";

const numberIn = (prompt: string) => Number(/case (\d+)/.exec(prompt)[1]);
const quality = (prompt: string) => 1 + (numberIn(prompt) % 4);

/** Judge b is a point kinder than a, and has no verdict on case 0. Case 7 gets an empty reply. */
const behaviour = ({ model, prompt }) => {
  if (model === "judge-b") return numberIn(prompt) === 0 ? "No idea." : verdict(quality(prompt) + 1);
  if (prompt.includes("<rubric_criteria>")) return verdict(quality(prompt));
  return numberIn(prompt) === 7
    ? ""
    : `=1+1; "à jeun",\n${numberIn(prompt) === 1 ? "long ".repeat(7000) : model.length}`;
};

const judged = (benchmark = {}) =>
  study({
    rows: 8,
    behaviour,
    benchmark: { access: "public", metrics: [jury(["a", "b"], { quorum: 1 })], ...benchmark },
  });

const examined = (dir, flags = {}, ids: string[] = []) => jobIn(dir, (project) => examine(project, ids, flags));

test("each judge has a mean and a failure rate, and one that judges itself is flagged under any name", async () => {
  const s = await judged();
  const result = await s.run();
  const report = await examined(s);
  expect(report.results).toMatchObject([
    {
      manifest: result.manifest,
      judges: [
        { name: "local/judge-a", mean: 16 / 7, valid: 7, failure_rate: 0, judges_itself: false },
        { name: "local/judge-b", mean: 21 / 6, valid: 6, failure_rate: 1 / 7, judges_itself: false },
      ],
      agreement: { value: 1 },
    },
  ]);
  expect(juryText(report)).toMatch(/local\/judge-b +3\.500 +6 +14\.3% +r = 1\.00\n/);

  s.edit("titer.yaml", "model: other", "model: judge-a");
  for (const model of ["other", "judge-a"]) {
    const own = await s.run({ entries: [`bench.yaml:model=local/${model}`] });
    expect(juryText(await examined(s, {}, [own.manifest]))).toMatch(
      /judge-a.*JUDGES ITSELF\n.*judge-b.*% +r = [\d.]+\n/,
    );
  }

  for (const { stage, output } of s.manifest(result).nodes) if (stage === "annotate") s.remove(blobPath(output.digest));
  const withheld = await examined(s, {}, [result.manifest]);
  expect(withheld.results[0]).toMatchObject({ agreement: null, judges: [{ mean: null }, { failure_rate: 1 / 7 }] });
  expect(juryText(withheld)).toContain("need the verdicts");
});

test("a sheet is blind and safe, and reads back from a spreadsheet after the jury has changed", async () => {
  const s = await judged();
  await s.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  expect(await s.json("jury", "--sheet", "all.csv")).toMatchObject({ code: 0, sheet: { items: 14 } });
  expect(s.read("all.csv")).not.toMatch(/local\/|id\d/);
  const rows = parse(s.read("all.csv"), { bom: true, columns: true });
  const codes = rows.map(({ item }) => item);
  for (const [one, other] of Arr.chunksOf(rows, 2)) {
    expect(one.prompt, "both models on each instance").toBe(other.prompt);
    expect(one.item < other.item, "in the order of the hashes, whichever model replied").toBe(true);
  }
  expect(rows[0].reply).toMatch(/^'=1\+1; "à jeun",\n/);
  expect(Math.max(...rows.flatMap(Object.values).map(({ length }) => length))).toBeLessThan(32_767);
  const long = rows.find(({ prompt }) => numberIn(prompt) === 1);
  expect(long.reply + long["reply, part 2"] + long["reply, part 3"]).toContain("long ".repeat(6999));

  await expect(examined(s, { sheet: "all.csv" })).rejects.toThrow("may hold ratings");
  await examined(s, { sheet: "few.csv", items: 3 });
  expect(s.read("few.csv").match(/item-\w+/g)).toEqual(codes.slice(0, 3));
  await expect(examined(s, { ratings: ["all.csv"] })).rejects.toThrow("no row has both a rating");

  s.setBenchmark({ metrics: [jury(["a"])] });
  await s.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  const save = (name: string, marksOf: (row, index: number) => unknown[]) => {
    const lines = rows.map((row, index) => [row.item, '"é;\n"', ...marksOf(row, index)].join(";")).reverse();
    s.write(name, Buffer.from(["item;reply;accuracy (1 to 5);clarity (1 to 5)", ...lines].join("\r\n"), "latin1"));
  };
  save("one.csv", ({ prompt }) => [`${quality(prompt)},5`, `${quality(prompt)},5`]);
  save("two.csv", ({ prompt }, index) => [index > 1 ? quality(prompt) : "", index > 0 ? quality(prompt) + 1 : ""]);
  const { ratings, warnings } = await examined(s, { ratings: ["one.csv", "two.csv"] });
  expect(ratings.overall).toMatchObject({ items: 14, ratings: 27, raters: 2, icc: { value: expect.closeTo(1, 2) } });
  // The second rater's lone mark for clarity lifts one of the 14 replies by an eighth.
  expect(ratings.overall.raters_mean - ratings.overall.jury_mean).toBeCloseTo(0.5 + 1 / 8 / 14, 12);
  expect(warnings).toEqual([
    ...["one", "two"].map((name) => `${name}.csv: read as Windows-1252; cells separated by semicolons.`),
    "Left out, with no rating: 1 row.",
  ]);

  const faults = [
    [`item,accuracy,clarity\n${rows[0].item},6,1`, /bad\.csv:2: the cell under "accuracy" is outside the scale/],
    [`item,rating\n${rows[0].item},good`, /bad\.csv:2: .* is not a number/],
    [`item,accuracy\n${rows[0].item},1`, /no column for "clarity \(1 to 5\)"/],
    ["item,rating\nitem-0,1", /bad\.csv:2: none of these results/],
    ["instance,rating\nid1,1", /this row fits .*local\/m and .*local\/other/],
    ["case,rating\n1,1", /no column "item" or "instance"/],
  ] as const;
  for (const [content, message] of faults) {
    s.write("bad.csv", content);
    await expect(examined(s, { ratings: ["bad.csv"] })).rejects.toThrow(message);
  }
  s.write("own.csv", "instance_id,model_key,rating\nid1,local_m,1\n2,local/other,3\n");
  expect((await examined(s, { ratings: ["own.csv"] })).ratings.overall).toMatchObject({ jury_mean: 2.5, icc: null });
});

test("text goes on a sheet only if it is public today, or with --include-text", async () => {
  const s = await judged();
  const { manifest } = await s.run();
  s.setBenchmark({ access: "private" });
  for (const ids of [[], [manifest]])
    await expect(examined(s, { sheet: "sheet.csv" }, ids)).rejects.toThrow("--include-text");
  expect(s.filesUnder(".")).not.toContain("sheet.csv");
  const { warnings } = await examined(s, { sheet: "sheet.csv", includeText: true });
  expect(warnings).toEqual([expect.stringContaining("its text is in sheet.csv")]);
  expect(s.read("sheet.csv")).toContain("Is case 0 urgent?");
});

test("a ratings file that has the jury's scores needs no result", async () => {
  const rows = [
    ["username", "dataset_name", "instance_id", "clarity", "llm_clarity"],
    ...["1,1", "3,2", "2,3", "4,4"].map((marks, index) => ["r1", "notes", `id${index}`, ...marks.split(",")]),
    ["r2", "letters", "id0", "5", "1"],
  ];
  const dir = folder({ "ratings.csv": csv(rows), "clash.csv": csv([...rows, ["r2", "notes", "id0", "1", "2"]]) });
  const report = await examined(dir, { ratings: ["ratings.csv"], benchmark: ["notes"] });
  // Their correlation is 0.8.
  expect(report.ratings.overall).toMatchObject({ items: 4, raters: 1, icc: { value: expect.closeTo(1.6 / 1.8, 12) } });
  expect(juryText(await examined(dir, { ratings: ["ratings.csv"] }))).toMatch(/letters +1 .* none\n.*\n +All +5 +2 /);
  await expect(examined(dir, { ratings: ["ratings.csv"], benchmark: ["note"] })).rejects.toThrow('mean "notes"?');
  await expect(examined(dir, { ratings: ["clash.csv"] })).rejects.toThrow("clash.csv:7: an earlier row");
  await expect(examined(dir, { ratings: ["absent.csv"] })).rejects.toThrow("absent.csv: it can't be read");
  await expect(examined(dir)).rejects.toThrow("no result with a jury");
});

test.each([
  ["at random", (random) => 1 + Math.floor(5 * random())],
  ["alike", () => 3],
])("a judge that scores all replies %s is the outlier, and a kind one is not", (_, careless) => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 40 }, (_, index) => [(index % 4) + 2, (index % 4) + random(), careless(random)]);
  const judges = [0, 1, 2].map((judge) => judgeAgreement(rows, judge));
  expect(judges.map(({ is_outlier }) => is_outlier)).toEqual([undefined, undefined, true]);
  expect(judges.map(({ agreement }) => agreement.value > 0.4)).toEqual([true, true, false]);
  const pair = rows.map((row) => row.slice(1));
  expect([0, 1].map((judge) => judgeAgreement(pair, judge).is_outlier)).toEqual([undefined, undefined]);
});
