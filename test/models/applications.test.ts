import { expect, test } from "vitest";
import { stringify } from "yaml";
import { withPythonImports } from "../../project/python-imports.ts";
import { folder } from "../support/folder.ts";
import { cases, csv, JUDGE_PROMPT, jury, study } from "../support/study.ts";

const RIGHT = `const right = (prompt) => (Number(/\\d+/.exec(prompt)) % 2 === 0 ? "yes" : "no");\n`;

/** A project whose model is the entry, under the name app/a. */
const withModel = async (entry: object, options: Parameters<typeof study>[0] = {}) => {
  const project = await study(options);
  const judge = { api: "openai-chat", base_url: project.server.url, model: "judge-a" };
  const setEntry = (fields: object) =>
    project.write(
      "titer.yaml",
      stringify({
        models: { "app/a": fields, "local/judge-a": judge },
        runs: [{ benchmarks: ["bench.yaml"], models: ["app/a"] }],
      }),
    );
  setEntry(entry);
  return { ...project, setEntry };
};

test("a function gets only what it sees, and is run again when its code or its files change", async () => {
  const project = await withModel(
    { api: "function", module: "app.ts", depends_on: ["index"], sees: ["question"] },
    {
      rows: 2,
      benchmark: { metrics: [{ name: "exact_match" }, jury(["a"])] },
      files: {
        "app.ts": `import { passage } from "./lib/find.ts";\n${RIGHT}
          export default (request: any) => {
            console.log("noise");
            return { text: right(request.prompt), context: [passage, request] };
          };`,
        "lib/find.ts": `import { readFileSync } from "node:fs";
          export const passage = readFileSync(new URL("../index/a.txt", import.meta.url), "utf8");`,
        "index/a.txt": "A passage.",
        "judge.txt": `Row: {question}|{CONTEXT}|\n${JUDGE_PROMPT}`,
      },
    },
  );
  expect((await project.run()).scores.exact_match.mean).toBe(1);
  const prompt = "Answer briefly. Is case 0 urgent?\n";
  const request = { prompt, messages: [{ role: "user", content: prompt }], fields: { question: "Is case 0 urgent?" } };
  const judged = `Row: Is case 0 urgent?|A passage.\n\n${JSON.stringify(request)}|`;
  expect(project.server.calls.map((call) => call.prompt).join()).toContain(judged);

  project.write("index/a.txt", "Another passage.");
  project.write("lib/find.ts", `${project.read("lib/find.ts")}\n`);
  const stale = JSON.stringify(await project.status());
  expect(stale).toContain("index of model app/a changed");
  expect(stale).toContain("lib/find.ts of model app/a changed");
});

test("editing one cell of a column asks for that row alone", async () => {
  const rows = cases(4).map((row, index) => [...row, index === 0 ? "Model Output" : "yes"]);
  const project = await withModel({ api: "column", column: "model_output" }, { files: { "data.csv": csv(rows) } });
  expect((await project.run()).scores.exact_match.mean).toBe(0.5);
  rows[2][2] = "no";
  project.write("data.csv", csv(rows));
  const edited = await project.run();
  expect([edited.scores.exact_match.mean, edited.calls.made]).toEqual([0.75, 1]);
});

test("the answer is never handed over, by its name or through the cell that holds it", async () => {
  const project = await withModel(
    {},
    {
      files: {
        "data.jsonl": '{"id": 1, "qa": {"q": "Is it?", "a": "yes"}}\n',
        "prompt.txt": "{question}",
        "app.js": "",
      },
      benchmark: { dataset_file: "data.jsonl", fields: { question: "qa.q", copy: "qa", gold: "qa.a" }, answer: "qa.a" },
    },
  );
  for (const name of ["qa", "QA", "qa.a", "copy", "gold"]) {
    project.setEntry({ api: "function", module: "app.js", sees: [name] });
    await expect(project.run(), name).rejects.toThrow("which holds the answer");
  }
  project.setEntry({ api: "column", column: "gold" });
  await expect(project.run()).rejects.toThrow("which holds the answer");
  project.setEntry({ api: "column", column: "question" });
  expect((await project.run()).scores.exact_match.n).toBe(1);
});

test.each([
  [{ api: "function" }, '"module" is missing'],
  [{ api: "function", module: "none.ts" }, "there is no file none.ts"],
  [{ api: "command", command: ["x"], depends_on: ["index/**"] }, 'no file matches "index/**"'],
  [{ api: "command", command: ["x"], sees: ["questin"] }, 'Did you mean "question"?'],
  [{ api: "column", column: "a", sees: ["question"] }, '"sees" means nothing to column'],
])("the entry %j is refused", async (entry, message) => {
  await expect((await withModel(entry)).run()).rejects.toThrow(message);
});

test("a program needs allow_private for private text", async () => {
  const project = await withModel({ api: "command", command: ["x"] }, { benchmark: { access: "private" } });
  await expect(project.run()).rejects.toThrow("app/a may not see private text");
});

test("a Python script's local imports are followed, and other files are not", () => {
  const used = {
    "app.py": "import json, prompts as p\nfrom rag.search import (\n  find,\n)\n",
    "prompts.py": "import app\n",
    "rag/__init__.py": "",
    "rag/search.py": "def find():\n    from . import rank\n    from .store import *\n",
    "rag/rank.py": "",
    "rag/store.py": "",
  };
  const dir = folder({ ...used, "notebook.py": "", "rag/unused.py": "" });
  expect(withPythonImports(dir.path("app.py")).sort()).toEqual(Object.keys(used).map(dir.path).sort());
});
