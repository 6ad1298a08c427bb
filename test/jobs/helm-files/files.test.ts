import { expect, test } from "vitest";
import { folder } from "../../support/folder.ts";
import { agreeable } from "../../support/stand-in.ts";
import { jury, study } from "../../support/study.ts";

const verdict = (score: number) => ({ accuracy: { score, explanation: "" } });

/** A synthetic run in HELM's layout. */
const helmRun = (
  at: string,
  name: string,
  items: { question: string; reply: string; verdicts: object }[],
  others = {},
) => {
  const stat = (metric: string, mean: number) => ({ name: { name: metric, split: "test" }, mean });
  const files = {
    run_spec: {
      name: `${name}:data_path=/somewhere,model=lab_m`,
      adapter_spec: { method: "generation", model: "lab/m" },
      metric_specs: [{ class_name: "x.LLMJuryMetric", args: { metric_name: "ward_accuracy" } }],
    },
    scenario_state: {
      request_states: items.map(({ question, reply, verdicts }, index) => ({
        instance: {
          id: `id${index + 10}`,
          split: "test",
          input: { text: question },
          references: [{ output: { text: "1.10" }, tags: ["correct"] }],
        },
        train_trial_index: 0,
        request: { prompt: `Be brief.\n${question}\n`, temperature: 0, max_tokens: 9 },
        result: { success: true, completions: [{ text: reply }] },
        annotations: { ward: { prompt_text: "Rate it.", ...verdicts } },
      })),
    },
    per_instance_stats: items.map((_, index) => ({
      instance_id: `id${index + 10}`,
      train_trial_index: 0,
      stats: [
        stat("exact_match", 0),
        stat("summac", -index),
        stat("ward_accuracy", 1),
        ...Object.entries<number>(others).map((each) => stat(...each)),
      ],
    })),
    stats: [stat("exact_match", 0)],
  };
  return Object.fromEntries(Object.entries(files).map(([file, json]) => [`${at}/${file}.json`, JSON.stringify(json)]));
};

const ITEMS = [
  { question: "Dose for Ann?", reply: "1.10", verdicts: { a: verdict(4.5), b: verdict(5) } },
  { question: "Dose for Ann?", reply: "2", verdicts: { a: null, b: null } },
  { question: "Dose for Bo?", reply: "3", verdicts: { a: verdict(9), b: verdict(5) } },
];

test("replies are scored again, a failed jury is missing, and restricted data stays private", async () => {
  const project = folder({ ...helmRun("out/runs/s/one", "shc_ward", ITEMS), "out/runs/s/dry/run_spec.json": "{}" });
  const { code, runs, warnings } = await project.json("import", "out");
  expect({ code, runs }).toMatchObject({
    code: 1,
    runs: [
      {
        name: "shc_ward:imported=helm,model=lab/m",
        main_metric: "ward_accuracy",
        scores: { ward_accuracy: { mean: 4.75, n: 1, missing: 2 }, exact_match: { mean: 1 / 3 }, summac: { mean: -1 } },
        calls: { made: 0 },
      },
    ],
  });
  expect(warnings.join()).toMatch(/dry is left out.*exact_match is 0.333\d+ here, and 0 in/);
  expect(await project.json("verify", runs[0].manifest)).toMatchObject({ code: 0 });
  expect((await project.json("bundle", "-o", "bag")).results).toMatchObject([{ text: false }]);
  const shared = [...project.filesUnder("bag"), ...project.filesUnder("results")].map(project.read).join();
  expect(shared).toContain('"access": "private"');
  expect(shared).not.toMatch(/Ann\?|\/somewhere/);
});

test.each([
  { logprob: -2, kept: ["logprob", "max_prob"] },
  { logprob: 0, kept: [] },
])(
  "HELM's own figures verify, and nothing is derived from them, at a logprob of $logprob",
  async ({ logprob, kept }) => {
    const others = { logprob, max_prob: 1, num_perplexity_tokens: 2, num_bytes: 4, "exact_match@5": 1 };
    const project = folder(helmRun("out", "ward", ITEMS.slice(0, 1), others));
    const [{ scores, manifest }] = (await project.json("import", "out")).runs;
    expect(Object.keys(scores).filter((name) => /prob|^perplexity|^ece/.test(name))).toEqual(kept);
    expect(scores["exact_match@5"].mean).toBe(1);
    expect(await project.json("verify", manifest)).toMatchObject({ code: 0 });
  },
);

test("an error in one folder logs no result, and quotes no text", async () => {
  const project = folder({ ...helmRun("out/a", "ward", ITEMS), ...helmRun("out/b", "ward", ITEMS.slice(0, 1)) });
  expect(await project.titer(["import", "out"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would replace the other"),
  });
  project.edit("out/b/scenario_state.json", '"tags":["correct"]', '"tags":"Ann"');
  const { stderr } = await project.titer(["import", "out/b"]);
  expect(stderr).toContain("request_states.0.instance.references.0.tags is missing");
  expect(stderr).not.toContain("Ann");
  expect(project.filesUnder(".").filter((name) => name.startsWith("results"))).toEqual([]);
});

test("what run writes imports back to the same scores, beside the live result", async () => {
  const project = await study({
    behaviour: agreeable,
    benchmark: { access: "public", metrics: [jury(["a", "b"], { quorum: 1 }), { name: "rouge_l" }] },
    files: { "out/runs/default/cases:model=local_m/scenario_state.json": "HELM's own" },
  });
  const live = await project.run({ outputPath: "out", trials: 2 });
  expect(project.filesUnder("out/.replaced").map(project.read)).toEqual(["HELM's own"]);
  const { runs, warnings } = await project.json("import", "out");
  expect([runs[0].scores, runs[0].main_metric, warnings]).toEqual([live.scores, live.main_metric, []]);
  expect((await project.json("import", "out")).replies).toBe(0);
  expect(project.logLines()).toHaveLength(2);
  expect(await project.status({ trials: 2 })).toMatchObject({ manifest: live.manifest });
});

test("text that is not public is written only when asked for, and an incomplete run not at all", async () => {
  const project = await study();
  const written = () => project.filesUnder("out").map(project.read).join();
  await project.run({ outputPath: "out" });
  expect(written()).toContain("exact_match");
  expect(written()).not.toContain("urgent");
  const exported = await project.json("export", "--format", "helm", "-o", "out", "--include-text");
  expect(exported.warnings.join()).toContain("Share it only");
  expect(written()).toContain("urgent");
  project.write("prompt.txt", "Other. {question}");
  await project.run({ outputPath: "out", offline: true });
  expect(written()).toBe("");
  await expect(project.run({ outputPath: "data.csv" })).rejects.toThrow("can't be written");
});
