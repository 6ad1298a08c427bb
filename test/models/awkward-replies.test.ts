// One contract for every protocol: a response is an answer only on positive evidence.
import * as Either from "effect/Either";
import { describe, expect, test } from "vitest";
import { WIRE_APIS } from "../../models/model.ts";
import { PROTOCOLS } from "../../models/protocols.ts";
import { jury, study } from "../support/study.ts";

const chat = ({ text, tool, cut, usage: [input, output] }) => ({
  choices: [
    {
      finish_reason: cut ? "length" : "stop",
      message: { content: text, tool_calls: tool ? [{ function: { name: "search" } }] : [] },
    },
  ],
  usage: { prompt_tokens: input, completion_tokens: output },
});

const parts = (text, tool, call) => [...(text === null ? [] : [{ text }]), ...(tool ? [call] : [])];

const gemini = ({ text, tool, cut, usage: [input, output] }) => ({
  candidates: [
    { finishReason: cut ? "MAX_TOKENS" : "STOP", content: { parts: parts(text, tool, { functionCall: {} }) } },
  ],
  usageMetadata: { promptTokenCount: input, candidatesTokenCount: output },
});

/** Writes a generation in each protocol's shape. A `text` of null means that the response holds none. */
const SHAPES = {
  "openai-chat": chat,
  "azure-openai": chat,
  "openai-completions": ({ text, tool, cut, usage: [input, output] }) => ({
    choices: [{ finish_reason: cut ? "length" : tool ? "tool_calls" : "stop", text: text ?? (output ? "" : null) }],
    usage: { prompt_tokens: input, completion_tokens: output },
  }),
  "openai-responses": ({ text, tool, cut, usage: [input, output] }) => ({
    status: cut ? "incomplete" : "completed",
    error: null,
    output: [{ type: "message", content: parts(text, false, {}) }, ...(tool ? [{ type: "function_call" }] : [])],
    usage: { input_tokens: input, output_tokens: output },
  }),
  "anthropic-messages": ({ text, tool, cut, usage: [input, output] }) => ({
    stop_reason: cut ? "max_tokens" : tool ? "tool_use" : "end_turn",
    content: parts(text, tool, { type: "tool_use" }),
    usage: { input_tokens: input, output_tokens: output },
  }),
  gemini,
  vertex: gemini,
  "bedrock-converse": ({ text, tool, cut, usage: [input, output] }) => ({
    stopReason: cut ? "max_tokens" : tool ? "tool_use" : "end_turn",
    output: { message: { content: parts(text, tool, { toolUse: {} }) } },
    usage: { inputTokens: input, outputTokens: output },
  }),
};

const read = (api, status, body) =>
  Either.merge(PROTOCOLS[api].read({ status, body: typeof body === "string" ? body : JSON.stringify(body) }));

const RETRIED = { kind: "transient" };
const estimated = (input, output) => ({ text: "B", usage: { input, output, implausible: true } });

