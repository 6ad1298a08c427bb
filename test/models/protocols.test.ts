import * as Either from "effect/Either";
import { describe, expect, test } from "vitest";
import { WIRE_APIS } from "../../models/model.ts";
import { PROTOCOLS } from "../../models/protocols.ts";
import { reasoningFor } from "../../models/reasoning.ts";
import { requestFor, targetOf } from "../../models/request.ts";
import { folder } from "../support/folder.ts";
import { loopback } from "../support/loopback.ts";
import { CONVERSATION, SUCCESSES, studyOf } from "../support/providers.ts";
import { study } from "../support/study.ts";

const KEY = "sk-test-0123456789";

const golden = (api, wireName = "m:1", extraBody = {}) => {
  const model = { api, wireName, extraBody, endpoint: { revision: "r1" }, reasoning: reasoningFor(api, wireName) };
  const target = targetOf(model, { maxTokens: 1, temperature: 0, stop: ["END", "\n"], completions: 1 });
  const before = [{ role: "system", content: "Be brief." }, ...CONVERSATION.turns];
  const { route, body, key } = requestFor(target, { before, prompt: "5 µg?" }, { trial: 0, attempt: 0 });
  return `${api}\n${route}\n${body}\n${key}\n`;
};

// If this fails, the change would make every user pay for their calls again.
test("golden requests", () =>
  expect(
    [
      ...[...WIRE_APIS, "huggingface"].map((api) => golden(api)),
      golden("azure-openai", "m:1", { "api-version": "2024-10-21" }),
      golden("openai-chat", "o3-mini"),
      golden("openai-responses", "gpt-5"),
      golden("openai-chat", "deepseek-ai/DeepSeek-R1"),
      golden("anthropic-messages", "claude-opus-4-7"),
      golden("gemini", "gemini-2.5-pro", { generationConfig: { seed: 7, temperature: null }, safetySettings: [] }),
    ].join("\n"),
  ).toMatchFileSnapshot("../fixtures/golden-requests.txt"));

test.each([
  [
    undefined,
    [
      "gpt-4o",
      "gpt-35-turbo",
      "claude-sonnet-4-20250514",
      "claude-3-7-sonnet-20250219",
      "claude-opus-4-6",
      "gemini-2.0-flash",
      "llama-3.3-70b",
      "olmo2",
    ],
  ],
  [true, ["o1", "openai/o4-mini", "gpt-5-mini", "claude-sonnet-5", "us.anthropic.claude-opus-4-8"]],
  [false, ["gemini-2.5-pro", "gemini-3-flash", "deepseek-reasoner", "us.deepseek.r1-v1:0", "gpt-oss-20b"]],
])("by their names, strict is %s for %j", (strict, names) => {
  for (const name of names) expect([name, reasoningFor("openai-chat", name)?.strict]).toEqual([name, strict]);
});

test.each([
  ["openai-chat", "/v1", "/v1/chat/completions", { authorization: `Bearer ${KEY}` }],
  ["openai-completions", "/v1", "/v1/completions", { authorization: `Bearer ${KEY}` }],
  ["openai-responses", "/v1", "/v1/responses", { authorization: `Bearer ${KEY}` }],
  ["azure-openai", "/openai", "/openai/v1/chat/completions", { "api-key": KEY }],
  ["anthropic-messages", "/v1", "/v1/messages", { "x-api-key": KEY, "anthropic-version": "2023-06-01" }],
  ["gemini", "", "/v1beta/models/m:generateContent", { "x-goog-api-key": KEY }],
  [
    "vertex",
    "/v1/projects/p/locations/l",
    "/v1/projects/p/locations/l/publishers/google/models/m:generateContent",
    { authorization: `Bearer ${KEY}` },
  ],
  ["bedrock-converse", "", "/model/m/converse", { authorization: `Bearer ${KEY}` }],
])("%s is called, scored, explained, and replayed by a stranger", async (api, base, url, headers) => {
  const server = await loopback(() => ({ body: SUCCESSES[api]("yes\nand more") }));
  const project = await studyOf(
    { api, base_url: server.url + base, api_key_env: "KEY", reasoning: { tokens: 7 } },
    { rows: 2, benchmark: { ...CONVERSATION, access: "public" } },
  );
  const result = await project.run({ env: { KEY } });
  expect(result).toMatchObject({
    status: "complete",
    scores: { exact_match: { mean: 0.5 } },
    usage: [{ calls: 2, input_tokens: 20, output_tokens: 6 }],
  });
  expect(server.seen[0]).toMatchObject({
    url,
    headers,
    raw: expect.stringMatching(/:71,.*Be brief\..*Hello.*Is case 0|:71}.*Be brief/),
  });
  const [trial] = (await project.json("explain", result.manifest, "--instance", "0")).trials;
  expect(trial).toMatchObject({ reply: { text: "yes\nand more", reasoning: "hm" }, answers: ["yes"] });

  await project.json("bundle", "-o", "bag");
  const stranger = folder();
  await stranger.json("import", project.path("bag"));
  expect((await stranger.json("run")).runs).toMatchObject([{ manifest: result.manifest, calls: { made: 0 } }]);
});

