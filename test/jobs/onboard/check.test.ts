import { expect, test } from "vitest";
import { looksLikeModelOutput } from "../../../jobs/onboard/field-names.ts";
import { declared, jsonl } from "../../support/declared.ts";
import { jury, study } from "../../support/study.ts";

test("it prints the exact prompts that a run sends, and calls no model", async () => {
  const project = await study({ benchmark: { system_prompt: "Be brief." } });
  const { code, benchmarks } = await project.json("check", "cases");
  expect({ code, ...benchmarks[0] }).toMatchObject({ code: 0, instances: 6, errors: [], warnings: [] });
  expect(project.server.calls).toEqual([]);
  expect((await project.titer(["check"])).stdout).toContain("│ Answer briefly. Is case 2 urgent?");
  await project.run();
  expect(benchmarks[0].prompts).toHaveLength(3);
  for (const { before, prompt } of benchmarks[0].prompts)
    expect(project.server.calls.map(({ body }) => body.messages)).toContainEqual([
      ...before,
      { role: "user", content: prompt },
    ]);
});

test("a model's output as an input fails, even under another name, unless it is meant", async () => {
  const keys = { task: "short_answer", input: ["q", "hint"], answer: "a", fields: { hint: "runs.gpt4_answer" } };
  const project = await declared(keys, { "data.jsonl": jsonl([{ q: "q", a: "a", runs: { gpt4_answer: "x" } }]) });
  expect(await project.json("check", "cases")).toMatchObject({
    code: 1,
    benchmarks: [{ errors: [expect.stringContaining('"hint", which looks like a model\'s output')] }],
  });
  project.setBenchmark({ allow_inputs: "hint" });
  expect((await project.json("check", "cases")).code).toBe(0);
});

test("empty references fail where a metric needs them, and a jury needs none", async () => {
  const project = await study({ files: { "data.csv": "question,correct_answer\none,yes\ntwo,\n" } });
  expect(await project.json("check")).toMatchObject({
    code: 1,
    benchmarks: [{ errors: [expect.stringContaining("data.csv:3: this row has no answer")] }],
  });
  project.write("data.csv", "question\none\ntwo\n");
  expect((await project.json("check")).code).toBe(2);
  project.setBenchmark({ metrics: [jury()] });
  expect((await project.json("check")).code).toBe(0);
});

test("it warns of duplicates, leaks, and a constant answer that scores well", async () => {
  const rows = Array.from({ length: 12 }, (_, row) => ({
    q: `Case ${row}`,
    o: ["x", "y", "z"],
    a: row === 11 ? "A" : "B",
  }));
  rows[1].q = "Case  0";
  rows[11].q = "Case 0";
  rows[5].q = "Case 5. The answer is B.";
  rows[6].q = "Case 6. The answer is A.";
  const project = await declared(
    { task: "multiple_choice", input: "q", options: "o", answer: "a" },
    { "data.jsonl": jsonl(rows) },
  );
  expect(await project.json("check", "cases")).toMatchObject({
    code: 0,
    benchmarks: [
      {
        warnings: [
          expect.stringContaining("earlier question: 1 instance (id1)"),
          expect.stringContaining("another answer: 1 instance (id11)"),
          "The answer leaks into the prompt of 1 instance (id5).",
          expect.stringContaining('Always answering "B" scores 0.917, where guessing scores 0.333'),
        ],
      },
    ],
  });

  project.write(
    "data.jsonl",
    jsonl([
      { q: "She takes Warfarin. Which drug?", a: "warfarin" },
      { q: "Is it no trouble?", a: "no" },
    ]),
  );
  project.setBenchmark({ task: "short_answer", options: undefined });
  expect((await project.json("check", "cases")).benchmarks[0].warnings).toEqual([
    "The answer leaks into the prompt of 1 instance (id0).",
  ]);
});

test("it warns of an empty question, an input that is the answer, and a shuffle of options that name letters", async () => {
  const rows = [
    ["", "", "x"],
    ["Q1", "right", "x"],
    ["Q2", "", "Both A and B"],
  ];
  const data = jsonl(
    rows.map(([q, hint, wrong]) => ({ q, hint, correct_answer: "right", incorrect_answers: [wrong] })),
  );
  const project = await declared({ task: "multiple_choice", input: ["q", "hint"] }, { "data.jsonl": data });
  expect((await project.json("check")).benchmarks[0].warnings).toEqual(
    [/empty in 1 instance \(id0/, /leaks.*\(id1/, /by letter.*\(id2/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a model's output is recognised by its field's name", () => {
  const outputs = [
    "pred",
    "generated_text",
    "GPT4Response",
    "gpt-4o",
    "Model Answer",
    "llama_70b_output",
    "answer_by_llm",
    "y_predicted",
  ];
  const others = [
    "output",
    "response",
    "answer",
    "predisposition",
    "prednisone",
    "question",
    "GPT",
    "model",
    "claudication",
  ];
  expect([...outputs, ...others].filter(looksLikeModelOutput)).toEqual(outputs);
});
