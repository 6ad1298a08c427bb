import { expect, test } from "vitest";
import { csv, jury, study } from "../support/study.ts";

const DRUGS = "generic,brand\nwarfarin,\"[['coumadin', 'jantoven']]\"\nvalproic acid,Depakene\nacid,base\n";
const DATA = csv([
  ["question", "a", "b", "c", "answer", "ward"],
  ["Warfarin is a?", "thinner", "statin", "salt", "A", "x"],
  ["Which thins blood?", "WARFARIN", "salt", "water", "A", "x"],
  ["Is valproic acid a salt, or prewarfarin?", "yes", "no", "maybe", "B", "y"],
  ["Which is wet?", "sand", "water", "None of the above", "B", "y"],
]);
const CHOICE = {
  task: "multiple_choice",
  prompt_file: undefined,
  input: "question",
  options: ["a", "b", "c"],
  answer: "answer",
};
const SWAP = { name: "swap", table: "drugs.csv" };

/** It knows the answers by their words, apart from those about a brand. */
const knowing = ({ prompt }: { prompt: string }) =>
  /Coumadin/.test(prompt)
    ? "C"
    : (/^(\w)\. (thinner|WARFARIN|COUMADIN|no|water(?=\n.*above))$/m.exec(prompt)?.[1] ?? "A");

const quiz = (behaviour = knowing, more = {}) =>
  study({ behaviour, files: { "data.csv": DATA, "drugs.csv": DRUGS }, benchmark: { ...CHOICE, ...more } });

