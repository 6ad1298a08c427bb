import { existsSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { execute } from "../../../jobs/execute.ts";
import { inProject } from "../../../jobs/in-project.ts";
import { type OnboardFlags, onboard } from "../../../jobs/onboard/onboard.ts";
import { propose } from "../../../jobs/onboard/propose.ts";
import { jsonl, png } from "../../support/declared.ts";
import { type Folder, folder } from "../../support/folder.ts";
import { loopback } from "../../support/loopback.ts";
import { study } from "../../support/study.ts";

const drafted = async (
  dir: Folder,
  source: string,
  flags: OnboardFlags = {},
  { terminal = undefined, env = {} } = {},
) => {
  const result = await execute(
    inProject({ cwd: dir.root, env }, undefined, (project) => onboard(project, source, flags, terminal)),
  );
  const text = dir.read(result.written[0]);
  return { ...result, text, keys: parse(text) };
};

const four = (row: (index: number) => object) =>
  [0, 1, 2, 3].map((index) => ({ question: `What is case ${index}?`, ...row(index) }));
const OPTIONS = ["w", "x", "y", "z"];

test.each([
  [
    "a series of columns",
    (i) => ({ opa: "w", opb: "x", opc: "y", opd: "z", cop: i, exp: "A long account of why it is so." }),
    { options: ["opa", "opb", "opc", "opd"], answer: "cop", forms: ["index"] },
  ],
  [
    "objects",
    (i) => ({ answers: OPTIONS.map((atext, aid) => ({ aid, atext: atext + atext })), ra: i + 1 }),
    { options: ["answers.*.atext"], forms: ["number"] },
  ],
  [
    "parallel lists",
    (i) => ({ choices: { label: [..."ABCD"], text: OPTIONS }, answerKey: "ABCD"[i] }),
    { options: ["choices.text"], answer: "answerKey", forms: ["letter"] },
  ],
  ["an answer in doubt", (i) => ({ choices: OPTIONS, label: 1 + (i % 2) }), { forms: ["index", "number"] }],
  [
    "options in the question",
    (i) => ({ question: `Case ${i}? (A) w (B) x`, label: ["B"] }),
    { input: ["question"], options: ["question"], showsOptions: true },
  ],
  [
    "incorrect_answers",
    (i) => ({ correct_answer: `r${i}`, incorrect_answers: ["x"] }),
    { task: "multiple_choice", options: [] },
  ],
  [
    "few labels",
    (i) => ({ context: ["a b", "c"], final_decision: ["yes", "no"][i % 2], pred: "yes" }),
    { task: "classification", labels: ["no", "yes"], input: ["context.*", "question"] },
  ],
  [
    "several right answers",
    (i) => ({ answers: [`a${i}`, "b"] }),
    { task: "short_answer", answer: "answers.*", options: [] },
  ],
  [
    "long answers",
    (i) => ({ output: `${i} ${"word ".repeat(20)}`, model_output: "x" }),
    { task: "open_ended", answer: "output" },
  ],
  [
    "distractors",
    (i) => ({ "Correct Answer": `r${i}`, distractor1: "x", distractor2: "y" }),
    { options: ["Correct Answer", "distractor1", "distractor2"], forms: ["text"] },
  ],
  [
    "answers like Option B",
    () => ({ "Option A": "x", "Option B": "y", answer: "Option B" }),
    { task: "multiple_choice", forms: ["letter"] },
  ],
  ["options that can't be read", () => ({ options: "x|y", answer: "B" }), { task: "multiple_choice", forms: [] }],
  ["a real -1", (i) => ({ label: [-1, 1][i % 2] }), { labels: ["-1", "1"], labelled: 4 }],
  [
    "a note beside the question",
    (i) => ({ text: "A note.", answers: { text: [`a${i}`] } }),
    { input: ["text", "question"], answer: "answers.text.*" },
  ],
  ["only a model's answer", () => ({ gpt4_answer: "x" }), { answer: undefined, labelled: 0 }],
])("the proposal for %s", (_, row, expected) => {
  const rows = four(row).map((each) =>
    Object.fromEntries(
      Object.entries(each).map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]),
    ),
  );
  expect(Either.getOrThrow(propose({ columns: Object.keys(rows[0]), rows }, {}))).toMatchObject(expected);
});