const GENERATIONS = [
  [{ text: null, usage: [0, 0] }, RETRIED],
  [{ text: null, usage: [10, 0] }, RETRIED],
  [{ text: null, usage: [] }, RETRIED],
  [{ text: "", usage: [0, 0] }, RETRIED],
  [{ text: null, cut: true, usage: [0, 0] }, RETRIED],
  [{ text: "\n", usage: [0, 0] }, RETRIED],
  [
    { text: "\n", usage: [10, 1] },
    { outcome: "answered", text: "\n" },
  ],
  [
    { text: "\n", usage: [] },
    { outcome: "answered", text: "\n" },
  ],
  [{ text: "\n", cut: true, usage: [0, 0] }, { outcome: "truncated" }],
  [{ beside: { error: { code: 200, message: "success" } } }, { outcome: "answered", text: "B" }],
  [{ beside: { error: { code: "0", message: "ok" } } }, { outcome: "answered", text: "B" }],
  [{ text: null, usage: [0, 0], beside: { error: { code: 200, message: "success" } } }, RETRIED],
  [
    { text: "", usage: [10, 0] },
    { outcome: "answered", text: "", usage: { input: 10, output: 0 } },
  ],
  [
    { text: null, usage: [10, 1] },
    { outcome: "answered", text: "" },
  ],
  [
    { text: null, cut: true },
    { outcome: "truncated", text: "" },
  ],
  [
    { text: null, tool: true },
    { outcome: "tool_call", text: "" },
  ],
  [{ text: "\n", tool: true }, { outcome: "tool_call" }],
  [
    { text: "<think>Search.</think>", tool: true },
    { outcome: "tool_call", text: "" },
  ],
  [{ text: '<tool_call>{"name": "search"}</tool_call>' }, { outcome: "tool_call" }],
  [{ text: "<|channel|>commentary to=functions.search<|message|>{}" }, { outcome: "tool_call", text: "" }],
  [{ tool: true }, { outcome: "answered", text: "B" }],
  [{ text: "<unused94>thought\nIt is A" }, { outcome: "truncated", text: "" }],
  [
    { text: "Here is my thought process: A", cut: true },
    { outcome: "truncated", text: "" },
  ],
  [{ usage: ["10", "3"] }, { text: "B", usage: { input: 10, output: 3 } }],
  [{ usage: [0, 0] }, estimated(null, null)],
  [{ usage: [-1, 3] }, estimated(null, 3)],
  [{ usage: [10, "many"] }, estimated(10, null)],
  [{ usage: [{}, 2 ** 32] }, estimated(null, null)],
  [{ beside: { usage: "none", usageMetadata: [], model: 7, modelVersion: 7 } }, { text: "B", served: null }],
  [{ beside: { error: { code: 502, message: "Upstream failed" } } }, RETRIED],
  [{ beside: { error: "Out of memory" } }, RETRIED],
  [{ beside: { error: { code: 429, message: "Too many input tokens this minute" } } }, RETRIED],
  [{ text: "The prompt is too long. Insufficient credits.", beside: { error: { code: 500 } } }, RETRIED],
  [{ beside: { error: { code: 0, message: "" } } }, { outcome: "answered", text: "B" }],
  [{ text: null, beside: { status: "failed", error: { code: "bio_policy" } } }, { outcome: "filtered" }],
  [{ text: null, beside: { error: { code: "context_length_exceeded" } } }, { outcome: "too_long" }],
];

const REASONED = [
  "<think>It is A.</think>\n\nB",
  "\n<Thinking>It is A.</Thinking>B",
  "<thought>It is A.</thought>B",
  "<seed:think>It is A.</seed:think>B",
  "<reasoning>It is A.</reasoning>B",
  "<think></think><think>It is A.</think>B",
  'It is A. Or "C"</think>B',
  "It is A.<unused95>B",
  "<unused94>thought\nIt is A.<unused95>B",
  "<|channel>thought\nIt is A.<channel|>B",
  "<|channel|>analysis<|message|>It is A.<|end|><|start|>assistant<|channel|>final<|message|>B<|return|>",
  "analysisIt is A.assistantfinalB",
  "[THINK]It is A.[/THINK]B",
  "◁think▷It is A.◁/think▷B",
  "<|START_THINKING|>It is A.<|END_THINKING|><|START_RESPONSE|>B<|END_RESPONSE|>",
  "<|begin_of_thought|>It is A.<|end_of_thought|>\n<|begin_of_solution|>\nB\n<|end_of_solution|>",
  "<|inner_prefix|>It is A.<|inner_suffix|>B",
  "It is A.\n[BEGIN FINAL RESPONSE]\nB\n[END FINAL RESPONSE]\n<|end|>",
  "<think>It is A.</think><response>B</response>",
  "Here is my thought process:\nIt is A.\nHere is my response:\nB",
  "## Thinking\n\nIt is A.\n\n## Final Response\n\nB",
];

const ORDINARY = [
  "analysis of the urine shows B",
  "Here is my response: B",
  "Here is my thought process: B fits best.",
  "## Thinking\nThe patient's thinking is disordered.",
  "B <reasoning>It fits.</reasoning>",
  "<response>B</response>",
  "Remove the </think> tag, or `[/THINK]`.",
  " I think <5 mg is safe. ",
];