test("a swap pays for the changed prompts alone, leaves the main score as it was, and is verified", async () => {
  const s = await quiz(knowing, { group_by: "ward" });
  const before = await s.run();
  s.server.take();
  s.setBenchmark({ perturbations: [SWAP] });
  expect((await s.status()).estimate).toMatchObject([{ calls: 3 }]);

  const result = await s.run();
  const asked = s.server.take().map(({ prompt }) => prompt);
  expect(asked).toHaveLength(3);
  for (const text of ["Coumadin is a?", "A. COUMADIN", "Is depakene a salt, or prewarfarin?"])
    expect(asked.join()).toContain(text);
  expect(result.instances).toBe(4);
  expect(result.scores).toMatchObject({
    exact_match: before.scores.exact_match,
    "exact_match.worst_case": { mean: 3 / 4, n: 4 },
    "exact_match.under.swap": { mean: 2 / 3, n: 3, not_applicable: 1 },
    "exact_match.change.swap": { mean: -1 / 3, n: 3 },
    flip_rate: { mean: 1 / 3, n: 3 },
  });
  expect(result.groups.map(({ scores }) => [scores.exact_match.n, scores.flip_rate.mean])).toEqual([
    [2, 0.5],
    [2, 0],
  ]);
  expect(await s.json("compare", before.manifest, result.manifest)).toMatchObject({ n: 4, difference: 0 });
  expect(await s.json("verify", result.manifest)).toMatchObject({ status: "verified" });

  s.edit("drugs.csv", "Depakene", "Depakote");
  expect((await s.status()).reasons.join()).toContain("drugs.csv");
  expect((await s.run()).calls.made).toBe(1);

  s.setBenchmark({ perturbations: [SWAP, { name: "lowercase" }] });
  const { manifest } = await s.run();
  const compared = (metric) => s.titer(["compare", result.manifest, manifest, "--metric", metric]);
  expect(await compared("flip_rate.swap")).toMatchObject({ code: 0 });
  for (const metric of ["flip_rate", "exact_match.worst_case"])
    expect(await compared(metric)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("swap in the first result, and lowercase, swap in the second"),
    });
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("a swap matches an accent written as %s in the table and as %s in the data", async (inTable, inData) => {
  const s = await study({
    benchmark: { perturbations: [SWAP] },
    files: {
      "drugs.csv": "from,to\nparacétamol,doliprane\ncafe,bar\n".normalize(inTable),
      "data.csv": "question,correct_answer\nParacétamol au café?,yes\n".normalize(inData),
    },
  });
  await s.run();
  expect(
    s.server
      .take()
      .map(({ prompt }) => prompt.normalize())
      .join(),
  ).toContain("Doliprane au café?");
});

test("rotated options flip a model that follows the letter, and not one that follows the words", async () => {
  const perturbations = [{ name: "option_order" }];
  const byWords = await (await quiz(knowing, { perturbations })).run();
  expect(byWords.scores).toMatchObject({ flip_rate: { mean: 0, n: 3 }, "exact_match.worst_case": { mean: 1 } });
  expect(byWords.scores["exact_match.change.option_order"].ci95[1]).toBeGreaterThan(0);
  const byLetter = await (await quiz(() => "A", { perturbations })).run();
  expect(byLetter.scores).toMatchObject({ flip_rate: { mean: 1 }, "exact_match.worst_case": { mean: 0 } });
});

test("a jury scores the perturbed replies, and a failed call leaves only the perturbed scores missing", async () => {
  let isDown = true;
  const verdict = (score: number) =>
    JSON.stringify({ accuracy: { score, explanation: "" }, clarity: { score, explanation: "" } });
  const s = await study({
    rows: 2,
    benchmark: { metrics: [jury(["a"])], perturbations: [{ name: "lowercase" }] },
    behaviour: ({ model, prompt }) => {
      if (model !== "m") return verdict(prompt.includes("Reply: unsure") ? 2 : 5);
      if (prompt.includes("is case 1")) return isDown ? { status: 400 } : "unsure";
      return "fine";
    },
  });
  const first = await s.run();
  expect(first).toMatchObject({
    status: "incomplete",
    scores: { jury_score: { missing: 0 }, flip_rate: { missing: 1 } },
  });
  isDown = false;
  const second = await s.run();
  expect(second.scores).toMatchObject({
    jury_score: { mean: 5 },
    "jury_score.worst_case": { mean: 3.5 },
    flip_rate: { mean: 0.5 },
  });
  expect(await s.json("verify", second.manifest)).toMatchObject({ status: "verified" });
});

test("an application sees the perturbed cells, a swap of sex warns, and a column is refused", async () => {
  const s = await study({
    files: {
      "data.csv": "question,correct_answer\nA man and a Woman,no\n",
      "sex.csv": "from,to\nman,woman\nwoman,man\n",
      "app.mjs": 'export default ({ fields }) => (fields.question === "A woman and a Man" ? "yes" : "no");',
      "titer.yaml":
        "models:\n  my/app: { api: function, module: app.mjs, sees: [question] }\n  my/cells: { api: column, column: question }\n",
    },
    benchmark: { perturbations: [{ name: "swap", table: "sex.csv" }] },
  });
  const result = await s.run({ entries: ["bench.yaml:model=my/app"] });
  expect(result.scores.flip_rate.mean).toBe(1);
  expect(result.caveats.join()).toContain("can change the right answer");
  await expect(s.run({ entries: ["bench.yaml:model=my/cells"] })).rejects.toThrow("no answer could ever flip");
});

test.each([
  [{ perturbations: [{ name: "swap" }] }, 'swap needs "table"'],
  [{ perturbations: [{ name: "lowercase", prob: 0.5 }] }, 'lowercase doesn\'t take "prob"'],
  [{ perturbations: [{ name: "lowercase" }, { name: "lowercase" }] }, "two perturbations are called lowercase"],
  [{ perturbations: [{ name: "option_order" }] }, "needs a question with options"],
  [{ perturbations: [{ name: "lowercase", fields: "qestion" }] }, 'Did you mean "question"'],
  [{ perturbations: [{ name: "swap", table: "prompt.txt" }] }, "prompt.txt"],
  [{ perturbations: [{ name: "lowercase" }], dialogue: { script: ["Are you sure?"] } }, 'don\'t go with "dialogue"'],
])("%j is refused before any call", async (benchmark, message) => {
  const s = await study({ benchmark });
  await expect(s.run()).rejects.toThrow(message);
  expect(s.server.take()).toEqual([]);
});

test("data_augmentation names a run, and shards make its calls", async () => {
  const s = await study();
  const entries = ["bench.yaml:data_augmentation=space,model=local/m"];
  for (const shard of ["1/2", "2/2"]) expect((await s.titer(["run", ...entries, "--shard", shard])).code).toBe(0);
  const result = await s.run({ entries });
  expect(result).toMatchObject({ name: "cases:data_augmentation=space,model=local/m", calls: { made: 0, reused: 12 } });
  await expect(s.run({ entries: ["bench.yaml:data_augmentation=fairness,model=local/m"] })).rejects.toThrow(
    "outside HELM's package",
  );
});

test("repeated trials give the worst of k and the share of instances whose trials disagree", async () => {
  let asked = 0;
  const s = await study({
    rows: 4,
    behaviour: ({ prompt }) => (prompt.includes("case 0") && asked++ === 0 ? "no" : "yes"),
  });
  const result = await s.run({ trials: 3 });
  expect(result.scores).toMatchObject({
    "exact_match.worst_of_k": { mean: 1 / 4, n: 4 },
    trial_disagreement: { mean: 1 / 4, n: 4 },
  });
  expect(await s.json("verify", result.manifest)).toMatchObject({ status: "verified" });
  expect((await s.run()).scores).not.toHaveProperty("trial_disagreement");
});
