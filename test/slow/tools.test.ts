import { expect, test } from "vitest";
import { folder } from "../support/folder.ts";
import { DIALOGUE, interview } from "../support/interview.ts";
import { study } from "../support/study.ts";
import { chatCalling, TOOL_FILES } from "../support/tools.ts";

const agent = (callsFor, tools = { names: ["lookup"] }) =>
  study({
    rows: 2,
    behaviour: (call) => (call.body.messages.at(-1).role === "tool" ? "yes" : { body: chatCalling(callsFor(call)) }),
    benchmark: { access: "public", tools },
    files: TOOL_FILES,
  });

test("a tool runs again after an edit to its code or data, and never for verify or after an import", async () => {
  const project = await agent(() => [["lookup", { id: 0 }]]);
  expect((await project.status()).calls).toMatchObject({ needed: 2, needed_at_most: 22 });
  await project.run();
  await project.run();
  expect([project.server.take().length, project.read("ran.log")]).toEqual([4, "0\n"]);

  project.edit("plugins/tools.ts", "trouble", "bother");
  // Only the tool is sure to run again.
  expect((await project.status()).calls).toMatchObject({ needed: 1, needed_at_most: 21 });
  await project.run();
  expect([project.server.take().length, project.read("ran.log")]).toEqual([0, "0\n0\n"]);
  project.write("doses.txt", "<think>6</think> mg");
  expect((await project.status()).reasons.join()).toContain("a tool");
  const { manifest } = await project.run();
  expect(project.server.take().map(({ prompt }) => prompt)).toEqual(Array(2).fill("<think>6</think> mg"));

  project.write("ran.log", "");
  expect((await project.titer(["bundle", "-o", "b.zip"])).code).toBe(0);
  for (const args of [["cases"], ["b.zip", "--run-plugins"]])
    expect(await project.titer(["verify", ...args])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/derived again/),
    });
  const stranger = folder(Object.fromEntries(Object.keys(TOOL_FILES).map((name) => [name, project.read(name)])));
  expect((await stranger.titer(["import", project.path("b.zip")])).code).toBe(0);
  const again = await stranger.titer(["run", "--json"]);
  expect(project.manifest({ manifest }).scores, again.stderr).toMatchObject(JSON.parse(again.stdout).runs[0].scores);
  expect([project.server.take(), project.read("ran.log"), stranger.read("ran.log")]).toEqual([[], "", ""]);
});

test("the methods and the citation name the tools, and don't take their calls for missing answers", async () => {
  const project = await agent(() => [["lookup", { id: 0 }]]);
  const { manifest } = await project.run();
  await project.titer(["export", "-o", "paper"]);
  const [methods, cited] = [project.read("paper/methods.md"), (await project.json("cite", manifest)).methods];
  expect(methods).toContain("The tool lookup was run locally");
  expect(cited).toContain("The model could call the tool lookup.");
  expect(methods + cited).not.toMatch(/tool call alone|Requests to a tool/);
});

test.each([13, 14])("a tool that throws or hangs leaves only its instance missing (%i)", async (id) => {
  const project = await agent(({ prompt }) => [["lookup", { id: prompt.includes("case 0") ? 0 : id }]]);
  project.write("titer.yaml", `${project.read("titer.yaml")}tools: { lookup: { limits: { timeout_seconds: 2 } } }\n`);
  const { status, scores } = await project.run();
  expect([status, scores.exact_match]).toMatchObject(["incomplete", { mean: 1, n: 1, missing: 1 }]);
  project.server.take();
  project.edit("plugins/tools.ts", `if (id === ${id})`, 'if (id > 2) return "none"; if (false)');
  expect((await project.run()).status).toBe("complete");
  expect(project.server.take().map(({ prompt }) => prompt)).toEqual(["none"]);
});

test("SQL only reads, its errors go to the model, and a tool gets only the columns that it sees", async () => {
  const queries = [
    "DELETE FROM t",
    "SELECT m FROM t",
    "SELECT n FROM t",
    "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT n FROM c",
  ];
  const project = await agent(() => [...queries.map((query) => ["sql", { query }]), ["chart", ""]], {
    names: ["sql", "chart"],
  });
  await project.run({ maxEvalInstances: 1 });
  const [, , ...results] = project.server.calls.at(-1).body.messages.map(({ content }) => content);
  expect(results).toEqual([
    "Error: send one SELECT statement.",
    "Error: no such column: m.",
    '{"columns":["n"],"rows":[[9007199254740993],["a"]]}',
    JSON.stringify({ columns: ["n"], rows: Array(100).fill([1]), truncated: true }),
    expect.stringMatching(/^\{"question":"Is case \d urgent\?"\}$/),
  ]);
});

test("a model that never stops calling is scored at the limit, and a higher limit pays only for the new rounds", async () => {
  const project = await agent(() => [], { names: ["lookup"], max_rounds: 2 });
  project.server.behaviour = () => ({ body: chatCalling([["lookup", { id: 0 }]]) });
  const { scores } = await project.run();
  expect([scores.exact_match, scores.turn_limit_reached]).toMatchObject([{ mean: 0, n: 2 }, { mean: 1 }]);
  expect(project.server.take()).toHaveLength(6);
  project.setBenchmark({ tools: { names: ["lookup"], max_rounds: 3 } });
  await project.run();
  expect(project.server.take()).toHaveLength(2);
});

test("in a dialogue, rounds keep their places, and the patient hears neither calls nor results", async () => {
  const project = await interview({ tools: { names: ["lookup"] }, dialogue: DIALOGUE });
  for (const [name, text] of Object.entries(TOOL_FILES)) project.write(name, text);
  project.server.behaviour = ({ model, body, prompt }) => {
    if (model === "other") return "Pain";
    if (prompt === "What is it?") return "flu";
    if (body.messages.at(-1).role === "user") return { body: chatCalling([["lookup", { id: 1 }]]) };
    return body.messages.length < 6 ? "Where?" : "Final";
  };
  expect((await project.run()).scores.exact_match.mean).toBe(0.5);
  const lastTo = (name) =>
    project.server.calls
      .findLast(({ model }) => model === name)
      .body.messages.slice(1)
      .map(({ content }) => content);
  expect(lastTo("m")).toEqual([
    "Hello?",
    "Pain",
    null,
    "10 mg",
    "Where?",
    "Pain",
    null,
    "10 mg",
    "(No answer.)",
    "What is it?",
  ]);
  expect(lastTo("other")).toEqual(["Hello?", "Pain", "Where?"]);
});
