// Titer and each provider's own SDK take one round of parallel tool calls with one loopback server. The SDK sends back
// the reply as it parsed it, so a field that Titer drops or misnames shows as a difference.
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopback } from "../support/loopback.ts";
import { SUCCESSES, studyOf } from "../support/providers.ts";
import { CALLING, LOOKUP, SCHEMA, TOOL_FILES } from "../support/tools.ts";
import { installed } from "./peers.ts";

const sdk = (name: string) => createRequire(join(installed("node"), "index.js"))(name);

const [apiKey, model, text] = ["sk-test-0123456789", "m-1", "Answer briefly. Is case 0 urgent?\n"];
const user = { role: "user", content: text };
const { name, description } = LOOKUP;
const dose = ({ id }) => ["5 mg", "10 mg"][id];

const AGENTS = {
  "openai-chat": async (baseURL) => {
    const { completions } = new (sdk("openai").OpenAI)({ apiKey, baseURL }).chat;
    const tools = [{ type: "function", function: LOOKUP }];
    const send = (messages) => completions.create({ model, max_tokens: 64, temperature: 0, tools, messages });
    const { message } = (await send([user])).choices[0];
    const results = message.tool_calls.map((call) => ({
      role: "tool",
      tool_call_id: call.id,
      content: dose(JSON.parse(call.function.arguments)),
    }));
    await send([user, message, ...results]);
  },
  "openai-responses": async (baseURL) => {
    const { responses } = new (sdk("openai").OpenAI)({ apiKey, baseURL });
    const tools = [{ type: "function", ...LOOKUP, strict: false }];
    const send = (input) =>
      responses.create({ model, max_output_tokens: 64, temperature: 0, store: false, tools, input });
    const { output } = await send([user]);
    const results = output.slice(1).map((call) => ({
      type: "function_call_output",
      call_id: call.call_id,
      output: dose(JSON.parse(call.arguments)),
    }));
    await send([user, ...output, ...results]);
  },
  "anthropic-messages": async (baseURL) => {
    const client = new (sdk("@anthropic-ai/sdk").Anthropic)({ apiKey, baseURL });
    const tools = [{ name, description, input_schema: SCHEMA }];
    const send = (messages) => client.messages.create({ model, max_tokens: 64, temperature: 0, tools, messages });
    const { content } = await send([user]);
    const results = content
      .slice(3)
      .map(({ id, input }) => ({ type: "tool_result", tool_use_id: id, content: dose(input) }));
    await send([user, { role: "assistant", content }, { role: "user", content: results }]);
  },
  gemini: async (baseUrl) => {
    const tools = [{ functionDeclarations: [{ name, description, parametersJsonSchema: SCHEMA }] }];
    const chat = new (sdk("@google/genai").GoogleGenAI)({ apiKey, httpOptions: { baseUrl } }).chats.create({
      model,
      config: { maxOutputTokens: 64, temperature: 0, tools },
    });
    const { functionCalls } = await chat.sendMessage({ message: text });
    await chat.sendMessage({
      message: functionCalls.map(({ args }) => ({ functionResponse: { name, response: { output: dose(args) } } })),
    });
  },
  "bedrock-converse": async (endpoint) => {
    const { BedrockRuntimeClient, ConverseCommand } = sdk("@aws-sdk/client-bedrock-runtime");
    const client = new BedrockRuntimeClient({
      endpoint,
      region: "eu-west-2",
      credentials: { accessKeyId: "AKIDEXAMPLE", secretAccessKey: apiKey },
      requestHandler: new (sdk("@smithy/node-http-handler").NodeHttpHandler)(),
    });
    const toolConfig = { tools: [{ toolSpec: { name, description, inputSchema: { json: SCHEMA } } }] };
    const send = (messages) =>
      client.send(
        new ConverseCommand({
          modelId: model,
          inferenceConfig: { maxTokens: 64, temperature: 0 },
          toolConfig,
          messages,
        }),
      );
    const first = { role: "user", content: [{ text }] };
    const { message } = (await send([first])).output;
    const content = message.content
      .slice(1)
      .map(({ toolUse: { toolUseId, input } }) => ({ toolResult: { toolUseId, content: [{ text: dose(input) }] } }));
    await send([first, message, { role: "user", content }]);
  },
};

test.each(Object.keys(AGENTS))("%s: the same two bodies", async (api) => {
  const server = await loopback(({ raw }) => ({ body: raw.includes("10 mg") ? SUCCESSES[api]("yes") : CALLING[api] }));
  const project = await studyOf(
    { api, model, base_url: server.url, api_key_env: "KEY" },
    {
      rows: 1,
      benchmark: { max_tokens: 64, tools: { names: [name] } },
      files: { ...TOOL_FILES, "prompt.txt": "Answer briefly. {question}" },
    },
  );
  expect((await project.run({ env: { KEY: apiKey } })).scores.exact_match.mean).toBe(1);
  await AGENTS[api](server.url);
  const bodies = server.seen.map(({ raw }) => JSON.parse(raw));
  expect(bodies.slice(0, 2)).toEqual(bodies.slice(2));
});