const error = (message, more = {}) => ({ error: { message, ...more } });

const FILTERED = [
  ...["invalid_prompt", "bio_policy", "cyber_policy"].map((code) => [400, error("No.", { code })]),
  [400, error("Output blocked by content filtering policy")],
  [400, error("No.", { innererror: { code: "ResponsibleAIPolicyViolation" } })],
  [400, error("Provider returned error", { metadata: { raw: "Content Exists Risk" } })],
  [403, { error: "Content violates usage guidelines." }],
  [403, error("No.", { code: "content_filter" })],
  [400, error("Your prompt was flagged. It must follow our usage policy.", { code: "invalid_prompt" })],
];

const PROXY_BLOCK = error("Access to this host was blocked by your organization's content filter");

const REJECTED = [
  [400, error("messages must be a non-empty array", { code: "invalid_prompt" })],
  [400, error("Invalid Responses API request", { code: "invalid_prompt" })],
  [400, PROXY_BLOCK],
];

const TOO_LONG = [
  [
    422,
    {
      error: "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens and 64 `max_new_tokens`",
    },
  ],
  [400, { message: "The input (9000 tokens) is longer than the model's context length (8192 tokens)." }],
  [400, error("You passed 9000 input tokens and requested 1 output tokens. The context length is only 8192 tokens")],
  [400, { message: "Too many input tokens. Max input tokens: 8192, request input token count: 9000" }],
  [400, error("Input tokens exceed the configured limit of 272000 tokens.")],
  [400, { error: "This model's maximum prompt length is 131072 but the request contains 140000 tokens." }],
  [400, error("Your request exceeded model token limit: 8192")],
  [400, { message: "Current length is 9000 while limit is 8192" }],
  [400, error("input length and `max_tokens` exceed context limit: 199999 + 64 > 200000")],
  [400, [error("The input token count (9000) exceeds the maximum number of tokens allowed (8192).")]],
  [500, error("the request exceeds the available context size")],
];

const FATAL = [
  [429, error("No.", { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } })],
  [400, error("You have reached your specified workspace API usage limits.")],
  [400, error("This organization has been disabled.")],
  [400, error("User location is not supported for the API use.")],
  [400, error("No.", { code: "billing_hard_limit_reached" })],
  [400, { message: "The provided model identifier is invalid." }],
  [400, error("max_tokens: 90000 > 64000, which is the maximum allowed number of output tokens")],
  [
    422,
    {
      error: "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 50 `inputs` tokens and 8193 `max_new_tokens`",
    },
  ],
  [403, "<html>This page is blocked by your company's content filtering policy.</html>"],
  [403, PROXY_BLOCK],
  [403, error("This content has been blocked.")],
];

const TRANSIENT = [
  [200, { choices: [{ finish_reason: null, message: { content: "\n" }, text: "\n" }] }],
  [429, error("Too many input tokens, please wait.")],
  [429, error("You exceeded your current quota, please check your plan and billing details.")],
  [500, error("context deadline exceeded")],
  [200, { choices: [{ message: { content: "B" }, text: "B", error: { message: "Disconnected" } }] }],
];

