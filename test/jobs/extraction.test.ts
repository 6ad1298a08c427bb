import { expect, test } from "vitest";
import { study } from "../support/study.ts";

const SCHEMA = '{"type":"object","properties":{"weight":{"type":"number"},"age":{"type":"number"}}}';
const ROWS = [
  { question: "first", correct_answer: { age: 48, weight: 70 }, stored: { weight: 70.4, age: 48 } },
  { question: "second", correct_answer: { age: 30 }, stored: { age: 30 } },
];
const jsonl = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

const extraction = () =>
  study({
    behaviour: ({ prompt }) =>
      prompt.includes("first")
        ? '```json\n{"weight": 70.4, "age": 48.0}\n```'
        : { text: '{"age": 30', finish: "length" },
    benchmark: { task: "extraction", dataset_file: "data.jsonl", response_schema: "schema.json", metrics: undefined },
    files: { "data.jsonl": jsonl(ROWS), "schema.json": SCHEMA },
  });

test("an extraction sends its schema, is scored again for free under a tolerance, and verifies", async () => {
  const project = await extraction();
  const first = await project.run();
  expect(project.server.calls[0].raw).toContain(`"schema":${SCHEMA}`);
  expect(first.scores).toMatchObject({
    field_match: { mean: 0.25 },
    json_valid: { mean: 0.5 },
    "field_match.weight": { mean: 0, n: 1, not_applicable: 1 },
  });
  expect(project.manifest(first).response_schema.file).toBe("schema.json");

  project.setBenchmark({ metrics: [{ name: "json_match", tolerance: { relative: 0.01 } }] });
  expect(await project.run()).toMatchObject({ calls: { made: 0 }, scores: { json_match: { mean: 0.5 } } });
  expect(await project.json("verify", "cases")).toMatchObject({ ok: true });
  await project.json("export", "-o", "out");
  expect(project.read("out/scores.csv")).toContain(",n,missing,not_applicable,");

  project.edit("schema.json", '"number"', '"integer"');
  expect(JSON.stringify(await project.status())).toContain("response_schema changed");
});

test("stored JSON is scored under a schema, and a protocol that can't send one is refused", async () => {
  const project = await extraction();
  project.setModels({ api: "openai-completions" });
  await expect(project.run()).rejects.toThrow("has no way to send one");
  project.write(
    "titer.yaml",
    "models: { v/a: { api: column, column: stored } }\nruns: [{ benchmarks: [bench.yaml], models: [v/a] }]",
  );
  expect((await project.run()).scores.field_match.mean).toBe(0.75);
  expect(project.server.calls).toEqual([]);
});

test("bad input is refused before any call", async () => {
  const project = await extraction();
  project.setBenchmark({ metrics: [{ name: "field_match.wieght" }] });
  await expect(project.run()).rejects.toThrow('has a field "wieght"');
  project.setBenchmark({ response_schema: { age: "number" } });
  await expect(project.run()).rejects.toThrow("not a JSON Schema");
  project.setBenchmark();
  project.write("data.jsonl", jsonl([...ROWS, { question: "third", correct_answer: '{"age": 3' }]));
  await expect(project.run()).rejects.toThrow(/data.jsonl:3.*not a JSON object/);
  expect(project.server.calls).toEqual([]);
});

test("a metric plug-in gets an application's context, and the application's prompt may not show the answer", async () => {
  const project = await study({
    rows: 2,
    benchmark: { metrics: [{ name: "plugin.passages" }] },
    files: {
      "titer.yaml":
        "plugins: [own.ts]\nmodels: { a/b: { api: function, module: app.ts } }\nruns: [{ benchmarks: [bench.yaml], models: [a/b] }]",
      "app.ts": 'export default () => ({ text: "yes", context: ["one", "two"] });',
      "own.ts": "export const metrics = { passages: { range: [0, 9], score: ({ context }) => context.length } };",
    },
  });
  expect((await project.run()).scores["plugin.passages"].mean).toBe(2);
  project.write("prompt.txt", "{question} {correct_answer}");
  await expect(project.run()).rejects.toThrow("holds the answer, and a/b is an application");
});
