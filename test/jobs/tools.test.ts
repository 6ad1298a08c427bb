import { expect, test } from "vitest";
import { digestOf } from "../../cache/digest.ts";
import { PROTOCOLS } from "../../models/protocols.ts";
import { requestFor, targetOf } from "../../models/request.ts";
import { toolUseIn } from "../../models/wire/tool-calling.ts";
import { countMatches } from "../../stages/expected-calls.ts";
import { csv, study } from "../support/study.ts";
import { CALLING, chatCalling, LOOKUP, TOOL_FILES } from "../support/tools.ts";

const resultsIn = ({ body }) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);

/** The model makes these calls, and then says yes. */
const agent = (calls, benchmark = {}, files = {}) =>
  study({
    rows: 1,
    behaviour: (call) => (call.body.messages.at(-1).role === "tool" ? "yes" : { body: chatCalling(calls) }),
    benchmark: { tools: { names: ["lookup"] }, ...benchmark },
    files: { ...TOOL_FILES, ...files },
  });

test("results and errors go back in order, are counted, and are compared with the expected calls", async () => {
  const expected = JSON.stringify([
    { name: "lookup", arguments: { id: 2 } },
    { name: "lookup", arguments: { id: 0 } },
  ]);
  const project = await agent(
    [
      ["lookup", { id: 2 }],
      ["lookup", { id: "x" }],
      ["lookup", "{id"],
      ["rm", {}],
    ],
    { metrics: [{ name: "exact_match" }, { name: "tool_call_match" }] },
    {
      "data.csv": csv([
        ["question", "correct_answer", "expected_calls"],
        ["Q", "yes", expected],
      ]),
    },
  );
  const { scores, caveats } = await project.run();
  const last = project.server.calls.at(-1);
  expect(resultsIn(last)).toEqual([
    "<think>a</think>b",
    "Error: arguments/id must be integer",
    "Error: the arguments are not a JSON object: {id",
    'Error: there is no tool "rm". The tools are: lookup.',
  ]);
  expect(last.body.messages[1].tool_calls[2].function.arguments).toBe("{}");
  expect(Object.fromEntries(Object.entries(scores).map(([name, { mean }]) => [name, mean]))).toMatchObject({
    exact_match: 1,
    num_tool_calls: 4,
    num_unknown_tool_calls: 1,
    num_bad_argument_calls: 2,
    tool_call_match: 0,
    tool_call_recall: 0.5,
    tool_call_precision: 0.25,
  });
  expect([caveats, project.read("ran.log")]).toEqual([[], "2\n"]);
});

test("what can't work is refused before any call", async () => {
  const project = await agent([]);
  project.setModels({ api: "openai-completions" });
  await expect(project.run()).rejects.toThrow("local/m (openai-completions) has no tool calling");
  project.setModels({ allow_private: true });
  project.setBenchmark({ access: "private" });
  await expect(project.run()).rejects.toThrow("tool/lookup may not see private text");
  project.setBenchmark();
  project.write(
    "data.csv",
    csv([
      ["question", "correct_answer", "expected_calls"],
      ["Q", "yes", '[{"name":"look"}]'],
    ]),
  );
  await expect(project.run()).rejects.toThrow("which is not offered");
  project.edit("plugins/tools.ts", '"integer"', '"whole"');
  await expect(project.run()).rejects.toThrow("the tool lookup has a bad JSON Schema");
  expect(project.server.calls).toEqual([]);
});

test("a reply to a request that offers no tools keeps the fields that it had", async () => {
  const project = await agent([["lookup", { id: 0 }]], { tools: undefined });
  const result = await project.run();
  expect(result.caveats.join()).toContain("No tool was run");
  expect(
    project
      .filesUnder(".titer/blobs")
      .filter((name) => project.read(name).includes('"outcome":"tool_call"'))
      .map((name) => project.read(name).includes("tool_use")),
  ).toEqual([false]);
});

test("a loose expectation doesn't use up the call that a strict one needs", () => {
  const made = [1, 2].map((id) => ({ name: "a", arguments: { id } }));
  expect(countMatches([{ name: "a" }, { name: "a", arguments: { id: 1 } }], made)).toBe(2);
  expect(countMatches([{ name: "a" }, { name: "a" }, { name: "a" }], made)).toBe(2);
});

test("the bytes of a request with tools are pinned, since changing them bills every user again", () => {
  const bodies = Object.entries(CALLING).map(([api, response]) => {
    const { calls, messages } = toolUseIn(PROTOCOLS[api].toolCalling, JSON.stringify(response));
    const results = calls.map(({ id, name }, index) => ({ id, name, text: "r", isError: index === 1 }));
    const target = targetOf(
      { api, wireName: "m", extraBody: {}, endpoint: { revision: "r" } },
      { maxTokens: 64, temperature: 0, stop: [], completions: 1 },
    );
    const question = { prompt: "Q", tools: [LOOKUP], rounds: [{ messages, results, laterMessages: 0 }] };
    return [api, digestOf(requestFor(target, question, { trial: 0, attempt: 0 }).body).slice(7, 23)];
  });
  expect(Object.fromEntries(bodies)).toMatchInlineSnapshot(`
    {
      "anthropic-messages": "d7848baa6b5e06b6",
      "azure-openai": "96f83af98a9a03cb",
      "bedrock-converse": "d5ef4d093578cf4d",
      "gemini": "737a5478045aa6fa",
      "openai-chat": "96f83af98a9a03cb",
      "openai-responses": "59aaa90c66088768",
      "vertex": "737a5478045aa6fa",
    }
  `);
});
