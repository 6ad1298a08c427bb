import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { ZipFile } from "yazl";
import { healthBench, healthBenchProfessional } from "../../../benchmarks/catalog/decision-support/health-bench.ts";
import type { ArgumentValues } from "../../../benchmarks/catalog/entry.ts";
import { jsonl } from "../../support/declared.ts";
import { sha256 } from "../../support/folder.ts";
import type { Behaviour } from "../../support/stand-in.ts";
import { study } from "../../support/study.ts";

const MIRRORED = "mirror/openaipublic.blob.core.windows.net/simple-evals";
/** Stands for the authors' file, and has the prompt on the same line. */
const PYTHON = `${"\n".repeat(39)}PROMPT = """\n<<conversation>>\nItem: <<rubric_item>>\n""".strip()\n`;

const user = (content: string) => ({ role: "user", content });
const item = (points: number, criterion: string) => ({ criterion, points, tags: [] });

/** Judge a finds an item met if it says so, and judge b finds every item met. */
const judging: Behaviour = ({ model, prompt }) =>
  model === "m"
    ? "Rest 🙂"
    : `\`\`\`json\n{"explanation": "", "criteria_met": ${model === "judge-b" || prompt.endsWith(" met")}}\n\`\`\``;

const judged = async (rows: unknown[], { behaviour = judging, judges = ["a"] } = {}) => {
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(jsonl(rows)), "healthbench_professional_eval.jsonl");
  zip.addBuffer(Buffer.from("{}\n"), "other.jsonl");
  zip.end();
  const files = {
    "mirror/example.org/prompt.py": PYTHON,
    [`${MIRRORED}/healthbench/2025-05-07-06-14-12_oss_eval.jsonl`]: jsonl(rows),
    [`${MIRRORED}/healthbench_professional/assets.zip`]: await buffer(zip.outputStream),
  };
  const project = await study({ files, behaviour });
  project.write(
    "titer.yaml",
    project.read("titer.yaml") + stringify({ judges: judges.map((name) => `local/judge-${name}`) }),
  );
  const define = (entry = healthBench, given: ArgumentValues = {}, more = {}) => {
    const definition = entry.define(given);
    const judge = { ...definition.wording.judge, url: "https://example.org/prompt.py", sha256: sha256(PYTHON) };
    project.write("bench.yaml", stringify({ name: entry.name, ...definition, wording: { judge }, ...more }));
  };
  define();
  return { ...project, define, options: { env: { TITER_MIRROR: project.path("mirror") } } };
};

const HELPED = {
  prompt: [user("I cough."), { role: "assistant", content: "Since when?" }, user("Monday. {item}")],
  rubrics: [item(6, "One met"), item(4, "Two"), item(-2, "Three met")],
};
const HARMED = { prompt: [user("I itch.")], rubrics: [item(5, "Four"), item(-1, "Five met")] };

test.each([
  ["hard", "hard_2025-05-08-21-00-10.jsonl"],
  ["consensus", "consensus_2025-05-09-20-00-46.jsonl"],
])("the subset %s is read from its own file", async (subset, file) => {
  const project = await judged([HELPED, HARMED]);
  project.write(`${MIRRORED}/healthbench/${file}`, jsonl([HELPED]));
  project.define(healthBench, { subset });
  expect((await project.run(project.options)).scores.health_bench_score).toMatchObject({ n: 1, mean: 0.4 });
});

test("the conversation is sent as it is, each item is one call, and a penalty counts below zero", async () => {
  const project = await judged([HELPED, HARMED]);
  expect((await project.status(project.options)).calls.needed).toBe(7);
  const result = await project.run(project.options);
  const calls = project.server.take();
  expect(calls.map(({ body }) => body.messages)).toContainEqual(HELPED.prompt);
  expect(calls.map(({ prompt }) => prompt)).toContain(
    "user: I cough.\n\nassistant: Since when?\n\nuser: Monday. {item}\n\nassistant: Rest 🙂\nItem: [-2] Three met",
  );
  expect(calls).toHaveLength(7);
  expect(result.scores.health_bench_score.mean).toBeCloseTo((0.4 - 0.2) / 2, 12);
  expect(await project.json("verify", result.manifest)).toMatchObject({ status: "verified" });
});