describe("a response", () => {
  const message = (stop_reason) => ({ stop_reason, content: [] });
  const candidate = (finishReason) => ({ candidates: [{ finishReason }] });
  const conversed = (stopReason) => ({ stopReason, output: { message: { content: [{ text: "Blocked." }] } } });
  const incomplete = (reason) => ({ status: "incomplete", incomplete_details: { reason }, output: [] });
  const error = (text, more = {}) => ({ error: { message: text, ...more } });

  test.each([
    ["openai-completions", 200, SUCCESSES["openai-completions"]("B"), { logprobs: [["B", -0.25]] }],
    [
      "openai-completions",
      200,
      '{"choices":[{"text":"B","logprobs":{"content":[{"token":"B","logprob":-0.0}]}}]}',
      { logprobs: [["B", 0]] },
    ],
    [
      "openai-completions",
      400,
      { message: "This model's maximum context length is 4096 tokens." },
      { outcome: "too_long" },
    ],
    [
      "openai-chat",
      400,
      error("'max_tokens' is too large: 8200. This model's maximum context length is 8192 tokens."),
      { kind: "fatal" },
    ],
    [
      "openai-chat",
      400,
      error("'max_tokens' is too large: 64. This model's maximum context length is 8192 tokens."),
      { outcome: "too_long" },
    ],
    ["openai-chat", 400, error("Unrecognized request argument supplied: top_k"), { kind: "fatal" }],
    ["openai-chat", 403, error("Moderated.", { metadata: { flagged_input: "…" } }), { outcome: "filtered" }],
    ["openai-chat", 504, "", { kind: "transient", maybeBilled: true }],
    ["openai-responses", 200, incomplete("max_output_tokens"), { outcome: "truncated" }],
    ["openai-responses", 200, incomplete("content_filter"), { outcome: "filtered" }],
    [
      "openai-responses",
      200,
      { status: "completed", output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] },
      { outcome: "refused", text: "" },
    ],
    ["openai-responses", 200, { status: "failed", output: [] }, { kind: "transient" }],
    ["anthropic-messages", 200, message("max_tokens"), { outcome: "truncated" }],
    ["anthropic-messages", 200, message("refusal"), { outcome: "refused" }],
    ["anthropic-messages", 200, message(null), { kind: "transient" }],
    ["anthropic-messages", 400, error("prompt is too long: 213462 tokens > 200000 maximum"), { outcome: "too_long" }],
    ["anthropic-messages", 400, error("Your credit balance is too low."), { kind: "fatal" }],
    ["anthropic-messages", 400, error("`temperature` is deprecated for this model."), { kind: "fatal" }],
    ["anthropic-messages", 529, error("Overloaded"), { kind: "transient" }],
    ["gemini", 200, candidate("MAX_TOKENS"), { outcome: "truncated", text: "" }],
    ["gemini", 200, candidate("RECITATION"), { outcome: "filtered" }],
    ["gemini", 200, { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }, { outcome: "filtered" }],
    ["gemini", 200, candidate("OTHER"), { kind: "transient" }],
    ["gemini", 200, candidate("FINISH_REASON_UNSPECIFIED"), { kind: "transient" }],
    ["gemini", 200, candidate("MALFORMED_FUNCTION_CALL"), { outcome: "tool_call", text: "" }],
    ["bedrock-converse", 200, conversed("malformed_tool_use"), { finish_reason: "malformed_tool_use" }],
    ["gemini", 200, { promptFeedback: { blockReason: "OTHER" } }, { outcome: "filtered" }],
    ["bedrock-converse", 200, conversed("malformed_model_output"), { kind: "transient" }],
    ["anthropic-messages", 200, message("schema_enforcement_failed"), { kind: "transient" }],
    [
      "openai-chat",
      200,
      { choices: [{ message: { content: "ye" }, finish_reason: "insufficient_system_resource" }] },
      { kind: "transient" },
    ],
    [
      "openai-completions",
      200,
      { choices: [{ text: "yes" }, { index: 1, text: "ye", finish_reason: "abort" }] },
      { kind: "transient" },
    ],
    ["gemini", 200, {}, { kind: "transient" }],
    [
      "gemini",
      400,
      error("The input token count (1196265) exceeds the maximum number of tokens allowed."),
      { outcome: "too_long" },
    ],
    ["gemini", 400, error("Bad key.", { details: [{ reason: "API_KEY_INVALID" }] }), { kind: "fatal" }],
    [
      "gemini",
      429,
      error("Slow down.", { details: [{ retryDelay: "17s" }] }),
      { kind: "transient", retryAfterMillis: 17_000 },
    ],
    ["gemini", 429, error("Spent.", { details: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }), { kind: "fatal" }],
    ["bedrock-converse", 200, conversed("guardrail_intervened"), { outcome: "filtered", text: "" }],
    ["bedrock-converse", 200, conversed("max_tokens"), { outcome: "truncated" }],
    ["bedrock-converse", 400, { message: "Input is too long for requested model." }, { outcome: "too_long" }],
    ["bedrock-converse", 429, { message: "Too many tokens, please wait." }, { kind: "transient" }],
  ])("%s %i %j is %j", (api, status, body, meaning) =>
    expect(
      Either.merge(PROTOCOLS[api].read({ status, body: typeof body === "string" ? body : JSON.stringify(body) })),
    ).toMatchObject(meaning),
  );

  test.each(WIRE_APIS)("%s takes no cut-off body for a reply", (api) => {
    const whole = JSON.stringify(SUCCESSES[api]("yes"));
    for (let end = 0; end < whole.length; end++)
      expect(Either.merge(PROTOCOLS[api].read({ status: 200, body: whole.slice(0, end) }))).toMatchObject({
        kind: "transient",
      });
  });
});

