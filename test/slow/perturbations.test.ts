// Perturbations together with applications, clinical measures, extraction, bundles and the commands that read a result.
import { expect, test } from "vitest";
import { periodOf } from "../../manifests/call-dates.ts";
import { folder } from "../support/folder.ts";
import { csv, study } from "../support/study.ts";

const DRUGS = 'generic,brand\nwarfarin,"coumadin ""ER"""\n';
const SWAP = { name: "swap", table: "drugs.csv" };
const TASK = { prompt_file: undefined, input: "note", answer: "answer", metrics: undefined };
const OPTIONS = "note,a,b,answer,reworded\nWhich?,salt,water,B,What?\n";
const CHOICE = { ...TASK, task: "multiple_choice", options: ["a", "b"] };

/** A suite whose first run is sound, so that an error that came late would follow its calls. */
const withApplication = async (benchmark: Record<string, unknown>, entry: string) => {
  const s = await study({ benchmark, files: { "data.csv": OPTIONS, "app.mjs": 'export default () => "B";' } });
  s.edit("titer.yaml", "models:\n", `models:\n  my/app: ${entry}\n`);
  return { s, run: () => s.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=my/app"] }) };
};

test.each([
  [{ perturbations: [{ name: "option_order" }] }, "the wrong letters would be scored"],
  [{ shuffle: true }, "the wrong letters would be scored"],
  [{ perturbations: [{ name: "lowercase", fields: "reworded" }] }, "is never given"],
  [{ perturbations: [{ name: "replace", with: { reworded: "note" } }] }, "is never given"],
  [{ perturbations: [{ name: "replace", with: { note: "answer" } }] }, "holds the answer or the options"],
  [{ perturbations: [{ name: "replace", with: { note: "reworded", a: "b" } }] }, "holds the answer or the options"],
  [{ input: undefined, prompt: "{note} {answer}" }, "is an application"],
])("%j would give a misleading score, and is refused before any call", async (more, message) => {
  const { s, run } = await withApplication({ ...CHOICE, ...more }, "{ api: function, module: app.mjs, sees: [a, b] }");
  await expect(run()).rejects.toThrow(message);
  expect(s.server.take()).toEqual([]);
});

test.each([
  [{ shuffle: true }, "{ api: column, column: reworded }", "is read in the shuffled order"],
  [
    { perturbations: [{ name: "lowercase" }] },
    "{ api: function, module: app.mjs, sees: [reworded] }",
    "can flip only if it reads the prompt",
  ],
])("%j warns for %s", async (more, entry, message) => {
  const { run } = await withApplication({ ...CHOICE, ...more }, entry);
  expect((await run()).warnings.join()).toContain(message);
});

test("a swap changes the texts of an extraction, and passes over a row whose keys it would change", async () => {
  const s = await study({
    benchmark: { ...TASK, task: "extraction", perturbations: [SWAP] },
    files: {
      "drugs.csv": DRUGS,
      "data.csv": csv([
        ["note", "answer"],
        ["Takes warfarin", '{"drug": "oral\\nwarfarin"}'],
        ["Stopped warfarin", '{"warfarin": false}'],
      ]),
    },
    behaviour: ({ prompt }) =>
      JSON.stringify(/Stopped/.test(prompt) ? { warfarin: false } : { drug: `oral ${/Takes (.*)/.exec(prompt)[1]}` }),
  });
  expect((await s.run()).scores).toMatchObject({
    "field_match.under.swap": { mean: 1, n: 1 },
    "field_match.worst_case": { mean: 1, n: 2 },
  });
});

test("the right answer in a swap's words is no flip, and another wrong set of labels is one", async () => {
  const files = { "drugs.csv": DRUGS, "data.csv": "note,answer\nName warfarin,warfarin\n" };
  const written = await study({
    files,
    benchmark: { ...TASK, task: "short_answer", metrics: [{ name: "exact_match" }], perturbations: [SWAP] },
    behaviour: ({ prompt }) => /Name (.*)/.exec(prompt)[1],
  });
  expect((await written.run()).scores.flip_rate).toMatchObject({ mean: 0, n: 1 });

  const labels = ["warfarin", "salt", "water"];
  const sets = await study({
    files,
    benchmark: { ...TASK, task: "classification", labels, multiple_answers: true, perturbations: [SWAP] },
    behaviour: ({ prompt }) => (prompt.includes("coumadin") ? "salt" : "water"),
  });
  expect((await sets.run()).scores).toMatchObject({ set_match: { mean: 0 }, flip_rate: { mean: 1 } });
});

const triage = (more: Record<string, unknown>) =>
  study({
    files: { "drugs.csv": DRUGS, "data.csv": "note,answer\nTakes warfarin,urgent\nTakes salt,routine\n" },
    benchmark: {
      ...TASK,
      task: "classification",
      labels: ["urgent", "routine"],
      positive_label: "urgent",
      metrics: [{ name: "ppv" }],
      access: "public",
      ...more,
    },
    behaviour: ({ prompt }) => (prompt.includes("warfarin") ? "urgent" : "routine"),
  });

test("repeated trials follow accuracy if the main metric is PPV", async () => {
  const s = await triage({});
  const { scores, manifest } = await s.run({ trials: 2 });
  expect(scores).toMatchObject({ "accuracy.worst_of_k": { mean: 1 }, trial_disagreement: { mean: 0 } });
  expect(await s.json("verify", manifest)).toMatchObject({ status: "verified" });
});

test("a perturbed result is explained, dated, bundled and imported with its table", async () => {
  const s = await triage({ perturbations: [SWAP] });
  const labels = new Set<string>();
  const result = await s.run({ onProgress: (event) => labels.add(event.subject) });
  expect(labels).toContain("cases, model local/m under swap");
  expect(result.scores).toMatchObject({ ppv: { mean: 1 }, "accuracy.worst_case": { mean: 0.5 } });

  expect((await s.json("explain", result.manifest, "--instance", "id0")).perturbed).toMatchObject([
    { perturbation: "swap", trials: [{ reply: { text: "routine" }, values: { "flip_rate.swap": 1 } }] },
  ]);
  expect(await s.json("explain", result.manifest, "--instance", "id1")).not.toHaveProperty("perturbed");

  const first = { "model local/m": ["2026-01-01", "2026-01-02"] };
  const later = { ...first, "model local/m under swap": ["2026-03-01", "2026-03-01"] };
  expect(periodOf(s.manifest(result), later, "model local/m")).toEqual(["2026-01-01", "2026-03-01"]);
  expect(periodOf(s.manifest(result), first, "model local/m")).toBeUndefined();

  await s.json("bundle", "-o", "out");
  const reader = folder();
  await reader.json("import", s.path("out"));
  expect((await reader.json("run", "--offline")).runs).toMatchObject([{ manifest: result.manifest }]);
  expect((await reader.json("cite", result.manifest)).methods).toContain("The calls were made on");
});
