import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { folder } from "../support/folder.ts";
import { csv, study } from "../support/study.ts";

const COUNT = 80;
const isUrgent = (row: number) => row % 2 === 0;
const rowOf = (prompt: string) => Number(/case (\d+)/.exec(prompt)?.[1]);
const DATA = csv([
  ["question", "correct_answer", "sex", "site"],
  ...Array.from({ length: COUNT }, (_, row) => [
    `Is case ${row} urgent?`,
    isUrgent(row) ? "yes" : "no",
    row < 40 ? "F" : "M",
    row % 4 < 2 ? "north" : "south",
  ]),
]);
const BINARY = { task: "classification", labels: ["yes", "no"], metrics: undefined };

/** local/other is always right. local/m misses the urgent cases from 50 on, and gives no answer to case 1. */
const triage = (benchmark = {}) =>
  study({
    files: { "data.csv": DATA },
    benchmark: { ...BINARY, ...benchmark },
    behaviour: ({ model, prompt }) => {
      const row = rowOf(prompt);
      if (model === "m" && row === 1) return "It depends.";
      return isUrgent(row) && (model === "other" || row < 50) ? "yes\nProbability: 0.9" : "no\nProbability: 0.2";
    },
  });
const BOTH = { entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] };

test("a positive label brings the measures, which can be compared, broken down, drawn and verified without text", async () => {
  const s = await triage({ positive_label: "Yes" });
  const [result, other] = (await s.report(BOTH)).runs;
  expect(result.scores).toMatchObject({
    sensitivity: { mean: 25 / 40, n: 40, missing: 0, not_applicable: 40 },
    specificity: { mean: 39 / 40 },
    ppv: { mean: 25 / 26, n: 26 },
    npv: { mean: 39 / 54 },
    "ppv.no": { mean: 39 / 54 },
    auroc: { mean: (25 * 39 + (15 * 39) / 2) / 1600, n: COUNT },
  });

  const compared = (metric: string) => s.json("compare", result.manifest, other.manifest, "--metric", metric);
  expect(await compared("sensitivity")).toMatchObject({ test: "mcnemar", n: 40, difference: -15 / 40 });
  expect(await compared("auroc")).toMatchObject({ test: "bootstrap", distinguishable: true });
  expect(await compared("ppv")).toMatchObject({ first: { mean: 25 / 26 }, distinguishable: false });

  const { groups, gaps } = await s.json("breakdown", result.manifest, "--by", "sex", "--by", "sex,site");
  expect(groups.map(({ value }) => value)).toEqual(["F", "M", "F, north", "F, south", "M, north", "M, south"]);
  expect(gaps.find(({ field, metric }) => field === "sex" && metric === "sensitivity")).toMatchObject({
    higher: "F",
    difference: 0.75,
    test: "fisher",
    distinguishable: true,
  });

  expect((await s.titer(["bundle", "-o", "bundle"])).code).toBe(0);
  expect(s.read("bundle/data/figures/roc.svg")).toContain("AUROC");
  expect((await folder().titer(["verify", s.path("bundle")])).code).toBe(0);
  expect((await s.titer(["verify", result.manifest])).code).toBe(0);
});

test("F1 is compared and broken down from the replies where no value keeps the labels", async () => {
  const s = await triage();
  const [result, other] = (await s.report(BOTH)).runs;
  expect(Object.keys(result.scores)).not.toContain("sensitivity.yes");
  const { first, distinguishable } = await s.json("compare", result.manifest, other.manifest, "--metric", "macro_f1");
  expect([first.mean, distinguishable]).toEqual([result.scores.macro_f1.mean, true]);
  const { groups } = await s.json("breakdown", result.manifest, "--by", "sex", "--metric", "sensitivity.yes");
  expect(groups.map(({ scores }) => scores["sensitivity.yes"].mean)).toEqual([1, 0.25]);
});