describe("a provider's model", () => {
  test.each([
    ["openai/gpt-4o", "openai-chat", "OPENAI_BASE_URL", "OPENAI_API_KEY"],
    ["anthropic/claude-3-7-sonnet-20250219", "anthropic-messages", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"],
    ["google/gemini-2.0-flash", "gemini", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"],
  ])("%s needs only its usual key, and has a list price", async (name, api, urlVariable, keyVariable) => {
    const server = await loopback(() => ({ body: SUCCESSES[api]("yes") }));
    const project = await study();
    project.remove("titer.yaml");
    const entries = [`bench.yaml:model=${name}`];
    await expect(project.run({ entries, env: { [urlVariable]: server.url } })).rejects.toThrow(
      `${keyVariable} is not set`,
    );
    const result = await project.run({ entries, env: { [urlVariable]: server.url, [keyVariable]: KEY } });
    expect([result.status, result.usage[0].spent > 0]).toEqual(["complete", true]);
    expect(JSON.stringify(server.seen[0].headers)).toContain(KEY);
  });

  test("declared with another URL is not sent the provider's key", async () => {
    const project = await study();
    project.edit("titer.yaml", "local/other:", "openai/gpt-4o:");
    await project.run({ entries: ["bench.yaml:model=openai/gpt-4o"], env: { OPENAI_API_KEY: KEY } });
    expect(project.server.calls[0].headers.authorization).toBeUndefined();
  });
});