describe.each(WIRE_APIS)("%s", (api) => {
  const generated = ({ beside = {}, ...generation }) =>
    read(api, 200, { ...SHAPES[api]({ text: "B", usage: [10, 3], ...generation }), ...beside });

  test.each(GENERATIONS)("reads %j as %j", (generation, meaning) =>
    expect(generated(generation)).toMatchObject(meaning),
  );

  test.each([
    ["word ", [1, 1], { input: null, output: null, implausible: true }],
    ["word ", [60, 5], { input: 60, output: null, implausible: true }],
    ["word ", [60, 880], { input: 60, output: 880 }],
    ["     ", [60, 40], { input: 60, output: 40 }],
  ])("reads the usage of a long run of %j, reported as %j", (piece, usage, believed) =>
    expect(generated({ text: `B ${piece.repeat(880)}`, usage }).usage).toEqual(believed),
  );

  test.each(REASONED)("splits %j", (text) =>
    expect(generated({ text })).toMatchObject({
      outcome: "answered",
      text: "B",
      reasoning: expect.stringContaining("It is A."),
    }),
  );

  test.each(ORDINARY)("leaves %j alone", (text) =>
    expect(generated({ text })).toMatchObject({ outcome: "answered", text }),
  );

  describe.each([
    [{ outcome: "filtered" }, FILTERED],
    [{ outcome: "too_long" }, TOO_LONG],
    [{ kind: "fatal" }, FATAL],
    [{ kind: "rejected" }, REJECTED],
    [RETRIED, TRANSIENT],
  ])("gives %j", (meaning, errors) =>
    test.each(errors)("for %i %j", (status, body) => expect(read(api, status, body)).toMatchObject(meaning)),
  );
});

const answerWith = (usage) => ({ choices: [{ finish_reason: "stop", message: { content: "yes" } }], usage });

test.each([
  [{ completion_tokens: 5, total_tokens: 115, completion_tokens_details: { reasoning_tokens: 100 } }, 105],
  [{ completion_tokens: 5, completion_tokens_details: { reasoning_tokens: 100 } }, 105],
  [{ completion_tokens: 5, total_tokens: 115 }, 105],
  [{ completion_tokens: 105, total_tokens: 115, completion_tokens_details: { reasoning_tokens: 100 } }, 105],
])("reasoning is counted once in %j", (usage, output) =>
  expect(read("openai-chat", 200, answerWith({ prompt_tokens: 10, ...usage })).usage).toEqual({ input: 10, output }),
);

test("input that is written to a prompt cache costs a quarter more", async () => {
  const usage = { prompt_tokens: 1e6, completion_tokens: 1, prompt_tokens_details: { cache_write_tokens: 1e6 } };
  const model = { price: { input: 1, output: 0 } };
  const project = await study({ rows: 1, model, behaviour: () => ({ body: answerWith(usage) }) });
  const result = await project.run();
  expect(result.usage).toMatchObject([{ spent: 1.25 }]);
  expect(project.manifest(result).model.tokens).toEqual({ input: 1e6, output: 1, cache_write: 1e6 });
  expect((await project.run()).usage).toMatchObject([{ spent: 0, saved: 1.25 }]);
});

test.each([0, -1])("usage of %i doesn't get past the spending limit", async (count) => {
  const project = await study({
    rows: 60,
    model: { price: { input: 1000, output: 0 } },
    behaviour: () => ({ body: answerWith({ prompt_tokens: count, completion_tokens: count }) }),
  });
  const result = await project.run({ maxCost: 0.5 });
  expect(result).toMatchObject({ status: "incomplete", caveats: [expect.stringContaining("are estimates")] });
  expect(result.usage[0].spent).toBeGreaterThan(0);
  expect(result.usage[0].spent).toBeLessThanOrEqual(0.5);
});

test("a tool call is counted and named, and its result verifies", async () => {
  const call = { body: chat({ text: null, tool: true, cut: false, usage: [10, 3] }) };
  const project = await study({ rows: 2, benchmark: { metrics: [jury(["a"])] }, behaviour: () => call });
  const result = await project.run();
  expect(result).toMatchObject({ status: "complete", outcomes: { answered: 0, tool_call: 2 } });
  expect(result.caveats).toContainEqual(expect.stringContaining("made a tool call and gave no answer in 2 replies"));
  expect((await project.json("verify", result.manifest)).status).toBe("verified");
});

test.each([
  ["gemini-3.6-flash", [expect.stringContaining("ignores the temperature")]],
  ["gemini-3.1-pro", []],
])("%s has the caveats %j", async (model, caveats) => {
  const project = await study({ rows: 1, model: { model } });
  const result = await project.run();
  expect(result.caveats).toEqual(caveats);
  expect((await project.json("verify", result.manifest)).status).toBe("verified");
});
