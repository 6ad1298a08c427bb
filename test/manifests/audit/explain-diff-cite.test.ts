import fc from "fast-check";
import { expect, test } from "vitest";
import { matchRows, rowDigestsOf } from "../../../manifests/audit/row-matching.ts";
import { sha256 } from "../../support/folder.ts";
import { agreeable } from "../../support/stand-in.ts";
import { cases, csv, jury, study } from "../../support/study.ts";

const JUDGED = { benchmark: { metrics: [{ name: "exact_match" }, jury(["a"])] } };

test("explain shows each stage's inputs, the served model and when the replies came; --json is the manifest's bytes", async () => {
  const project = await study({
    ...JUDGED,
    behaviour: async (call) => ({ text: String(await agreeable(call)), served: `${call.model}-2026` }),
  });
  const { manifest } = await project.run();
  const { stdout } = await project.titer(["explain", manifest.slice(7, 13)]);
  for (const stage of ["download", "instances", "adapt", "request", "annotate", "metric", "summarize"])
    expect(stdout).toContain(`─ ${stage}: `);
  for (const file of ["bench.yaml", "data.csv", "prompt.txt", "judge.txt"])
    expect(stdout).toContain(`${file}  sha256:${sha256(project.read(file)).slice(0, 12)}`);
  expect(stdout).toMatch(/served by {2}m-2026 \(6 replies\)[\s\S]*recorded {3}20\d\d-.* UTC/);
  expect(stdout).not.toContain("urgent");
  expect(`sha256:${sha256((await project.titer(["explain", manifest, "--json"])).stdout)}`).toBe(manifest);
});

test("explain --instance shows what was sent then, not what the files say now", async () => {
  const project = await study(JUDGED);
  const { manifest } = await project.run();
  project.write("prompt.txt", "Changed. {question}");
  expect(await project.json("explain", manifest, "--instance", "3")).toMatchObject({
    id: "id3",
    row: { question: "Is case 3 urgent?", correct_answer: "no" },
    prompt: "Answer briefly. Is case 3 urgent?\n",
    trials: [
      {
        reply: { text: "yes" },
        verdicts: [{ judge: "local/judge-a", scores: { accuracy: 4, clarity: 4 } }],
        values: { exact_match: 0, jury_score: 4 },
      },
    ],
  });
  expect((await project.titer(["explain", manifest, "--instance", "id3"])).stdout).toContain(
    "Verdict of local/judge-a: accuracy 4, clarity 4",
  );
  expect(await project.json("explain", manifest, "--instance", "id6")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining('no instance "id6"') },
  });
});

test("diff names the inputs, patches the texts, counts the rows and follows an instance that moved down", async () => {
  const project = await study();
  const first = await project.run();
  const [header, ...rows] = cases(6);
  project.write(
    "data.csv",
    csv([header, ["A new case?", "no"], rows[0], [rows[1][0], "yes"], rows[2], rows[3], rows[4]]),
  );
  project.write("prompt.txt", "Answer at once. {question}");
  project.setBenchmark({ max_tokens: 5 });
  const second = await project.run();
  const diff = await project.json("diff", first.manifest, second.manifest);
  expect(diff.inputs.map(({ name }) => name)).toEqual([
    "benchmark file",
    "data",
    "prompt template",
    "model parameter max_tokens",
  ]);
  expect(diff.rows).toEqual({ added: 1, removed: 1, changed: 1 });
  expect(diff.instances).toMatchObject({ compared: 5, moved: [{ first: "id1", second: "id2" }] });
  const { stdout } = await project.titer(["diff", first.manifest, second.manifest]);
  for (const line of [
    "+max_tokens: 5",
    "-Answer briefly. {question}",
    "+Answer at once. {question}",
    "id1 (now id2): exact_match 0 → 1",
  ])
    expect(stdout).toContain(line);
  expect(stdout).not.toContain("new case");
  expect(await project.json("diff", first.manifest, first.manifest)).toMatchObject({
    inputs: [],
    steps: [],
    instances: { compared: 6, moved: [] },
  });
});

test("rows are paired one to one, and shuffled rows are not reported as changed", () => {
  const prints = (cells: string[]) =>
    cells.map((question, index) =>
      rowDigestsOf({ id: `id${index}`, fields: { question }, correct: null, incorrect: [] }),
    );
  const rows = fc.array(fc.constantFrom("a", "b", "c", "d", "e"));
  fc.assert(
    fc.property(rows, rows, (first, second) => {
      const { pairs, added, removed } = matchRows(prints(first), prints(second));
      expect([new Set(pairs.values()).size, added - removed]).toEqual([pairs.size, second.length - first.length]);
      expect(matchRows(prints(first), prints(first.toSorted()))).toMatchObject({ added: 0, removed: 0, changed: 0 });
    }),
  );
  expect(matchRows(prints(["a", "b", "c"]), prints(["x", "a", "B", "c"]))).toMatchObject({
    added: 1,
    removed: 0,
    changed: 1,
  });
});

test("cite gives every input's full digest, and refuses a run name in place of an id", async () => {
  const project = await study({ benchmark: { ...JUDGED.benchmark, name: "50% of {cases}_\\input" } });
  const { manifest, benchmark } = await project.run();
  for (const flags of [[], ["--format", "bibtex"]]) {
    const { stdout } = await project.titer(["cite", manifest, ...flags]);
    for (const file of ["bench.yaml", "data.csv", "prompt.txt", "judge.txt"])
      expect(stdout).toContain(sha256(project.read(file)));
    expect(stdout).toContain(manifest);
  }
  const { bibtex, methods } = await project.json("cite", manifest);
  expect(bibtex).toContain("50\\% of \\textbraceleft{}cases\\textbraceright{}\\_\\textbackslash{}input");
  expect(methods).toMatch(/local\/judge-a.*exact_match was 0\.500 \(95% interval 0\.188 to 0\.812, n = 6\)/);
  expect(await project.json("cite", benchmark)).toMatchObject({ code: 0, bibtex });
});

test("an id that is unknown or too short is bad input", async () => {
  const project = await study();
  for (const hex of ["ab1", "ab2"]) project.write(`results/default/${hex.padEnd(64, "0")}.json`, "{}");
  expect((await project.json("explain", "ab")).error.message).toContain("could be ab1000000000 and ab2000000000");
  expect(await project.json("verify", "ffff")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("no result") },
  });
});
