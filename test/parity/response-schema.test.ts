// A response schema, as each provider's own SDK sends it. Where an SDK has a helper that writes the field, it is used.
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requestFor, targetOf } from "../../models/request.ts";
import { loopback } from "../support/loopback.ts";
import { SUCCESSES } from "../support/providers.ts";
import { installed } from "./peers.ts";

const sdk = (name: string) => createRequire(join(installed("node"), "index.js"))(name);

const [apiKey, model, content, name] = ["sk-test-0123456789", "m-1", "How old?", "response"];
const schema = {
  type: "object",
  properties: { weight: { type: "number" }, age: { type: "integer" } },
  additionalProperties: false,
  required: ["weight", "age"],
};
const messages = [{ role: "user", content }];
const chat = {
  model,
  messages,
  max_tokens: 64,
  temperature: 0,
  response_format: { type: "json_schema", json_schema: { name, schema, strict: true } },
};
const generate = (options: object) =>
  new (sdk("@google/genai").GoogleGenAI)({ apiKey, ...options }).models.generateContent({
    model,
    contents: content,
    config: { maxOutputTokens: 64, temperature: 0, responseMimeType: "application/json", responseJsonSchema: schema },
  });

const SENDERS = {
  "openai-chat": (baseURL) => new (sdk("openai").OpenAI)({ apiKey, baseURL }).chat.completions.create(chat),
  "azure-openai": (endpoint) =>
    new (sdk("openai").AzureOpenAI)({ apiKey, endpoint, apiVersion: "2024-10-21" }).chat.completions.create(chat),
  "openai-responses": (baseURL) =>
    new (sdk("openai").OpenAI)({ apiKey, baseURL }).responses.create({
      model,
      input: messages,
      max_output_tokens: 64,
      temperature: 0,
      store: false,
      text: { format: { type: "json_schema", name, schema, strict: true } },
    }),
  "anthropic-messages": (baseURL) =>
    new (sdk("@anthropic-ai/sdk").Anthropic)({ apiKey, baseURL }).messages.create({
      model,
      messages,
      max_tokens: 64,
      temperature: 0,
      output_config: { format: sdk("@anthropic-ai/sdk/helpers/json-schema").jsonSchemaOutputFormat(schema) },
    }),
  gemini: (baseUrl) => generate({ httpOptions: { baseUrl } }),
  vertex: (baseUrl) => generate({ vertexai: true, httpOptions: { baseUrl } }),
  "bedrock-converse": (endpoint) => {
    const { BedrockRuntimeClient, ConverseCommand, OutputFormatType } = sdk("@aws-sdk/client-bedrock-runtime");
    const structure = { jsonSchema: { name, schema: JSON.stringify(schema) } };
    return new BedrockRuntimeClient({
      endpoint,
      region: "eu-west-2",
      credentials: { accessKeyId: "AKIDEXAMPLE", secretAccessKey: apiKey },
      requestHandler: new (sdk("@smithy/node-http-handler").NodeHttpHandler)(),
    }).send(
      new ConverseCommand({
        modelId: model,
        messages: [{ role: "user", content: [{ text: content }] }],
        inferenceConfig: { maxTokens: 64, temperature: 0 },
        outputConfig: { textFormat: { type: OutputFormatType.JSON_SCHEMA, structure } },
      }),
    );
  },
};

test.each(Object.entries(SENDERS))("%s: the same body, with the schema's keys in order", async (api, send) => {
  const server = await loopback(() => ({ body: { object: "response", ...SUCCESSES[api]("{}") } }));
  await send(server.url);
  const target = targetOf(
    { api, wireName: model, extraBody: {}, endpoint: { revision: "r1" } },
    { maxTokens: 64, temperature: 0, stop: [], completions: 1, schema },
  );
  const { body } = requestFor(target, { prompt: content }, { trial: 0, attempt: 0 });
  expect(JSON.parse(body)).toEqual(JSON.parse(server.seen[0].raw));
  expect(body.replaceAll("\\", "")).toContain(JSON.stringify(schema));
});