test("the file's header lists the source, the fields and the trouble, and the file runs", async () => {
  const split = (labelled: boolean) =>
    jsonl(four((i) => ({ id: i, choices: OPTIONS, label: labelled ? i : -1, prediction: "A" })));
  const dir = folder({
    "set (v2)/train.jsonl": split(true),
    "set (v2)/dev [1].jsonl": split(true),
    "set (v2)/test.jsonl": split(false),
  });
  const { ok, text, keys, column_models } = await drafted(dir, "set (v2)", { name: "cases" });
  expect(column_models).toEqual({ "column/prediction": { api: "column", column: "prediction" } });
  expect({ ok, keys }).toMatchObject({
    ok: true,
    keys: { split: "validation", options: "choices", answer_as: "index" },
  });
  for (const line of [
    "# Source:   set (v2)",
    "# Used:     question (input), choices (options), label (answer)",
    "# Skipped:  prediction, as a model's output\n#           id",
    "# Prompt:   Titer's standard format",
    "# Trouble:  No labels in the test split, so validation is scored.",
  ])
    expect(text).toContain(line);
  expect((await dir.json("run", "cases:shots=2,model=baseline/first")).runs).toMatchObject([
    { scores: { choice_match: { mean: 0.25, n: 4 } } },
  ]);
  await expect(drafted(dir, "set (v2)", { name: "cases" })).rejects.toThrow("already exists");
  expect(dir.read("benchmarks/cases/benchmark.yaml")).toBe(text);
});

test.each([
  ["question,A,B\nWhat is it?,x,y\n", {}, "there is no way to score it: no field holds the answers"],
  ["question,answer\nWhat is it?,\n", {}, '"answer" is empty or -1 in every row'],
  ["question,answer\n", {}, "it has no rows"],
  ["id,answer\n1,x\n", {}, "no field looks like a question"],
  ["<!doctype html><html></html>", {}, "a web page"],
  [
    "question,A,B,C,answer\nWhat is it?,x,y,z,1\n",
    {},
    "could be an option's index or number. Say which with --answer-as",
  ],
  ["question,answer\nWhat is it?,x\n", { input: ["qestion"] }, 'Did you mean "question"?'],
  ["question,answer\nWhat is it?,x\n", { promptFile: "data.csv" }, "a prompt's wording needs its source"],
  ["question,answer\nWhat is it?,x\n", { promptSource: "A paper" }, "never writes a prompt in a paper's name"],
])("%j with %j stops, and writes nothing", async (data, flags, message) => {
  const dir = folder({ "data.csv": data });
  await expect(drafted(dir, "data.csv", flags)).rejects.toThrow(message);
  expect(existsSync(dir.path("benchmarks"))).toBe(false);
});

test("the user's wording is kept byte for byte with its citation, and an open-ended task gets a judge's template", async () => {
  const wording = "Résumé  {note} for {{them}}:\r\n";
  const files = { "notes.csv": "note,question\nA first note.,Why?\n", "paper.txt": wording };
  const project = await study({ files, behaviour: ({ model }) => (model === "m" ? "Done." : "4") });
  const flags = {
    task: "open_ended",
    judge: ["local/judge-a"],
    dimension: ["tone"],
    promptFile: "paper.txt",
    promptSource: "Our protocol,\nv2",
  } as const;
  const { text } = await drafted(project, "notes.csv", flags);
  expect(project.read("benchmarks/notes/notes-prompt.txt")).toBe(wording);
  expect(text).toContain(
    "# Used:     note (input)\n# Skipped:  question\n# Prompt:   notes-prompt.txt, word for word, from Our protocol, v2\n",
  );
  const result = await project.run({ entries: ["notes:model=local/m"] });
  expect(result.scores["jury_score.tone"].mean).toBe(4);
  expect(project.manifest(result).about.prompt_source).toBe(flags.promptSource);
});

