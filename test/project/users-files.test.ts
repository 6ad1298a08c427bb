import * as Effect from "effect/Effect";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { matchingGlob, withinTime } from "../../base/time-limit.ts";
import { readYaml } from "../../base/yaml-file.ts";
import { withoutForeignKeys } from "../../benchmarks/schema/foreign-keys.ts";
import { jury, type Study, study } from "../support/study.ts";

const sent = (project: Study) => JSON.stringify(project.server.calls);
const RUSSIAN = iconv.encode("question,correct_answer\nЂ Боль?,да\n", "windows-1251");

test("a template that is not UTF-8 is reported, and `encoding` sets how it is read", async () => {
  const project = await study({ rows: 1, files: { "prompt.txt": iconv.encode("INR ≥ 2 {question}", "macintosh") } });
  expect((await project.titer(["status"])).stderr).toContain("prompt.txt: read as Windows-1252. That is a guess");
  project.setBenchmark({ encoding: "macintosh" });
  await project.run();
  expect(sent(project)).toContain("INR ≥ 2");
});

test("a project file that is not UTF-8 is reported", async () => {
  const project = await study({ rows: 1 });
  project.write("titer.yaml", iconv.encode(`# Sjögren\n${project.read("titer.yaml")}`, "windows-1252"));
  expect((await project.titer(["status"])).stderr).toContain("titer.yaml: read as Windows-1252.");
});

test("`encoding` reads the data, and leaves a UTF-8 template as it is", async () => {
  const files = { "data.csv": RUSSIAN, "prompt.txt": "Вопрос: {question}" };
  const project = await study({ files, benchmark: { encoding: "windows-1251" } });
  expect(project.manifest(await project.run()).data[0].inferred).toEqual(["read as windows-1251"]);
  expect(sent(project)).toContain("Вопрос: Ђ Боль?");
});

test("a benchmark file is read in the encoding that it declares, with its prompt and rows", async () => {
  const text = `name: own\nencoding: macintosh\nprompt: "≥ {q}"\nsource: { inline: "q,correct_answer\\n≤ 3,a" }\nmetrics: [{ name: exact_match }]\n`;
  const project = await study({ files: { "bench.yaml": iconv.encode(text, "macintosh") } });
  await project.run();
  expect(sent(project)).toContain("≥ ≤ 3");
});

test.each([
  ["macintsh", /bench.yaml:\d+:1: "macintsh" is not an encoding that Titer knows. Did you mean "macintosh"\?/],
  ["base64", /"base64" is not an encoding/],
  ["utf-8", /data.csv:2: this line is not utf-8 text/],
])("the encoding %s is refused for Russian data", async (encoding, message) => {
  const project = await study({ files: { "data.csv": RUSSIAN }, benchmark: { encoding } });
  await expect(project.run()).rejects.toThrow(message);
});

test("a MedHELM file runs with keys that HELM ignores, and they are reported", async () => {
  const metrics = [{ name: "exact_match", display_name: "EM" }];
  const project = await study({ rows: 1, benchmark: { metadata: { version: 1 }, metrics } });
  const { code, stderr } = await project.titer(["run"]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('ignores "metadata" and "metrics.0.display_name"')]);
});

const HELM_FILE = { name: "a", prompt_file: "p", dataset_file: "d", metrics: [jury(["a"])] };

test("only keys that are far from every real one are set aside, and only in a file for HELM", () => {
  const foreign = ["tags", "date", "version", "author", "id", "url", "model"];
  const slips = ["max_token", "maxTokens", "max_new_tokens", "acess", "Access", "fitler", "temprature"];
  const keys = Object.fromEntries([...foreign, ...slips].map((key) => [key, 1]));
  expect(withoutForeignKeys({ ...HELM_FILE, ...keys }).ignored.flat()).toEqual(foreign);
  expect(withoutForeignKeys({ name: "a", task: "short_answer", ...keys }).ignored).toEqual([]);
});

test.each([
  '{"msgs":[{"role":"user","content":"Hello"}]}',
  '{"msgs":[{"role":"user","content":"Hello"}],"tags":["a"]}',
  '{"msgs":[{"role":"user","content":"Hello"}],"data":{"ward":7}}',
])("one line of JSON Lines is one conversation: %s", async (line) => {
  const metrics = [{ name: "num_prompt_characters" }];
  const benchmark = { prompt_file: undefined, dataset_file: "one.jsonl", conversation: "msgs", metrics };
  const project = await study({ files: { "one.jsonl": `${line}\n` }, benchmark });
  await project.run();
  expect(sent(project)).toContain("Hello");
});

test("a key that YAML would turn into another number is reported with its place", async () => {
  const project = await study({ rows: 1 });
  const written = project.read("bench.yaml");
  const warningsWith = async (key: string) => {
    project.write("bench.yaml", `fields:\n  name: { from: question, map: { ${key}: diabetes } }\n${written}`);
    return (await project.titer(["status"])).stderr;
  };
  expect(await warningsWith("250.00")).toContain("bench.yaml:2:34: the key 250.00 is read as the number 250.");
  for (const key of ['"250.00"', "250.01"]) expect(await warningsWith(key)).not.toContain("the key");
});

const yamlOf = (text: string) =>
  Effect.runPromise(readYaml({ path: "a.yaml", shown: "a.yaml", text, bytes: Buffer.from(text) }));

const bomb = (first: string) =>
  [`a0: &a0 ${first}`, ...Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)].join(
    "\n",
  );

test.each([
  ["a: &a { b: [*a] }", "a.yaml:1:13: the alias *a is inside its own anchor."],
  ["a: &a\n  <<: *a", "a.yaml:2:7: the alias *a is inside its own anchor."],
  [bomb("[x]"), "expand to too much text"],
  [bomb("[]"), "expand to too much text"],
  ["a: { b: 1, b: 2 }", "a.yaml:1:12: this is not valid YAML (Map keys must be unique)."],
])("bad YAML %# is refused", (text, message) => expect(yamlOf(text)).rejects.toThrow(message));

test("an anchor may be used many times, and merged", async () => {
  const { value } = await yamlOf(`a: &a { x: 1 }\nb: [${"{ <<: *a, y: 2 },".repeat(200)}]`);
  expect(value).toEqual({ a: { x: 1 }, b: Array(200).fill({ x: 1, y: 2 }) });
});

test("counts that would exhaust memory are refused", async () => {
  const project = await study();
  for (const key of ["trials", "numTrainTrials", "numThreads"])
    await expect(project.run({ [key]: 1e9 })).rejects.toThrow(`"${key}" must be a whole number from 1 to`);
  project.setBenchmark({ completions: 1e9 });
  await expect(project.run()).rejects.toThrow('"completions" must be a whole number from 1 to 10,000.');
  project.setBenchmark();
  project.edit("titer.yaml", "  - benchmarks:", "  - trials: 1000000000\n    benchmarks:");
  await expect(project.run()).rejects.toThrow('"trials" must be a whole number from 1 to 10,000.');
});

test("a match that backtracks is stopped, and any other result or error comes through", () => {
  const tooSlow = () => new Error("too slow");
  expect(() => withinTime(20, () => /^(\w+\s?)+$/u.test(`${"a".repeat(60)}?`), tooSlow)).toThrow("too slow");
  expect(() => withinTime(5000, () => JSON.parse("{"), tooSlow)).toThrow(SyntaxError);
  expect(matchingGlob("+(a|b).csv", () => 7)).toBe(7);
});