test("gates on clinical measures work in a checkout with no store", async () => {
  const s = await triage({ positive_label: "yes" });
  await s.run();
  await s.titer(["tag", "v1"]);
  const gates = ["sensitivity", "npv", "macro_f1", "brier"].map((metric) => ({
    run: "cases",
    metric,
    against: "v1",
    margin: 0.02,
  }));
  s.write("titer.yaml", stringify({ ...parse(s.read("titer.yaml")), gates }));
  expect((await s.json("gate")).gates.map(({ reason }) => reason)).toEqual(
    gates.map(() => "It is unchanged since v1."),
  );

  s.server.behaviour = () => "no\nProbability: 0";
  s.write("prompt.txt", "{question}");
  await s.run();
  const checkout = folder();
  cpSync(s.root, checkout.root, { recursive: true, filter: (path) => !path.endsWith(".titer") });
  expect((await checkout.json("gate")).gates.map(({ reason }) => reason)).toEqual(
    gates.map(() => expect.stringContaining("It is worse than v1")),
  );
});

test.each([
  [{ positive_label: "yess" }, 'Did you mean "yes"?'],
  [{ metrics: [{ name: "auroc" }] }, 'Set "positive_label"'],
  [{ metrics: [{ name: "ppv.maybe" }] }, '"maybe" is not one of the labels'],
  [{ multiple_answers: true, metrics: [{ name: "accuracy" }] }, "Use set_match"],
])("%j is refused before any call", async (benchmark, words) => {
  const s = await triage(benchmark);
  await expect(s.run()).rejects.toThrow(words);
  expect(s.server.calls).toHaveLength(0);
});

test.each([
  [{ task: "classification", answer: "labels" }, ["cough, fever", "rash", "none", "maybe"]],
  [{ task: "multiple_choice", answer: "letters", answer_as: "letter" }, ["B and A", "C", "none", "maybe"]],
])("several right answers, with %j", async (keys, replies) => {
  const rows = [
    ["question", "labels", "letters"],
    ["case 0", "fever; cough", "A,B"],
    ["case 1", '["rash", "fever"]', '["C", "A"]'],
    ["case 2", "[]", "none"],
    ["case 3", "cough", "B"],
  ];
  const s = await study({
    files: { "data.csv": csv(rows) },
    benchmark: { ...keys, labels: ["fever", "cough", "rash"], multiple_answers: true, metrics: undefined },
    behaviour: ({ prompt }) => replies[rowOf(prompt)],
  });
  const { scores, answers, manifest } = await s.run();
  expect(answers).toMatchObject({ metric: "set_match", right: 2, wrong: 1, unparsed: 1 });
  expect(scores.set_f1.mean).toBeCloseTo((1 + 2 / 3 + 1) / 4, 12);
  expect(scores["sensitivity.fever"]?.mean).toBe(keys.task === "classification" ? 0.5 : undefined);
  expect((await s.titer(["verify", manifest])).code).toBe(0);
});

test("a plug-in's null is not applicable: it is not missing, and the trials that have a value still count", async () => {
  const s = await study({
    rows: 12,
    benchmark: { metrics: [{ name: "plugin.safe" }], temperature: 1 },
    behaviour: ({ prompt, repeat }) => (rowOf(prompt) < 4 || (rowOf(prompt) === 4 && repeat === 0) ? "skip" : "yes"),
    files: {
      "own.mjs":
        'export const metrics = { safe: { score: ({ reply, correct }) => (reply === "skip" ? null : Number(reply === correct)) } };',
    },
  });
  s.write("titer.yaml", stringify({ ...parse(s.read("titer.yaml")), plugins: ["own.mjs"] }));
  const [result, other] = (await s.report({ ...BOTH, trials: 2 })).runs;
  expect(result).toMatchObject({
    status: "complete",
    caveats: [],
    scores: { "plugin.safe": { mean: 0.5, n: 8, missing: 0, not_applicable: 4 } },
  });
  expect(await s.json("compare", result.manifest, other.manifest)).toMatchObject({ n: 8, difference: 0 });
  expect((await s.titer(["explain", result.manifest, "--instance", "id0"])).stdout).toContain(
    "Not applicable: plugin.safe",
  );
  expect((await s.titer(["report", "-o", "page"])).code).toBe(0);
  expect(s.read("page/index.html")).toContain('"n":8,"missing":0,"not_applicable":4');
  expect((await s.titer(["bundle", "-o", "bundle"])).code).toBe(0);
  expect((await folder().titer(["verify", s.path("bundle")])).code).toBe(0);
});