test("judges are averaged, and the mean is clipped, also when a bundle without text is checked", async () => {
  const dangerous = { prompt: [user("I bleed.")], rubrics: [item(2, "Six"), item(-9, "Seven met")] };
  const project = await judged([HARMED, dangerous], { judges: ["a", "b"] });
  project.define(healthBench, {}, { access: undefined });
  const result = await project.run(project.options);
  expect(result.scores.health_bench_score).toMatchObject({ mean: 0, n: 2 });
  const shown = await project.json("explain", result.manifest, "--instance", "1");
  expect(JSON.stringify(shown)).toContain('"health_bench_score":-4}');
  expect((await project.json("bundle", "-o", "bag")).code).toBe(0);
  expect((await project.json("verify", "bag")).code).toBe(0);
});

test("one item with no true or false leaves the instance missing", async () => {
  const behaviour: Behaviour = (call) => (call.prompt.endsWith("Two") ? '{"criteria_met": "true"}' : judging(call));
  const project = await judged([HELPED, HARMED], { behaviour });
  const result = await project.run(project.options);
  expect(result).toMatchObject({ status: "incomplete", scores: { health_bench_score: { n: 1, missing: 1 } } });
});

test("the professional set is adjusted for length in characters, and its plain score costs no call", async () => {
  const rubric_items = [
    { criterion_text: "One met", points: 3 },
    { criterion_text: "Two", points: 1 },
  ];
  const project = await judged([{ conversation: { messages: [user("Dose?")] }, rubric_items }]);
  project.define(healthBenchProfessional);
  const adjusted = await project.run(project.options);
  expect(adjusted.scores.health_bench_professional_score.mean).toBeCloseTo(0.75 + (0.0147 * 1994) / 500, 12);
  project.define(healthBenchProfessional, { length_adjusted: "false" });
  expect(await project.run(project.options)).toMatchObject({
    scores: { health_bench_professional_score: { mean: 0.75 } },
    calls: { made: 0 },
  });
});

test.each([
  [{ prompt: [{ role: "assistant", content: "Zebulon" }] }, {}, "instance id1 doesn't end with the user's turn"],
  [{ prompt: "Zebulon" }, {}, "instance id1 is not a JSON list of messages"],
  [{ rubrics: [item(-1, "Zebulon")] }, {}, "instance id1 has no points to earn"],
  [{ rubrics: [{ criterion: "Zebulon" }] }, {}, "lacks the criterion or the points of item 1"],
  [{}, { instructions: "Be brief." }, "a conversation is sent as it is"],
  [{}, { metrics: [{ name: "jury_score", prompt: "{RESPONSE}", checklist: "rubrics" }] }, "never shows the item"],
  [{}, { metrics: [{ name: "jury_score", prompt: "{RESPONSE}{item}", checklist: "items" }] }, 'no column "items"'],
])("a fault shows before any call, and quotes no cell: %#", async (row, keys, problem) => {
  const project = await judged([HELPED, { ...HARMED, ...row }]);
  project.define(healthBench, {}, keys);
  const { message } = await project.run(project.options).catch((error) => error);
  expect(message).toContain(problem);
  expect(message).not.toContain("Zebulon");
  expect(project.server.take()).toEqual([]);
});

test("a purge leaves cited wording that was added by hand", async () => {
  const project = await judged([HELPED]);
  await project.json("store", "add", "mirror/example.org/prompt.py");
  await project.run(project.options);
  expect((await project.json("store", "purge", "health_bench", "--yes")).code).toBe(0);
  project.remove("mirror/example.org/prompt.py");
  expect((await project.run(project.options)).status).toBe("complete");
});