test("without a judge, the jury's lines are written as comments, and work once they are filled in", async () => {
  const files = { "qa.csv": `question,answer\nWhy is it so?,${"because ".repeat(12)}\n` };
  const project = await study({ files, behaviour: () => "3" });
  const { text, written } = await drafted(project, "qa.csv");
  project.write(written[0], text.replace(/^ {2}# /gm, "  ").replace("MODEL", "local/judge-a"));
  expect((await project.run({ entries: ["qa:model=local/m"] })).scores).toMatchObject({
    rouge_l: { n: 1 },
    jury_score: { mean: 3 },
  });
});

test("on a terminal it asks, takes the proposal by default, and asks again after a wrong answer", async () => {
  const dir = folder({ "data.jsonl": jsonl(four((i) => ({ choices: OPTIONS, label: 1 + (i % 2), story: "Once." }))) });
  const typed = ["lable", "", "", "", "", "n", "question", "", "priv", "mine"];
  const told: string[] = [];
  const terminal = { tell: (text) => told.push(text), ask: (_, usual) => Effect.sync(() => typed.shift() || usual) };
  expect((await drafted(dir, "data.jsonl", {}, { terminal })).keys).toMatchObject({
    name: "mine",
    access: "private",
    input: "question",
    answer_as: "number",
  });
  expect(told).toEqual(
    ["What is case 0?", 'Did you mean "label"?', "Type one of"].map((text) => expect.stringContaining(text)),
  );
  expect(typed).toEqual([]);
});

test("rows with images or no answer are never dropped silently", async () => {
  const rows = jsonl(four((i) => ({ answer: i === 3 ? "" : `a${i}`, image: i === 0 ? "scans/0.png" : "" })));
  const dir = folder({ "data.jsonl": rows, "scans/0.png": png("0") });
  const without = await drafted(dir, "data.jsonl");
  expect(without.check.instances).toBe(2);
  expect(without.trouble.join()).toMatch(/media file in "image".*1 row with no answer/);
  expect((await drafted(dir, "data.jsonl", { name: "seen", mediaSource: "scans" })).check).toMatchObject({
    instances: 3,
    prompts: [{ media: [{ type: "image/png" }] }],
  });
});

test("a data file that is in no split is named, and columns spelt two ways are one", async () => {
  const rows = (header: string) => `${header}\nWhat is it?,x\n`;
  const dir = folder({
    "d/train.csv": rows("question,answer"),
    "d/test_1.csv": rows("question,answer"),
    "d/test_2.csv": rows("Question,Answer"),
    "d/extra.csv": rows("question,answer"),
  });
  const { trouble, check } = await drafted(dir, "d");
  expect([check.instances, trouble[0]]).toEqual([2, expect.stringContaining("no split is in their names: extra.csv")]);
});

test("a URL is fetched once and pinned, and a Hugging Face dataset brings its splits", async () => {
  const rows = jsonl(four((i) => ({ answer: `a${i}` })));
  const host = await loopback(() => ({ body: rows }));
  const dir = folder({
    "mirror/huggingface.co/datasets/example/cases/resolve/main/data/train.jsonl": rows,
    "mirror/huggingface.co/datasets/example/cases/resolve/main/data/test.jsonl": rows,
  });
  expect((await drafted(dir, `${host.url}/quiz.jsonl`)).keys).toMatchObject({
    name: "quiz",
    source: { url: `${host.url}/quiz.jsonl` },
  });
  expect((await dir.json("run", "quiz:model=baseline/first", "--offline")).code).toBe(0);
  expect(host.seen).toHaveLength(1);
  const hub = await drafted(dir, "hf:example/cases", {}, { env: { TITER_MIRROR: dir.path("mirror") } });
  expect(hub).toMatchObject({ ok: true, keys: { source: { huggingface: "example/cases" }, split: "test" } });
});
