import * as Either from "effect/Either";
import { describe, expect, test } from "vitest";
import { requestFor, targetOf } from "../../models/request.ts";
import { builtInModels } from "../../models/transports/built-in.ts";
import { openaiChat } from "../../models/wire/openai-chat.ts";

const model = {
  name: "local/m",
  api: "openai-chat",
  wireName: "m",
  endpoint: { base_url: "http://127.0.0.1:8000/v1" },
  extraBody: {},
  connection: { baseUrl: "http://127.0.0.1:8000/v1", keyVariable: "KEY", headers: {} },
};
const request = (changes = {}, stop: string[] = [], turn = { trial: 0, attempt: 0 }) =>
  requestFor(
    targetOf({ ...model, ...changes }, { maxTokens: 64, temperature: 0, stop, completions: 1 }),
    { prompt: 'Dose: 5 µg "stat"\n' },
    turn,
  );
const withHeaders = (headers) => ({ connection: { ...model.connection, headers } });

// If one of these fails, the change would make every user pay for their calls again.
describe("golden requests", () => {
  test("the plain one", () => {
    expect(request().body).toBe(
      '{"max_tokens":64,"model":"m","temperature":0,"messages":[{"role":"user","content":"Dose: 5 µg \\"stat\\"\\n"}]}',
    );
    expect(request().key).toMatchInlineSnapshot(
      `"sha256:6f185d8034a59b40b006c8890fcc030e9d8a502d3ebb3770cbe0e8f211378a4a"`,
    );
  });

  test("one with everything", () => {
    const extraBody = { seed: 7, response_format: { z: 1, a: null }, temperature: null };
    const full = request({ extraBody, endpoint: { revision: "r1" }, ...withHeaders({ "x-route": "a" }) }, ["\n"], {
      trial: 2,
      attempt: 1,
    });
    expect(full.body).toBe(
      '{"max_tokens":64,"model":"m","response_format":{"z":1,"a":null},"seed":7,"stop":["\\n"],"messages":[{"role":"user","content":"Dose: 5 µg \\"stat\\"\\n"}]}',
    );
    expect(full.key).toMatchInlineSnapshot(`"sha256:7356312c3d854e42bb7c6cd2ce6f0bea79ab41652e1b67d1d07d2755c0723223"`);
  });

  test("a built-in model's, whose key seeds the random baseline", () => {
    expect(request(builtInModels.find(({ name }) => name === "baseline/random")).key).toMatchInlineSnapshot(
      `"sha256:f0a687a841c05eaf9d2d3a96e9787057a17144e1bd0b8a461064ffc903b23067"`,
    );
  });
});

describe("a ledger key", () => {
  test.each([
    "authorization",
    "api-key",
    "x-api-key",
    "ocp-apim-subscription-key",
    "x-auth-token",
    "cookie",
    "cf-access-client-secret",
  ])("leaves out the secret header %s", (name) =>
    expect(request(withHeaders({ [name]: "secret" })).key).toBe(request().key),
  );

  test.each(["x-route", "x-routing-key", "x-max-tokens", "x-author"])("covers the header %s", (name) => {
    expect(request(withHeaders({ [name]: "a" })).key).not.toBe(request(withHeaders({ [name]: "b" })).key);
  });

  test("leaves out the user's name for the model", () => expect(request({ name: "renamed" }).key).toBe(request().key));
});

describe("a response", () => {
  const read = (status: number, body: unknown) =>
    Either.merge(openaiChat.read({ status, body: typeof body === "string" ? body : JSON.stringify(body) }));
  const choice = (message: unknown, finish_reason = "stop") => ({ choices: [{ message, finish_reason }] });

  test.each([
    [200, choice({ content: " B " }), { outcome: "answered", text: " B " }],
    [200, choice({ content: null }), { kind: "transient" }],
    [200, { ...choice({ content: null }), usage: { completion_tokens: 1 } }, { outcome: "answered", text: "" }],
    [200, choice({ content: [{ type: "thinking" }, { type: "text", text: "B" }] }), { text: "B" }],
    [200, choice({ content: "<think>maybe A</think>\n\nB" }), { text: "B", reasoning: "maybe A" }],
    [200, choice({ content: "maybe A</think>B" }), { text: "B", reasoning: "maybe A" }],
    [200, choice({ content: "B, not <think>A</think>" }), { text: "B, not <think>A</think>" }],
    [200, choice({ content: "B", reasoning_content: "maybe A" }), { text: "B", reasoning: "maybe A" }],
    [200, choice({ content: "<think>maybe B" }, "length"), { outcome: "truncated", text: "" }],
    [200, choice({ content: null, refusal: "No." }), { outcome: "refused", text: "" }],
    [200, choice(undefined, "content_filter"), { outcome: "filtered", text: "" }],
    [400, { error: { code: "content_filter", type: null } }, { outcome: "filtered", text: "" }],
    [200, "<html>sign in</html>", { kind: "transient" }],
    [200, { choices: [] }, { kind: "transient" }],
    [200, choice({ content: "half" }, "error"), { kind: "transient" }],
    [429, { error: { code: "rate_limit_exceeded" } }, { kind: "transient" }],
    [503, "", { kind: "transient" }],
    [400, { error: { code: "context_length_exceeded" } }, { outcome: "too_long" }],
    [400, { error: { message: "Something else." } }, { kind: "rejected" }],
    [400, { error: { code: "unsupported_parameter" } }, { kind: "fatal" }],
    [429, { error: { type: "insufficient_quota" } }, { kind: "fatal" }],
    [401, "", { kind: "fatal" }],
    [307, "", { kind: "fatal" }],
  ])("%i %j is %j", (status, body, meaning) => expect(read(status, body)).toMatchObject(meaning));
});
