import { describe, expect, test } from "vitest";
import { findPath, valuesAt } from "../../base/formats/field-path.ts";
import { listRepr, titleCase } from "../../base/python.ts";
import { declared, jsonl } from "../support/declared.ts";
import { csv } from "../support/study.ts";

const SHORT = { task: "short_answer", prompt: "<{q}>", answer: "a" };
const sent = (project) =>
  project.server
    .take()
    .map(({ prompt }) => prompt.trim())
    .sort();
const inferred = (project, result) => project.manifest(result).data[0].inferred;

describe("fields", () => {
  test("text comes out as Python writes it", () => {
    expect(titleCase("MAIN OUTCOME(S) it's 2nd ßx")).toBe("Main Outcome(S) It'S 2Nd Ssx");
    expect(listRepr(JSON.stringify(["it's", `'"`, "é\u00a0\u2009\n\\\u{e0001}😀"]))).toBe(
      `["it's", '\\'"', 'é\\xa0\\u2009\\n\\\\\\U000e0001😀']`,
    );
    expect(["[]", "[1]", "text"].map(listRepr)).toEqual(["[]", "[1]", "text"]);
  });

  test("a path picks the first item with a key's value", () => {
    const items = [11, 1, 1].map((rank, text) => ({ of: { rank }, text }));
    const row = { "a.b": JSON.stringify(items), "c[d=1]": '["own"]' };
    const at = (path: string) => valuesAt(findPath(path, Object.keys(row)), row);
    expect(["a.b[of.rank=1].text", "a.b[of.rank=2].text", "c[d=1].0"].map(at)).toEqual([["1"], undefined, ["own"]]);
  });

  test("a question beside the list that the answer is picked from is not taken for the answer", async () => {
    const item = { q: "one", answers: [{ rank: 1, text: "yes" }] };
    const benchmark = { ...SHORT, fields: { q: "item.q" }, answer: "item.answers[rank=1].text" };
    const project = await declared(benchmark, { "data.jsonl": jsonl([{ item }, { item }]) });
    const warned = async () => (await project.report()).warnings.join();
    expect(await warned()).not.toContain("shows the model");
    project.setBenchmark({ fields: { q: "item.answers.*.text" } });
    expect(await warned()).toContain("shows the model");
  });

  test("values are cut, cleaned, mapped and paired, and unequal lists name their row", async () => {
    const row = { heads: ["AIM*", " *OLD"], texts: ["x", "y"], a: "yes" };
    const q = { from: "heads.*", remove: "\\*", clean: ["trim", "title"], map: { Old: "New" }, beside: "texts.*" };
    const project = await declared({ ...SHORT, fields: { q } }, { "data.jsonl": jsonl([row, row]) });
    await project.run();
    expect(sent(project)).toEqual(["<Aim x\nNew y>"]);
    project.write("data.jsonl", jsonl([row, { ...row, texts: ["SECRET"] }]));
    await expect(project.run()).rejects.toThrow('data.jsonl:2: row 2 has lists of 2 and 1 items to pair for "q"');
    project.setBenchmark({ fields: { q: { ...q, remove: "(" } } });
    await expect(project.run()).rejects.toThrow('"remove" is not a regular expression');
  });
});

describe("rows", () => {
  test("cells stay as typed unless they are cleaned", async () => {
    const project = await declared(SHORT, { "data.csv": 'q,a\n"\x85one\r\ntwo\rthree\ufeff ",yes\n' });
    await project.run();
    expect(sent(project)).toEqual(["<\x85one\r\ntwo\rthree\ufeff >"]);
    project.setBenchmark({ clean: ["newlines", "trim"] });
    await project.run();
    expect(sent(project)).toEqual(["<one\ntwo\nthree\ufeff>"]);
  });

  test("repeats collapse to the first position and the last answer, and kept rows are numbered", async () => {
    const project = await declared(
      { ...SHORT, prompt: "{n} {q} {site}", collapse: "Q", row_number: "n", filter: { a: { not: "" } } },
      { "data.csv": "q,a,site\nskip,,p\none,no,q\ntwo,yes,r\none,yes,s\none,yes,t\nthree,yes,u\n" },
      () => "yes",
    );
    const result = await project.run();
    expect(sent(project)).toEqual(["1 one t", "2 two r", "3 three u"]);
    expect(result.scores.exact_match.mean).toBe(1);
    expect(inferred(project, result)).toContain("2 repeated rows collapsed, and 1 answer overruled by a later one");
    project.setBenchmark({ collapse: "absent" });
    await expect(project.run()).rejects.toThrow('no column "absent"');
  });

  test("each unpivoted column makes a row", async () => {
    const fields = { a: { from: "column", map: { right: "yes", wrong: "no" } } };
    const project = await declared(
      { ...SHORT, prompt: "{q} {value}", unpivot: ["right", "wrong"], fields, filter: { value: { not: "" } } },
      { "data.csv": "q,right,wrong\none,true,false\ntwo,true,\n" },
      ({ prompt }) => (prompt.includes("true") ? "yes" : "no"),
    );
    expect(await project.run()).toMatchObject({ instances: 3, scores: { exact_match: { mean: 1 } } });
  });

  test("aligned files are columns, and must be as many and as long as each other", async () => {
    const project = await declared(
      { ...SHORT, source: [{ path: "z.txt" }, { path: "y.txt" }], format: "text", aligned_lines: ["q", "a"] },
      { "z.txt": "one\r\n\nthree\n", "y.txt": "yes\nyes\nyes" },
    );
    await project.run();
    expect(sent(project)).toEqual(["<>", "<one>", "<three>"]);
    project.write("y.txt", "yes\nyes\n");
    await expect(project.run()).rejects.toThrow("z.txt: the aligned files have 3 and 2 lines");
    project.setBenchmark({ source: { path: "z.txt" } });
    await expect(project.run()).rejects.toThrow("names 2 columns, and there is 1 file");
    project.setBenchmark({ format: undefined });
    await expect(project.run()).rejects.toThrow("only text files have lines to align");
  });
});

test("a cap that two splits share keeps HELM's rows, is in the run's name, and verifies", async () => {
  const rows = (split: string) => csv([["q", "a"], ...[0, 1, 2, 3, 4].map((row) => [`${split}${row}`, "yes"])]);
  const source = ["test", "dev"].map((split) => ({ path: `${split}.csv`, split }));
  const project = await declared(
    { ...SHORT, source, shares_cap_with: "dev" },
    { "test.csv": rows("test"), "dev.csv": rows("dev") },
  );
  // NumPy's order for ten is 2 8 4 9 1 6 7 3 0 5.
  const result = await project.run({ maxEvalInstances: 5 });
  expect(sent(project)).toEqual(["<test3>", "<test4>"]);
  expect(result.name).toContain("max_eval_instances=5");
  expect(project.manifest(result).sample).toMatchObject({ rows: 5, instances: 2, cap: 5 });
  expect(await project.json("verify", result.manifest)).toMatchObject({ status: "verified" });
  expect(await project.status({ maxEvalInstances: 6 })).toMatchObject({ calls: { needed: 1 } });
  expect(await project.run({ maxEvalInstances: 4, sample: "stable" })).toMatchObject({ instances: 4 });
  expect(await project.run()).toMatchObject({ name: "cases:model=local/m", instances: 5 });
  await expect(project.run({ maxEvalInstances: 1 })).rejects.toThrow("the whole cap of 1 goes to rows of another");
  project.setBenchmark({ shares_cap_with: "validation" });
  await expect(project.run()).rejects.toThrow('no row is in the split "validation"');
});
