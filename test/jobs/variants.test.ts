import { expect, test } from "vitest";
import { overviewLines } from "../../cli/text/overview.ts";
import { runInProcess } from "../support/in-process.ts";
import { verdict } from "../support/stand-in.ts";
import { jury, study } from "../support/study.ts";

const variants = { arguments: { prompt: { values: ["a", "b"] } }, prompt_file: `\${prompt}.txt` };
const files = { "a.txt": "Briefly. {question}", "b.txt": "Carefully. {question}" };

const result = (variant: string, model: string, mean: number, more = {}) => ({
  name: `${variant}${variant.includes(":") ? "," : ":"}model=${model}`,
  model,
  status: "complete",
  instances_digest: "same",
  main_metric: "exact_match",
  scores: { exact_match: { mean } },
  caveats: [],
  ...more,
});

test("a run of a grid ends with one table, which marks the best pair", async () => {
  const behaviour = ({ model, prompt }) =>
    model === "other" && /Carefully. Is case [135]/.test(prompt) ? "no" : "yes";
  const s = await study({ benchmark: variants, files, behaviour });
  const { stdout, stderr } = await runInProcess(
    ["run", "bench.yaml:model=local/m", "bench.yaml:model=local/other"],
    s.root,
    {},
  );
  expect(stderr).toBe("");
  expect(stdout).toContain(
    [
      "Benchmark       Main metric  local/m  local/other",
      "cases:prompt=a  exact_match  0.500    0.500",
      "cases:prompt=b  exact_match  0.500    1.000 *",
    ].join("\n"),
  );
});

test("an incomplete result, or one on other instances, is never the best", () => {
  const runs = [
    result("qa:a=1", "m", 0.9, { status: "incomplete" }),
    result("qa:a=1", "n", 0.6, { caveats: ["Some replies were cut off."] }),
    result("qa:a=2", "m", 0.5),
    result("easy", "m", 1, { instances_digest: "other" }),
  ];
  expect(overviewLines(runs, 80).slice(1, 5)).toEqual([
    "Benchmark  Main metric  m        n",
    "qa:a=1     exact_match  0.900 !  0.600 *^",
    "qa:a=2     exact_match  0.500    -",
    "easy       exact_match  1.000    -",
  ]);
});

test("twelve long names fit a terminal, and each is given in full", () => {
  const models = Array.from({ length: 12 }, (_, size) => `meta-llama/Llama-3.1-${size}B-Instruct-Turbo`);
  const lines = overviewLines(
    models.map((model, index) => result("pubmed_qa", model, index / 20)),
    80,
  );
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(lines.join("\n").match(/0\.\d{3}/g)).toHaveLength(12);
  expect(lines).toEqual(expect.arrayContaining(models.map((model, index) => `(${index + 1}) ${model}`)));
});

test("an estimate takes each reply's length from the earlier prompt's result, for judges too", async () => {
  const behaviour = ({ model, prompt }) => {
    const [content, completion_tokens] =
      model === "m" ? [prompt, prompt.startsWith("Brief") ? 7 : 20] : [verdict(4), 40];
    return { body: { choices: [{ finish_reason: "stop", message: { content } }], usage: { completion_tokens } } };
  };
  const s = await study({ benchmark: { ...variants, metrics: [jury(["a"])] }, files, behaviour });
  const only = (prompt: string) => ({ entries: [`bench.yaml:prompt=${prompt},model=local/m`] });
  const lengths = async (prompt: string) =>
    (await s.status(only(prompt))).estimate.map(({ calls, output_tokens }) => output_tokens / calls);
  await s.run(only("a"));
  expect(await lengths("b")).toEqual([7, 40]);
  await s.run(only("b"));
  s.write("a.txt", "Briefly, please. {question}");
  expect(await lengths("a")).toEqual([7, 40]);
});
