// Each protocol's own form of tool calling: how tools are offered, how calls are read, and how results go back.
// The model's message goes back as the server wrote it, because providers reject a conversation whose reasoning blocks
// or signatures are missing or changed.
import { isObject, type Json, type JsonObject, parseJson } from "../../base/json.ts";
import type { Question, ToolDefinition, ToolResult } from "../protocol.ts";
import type { RawToolCall, ToolUse } from "../reply.ts";

export interface ToolCalling {
  /** The fields of the body that offer the tools. */
  readonly offer: (tools: readonly ToolDefinition[]) => JsonObject;
  /** Takes a response that was read as a reply. `messages` are those that stand for it in later requests. */
  readonly read: (response: unknown) => { readonly calls: RawToolCall[]; readonly messages: readonly unknown[] };
  readonly results: (results: readonly ToolResult[]) => Json[];
}

type Fields = Readonly<Record<string, unknown>>;

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

/** Some protocols give the arguments as an object, and some as JSON text. A call with none may have an empty text. */
const callOf = (id: unknown, name: unknown, given: unknown): RawToolCall => ({
  id: typeof id === "string" ? id : "",
  name: typeof name === "string" ? name : "",
  arguments: typeof given === "string" ? given.trim() || "{}" : JSON.stringify(given ?? {}),
});

/** llama.cpp and vLLM parse the arguments of earlier calls, and reject the whole request if those are not an object. */
const parsableArguments = (call: RawToolCall): string => (isObject(parseJson(call.arguments)) ? call.arguments : "{}");

/** The fields in which servers that speak chat completions give their reasoning, and expect it back. */
const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content"];

/** Applications use this form too. `message` is the assistant's. */
export const readChatMessage = (message: Fields): ReturnType<ToolCalling["read"]> => {
  const written = listOf(message.tool_calls).map((entry, index) => {
    const { name, arguments: given } = fieldsOf(entry.function);
    const call = callOf(entry.id || `call_${index}`, name, given);
    const sent = { name: call.name, arguments: parsableArguments(call) };
    return { call, entry: { ...entry, id: call.id, type: "function", function: sent } };
  });
  const reasoning = REASONING_FIELDS.flatMap((field) =>
    (message[field] ?? null) === null ? [] : [[field, message[field]]],
  );
  const tool_calls = written.map(({ entry }) => entry);
  return {
    calls: written.map(({ call }) => call),
    messages: [{ role: "assistant", content: message.content ?? null, ...Object.fromEntries(reasoning), tool_calls }],
  };
};

export const chatTools: ToolCalling = {
  offer: (tools) => ({ tools: tools.map((tool) => ({ type: "function", function: tool })) }),
  read: (response) => readChatMessage(fieldsOf(listOf(fieldsOf(response).choices)[0]?.message)),
  results: (results) => results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text })),
};

/** With `store: false`, a reasoning item carries its own encrypted content. */
export const responsesTools: ToolCalling = {
  // In strict mode, which is this API's default, every optional argument would become a required one.
  offer: (tools) => ({ tools: tools.map((tool) => ({ type: "function", ...tool, strict: false })) }),
  read: (response) => {
    const items = listOf(fieldsOf(response).output).map((item) => ({
      item,
      call: item.type === "function_call" ? callOf(item.call_id, item.name, item.arguments) : undefined,
    }));
    return {
      calls: items.flatMap(({ call }) => call ?? []),
      messages: items.map(({ item, call }) => (call ? { ...item, arguments: parsableArguments(call) } : item)),
    };
  },
  results: (results) => results.map(({ id, text }) => ({ type: "function_call_output", call_id: id, output: text })),
};

export const anthropicTools: ToolCalling = {
  offer: (tools) => ({
    tools: tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
  }),
  read: (response) => {
    const content = listOf(fieldsOf(response).content);
    return {
      calls: content.filter(({ type }) => type === "tool_use").map(({ id, name, input }) => callOf(id, name, input)),
      messages: [{ role: "assistant", content }],
    };
  },
  results: (results) => [
    {
      role: "user",
      content: results.map(({ id, text, isError }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: text,
        ...(isError && { is_error: true }),
      })),
    },
  ],
};

export const geminiTools: ToolCalling = {
  offer: (tools) => ({
    tools: [
      {
        // `parameters` takes only a subset of OpenAPI, and this field takes JSON Schema.
        functionDeclarations: tools.map(({ parameters, ...tool }) => ({ ...tool, parametersJsonSchema: parameters })),
      },
    ],
  }),
  read: (response) => {
    const parts = listOf(fieldsOf(listOf(fieldsOf(response).candidates)[0]?.content).parts);
    const calls = listOf(parts.flatMap(({ functionCall }) => functionCall ?? []));
    return { calls: calls.map(({ id, name, args }) => callOf(id, name, args)), messages: [{ role: "model", parts }] };
  },
  results: (results) => [
    {
      role: "user",
      parts: results.map(({ id, name, text, isError }) => ({
        functionResponse: { ...(id !== "" && { id }), name, response: { [isError ? "error" : "output"]: text } },
      })),
    },
  ],
};

export const bedrockTools: ToolCalling = {
  offer: (tools) => ({
    toolConfig: {
      tools: tools.map(({ parameters, ...tool }) => ({ toolSpec: { ...tool, inputSchema: { json: parameters } } })),
    },
  }),
  read: (response) => {
    const content = listOf(fieldsOf(fieldsOf(fieldsOf(response).output).message).content);
    const calls = listOf(content.flatMap(({ toolUse }) => toolUse ?? []));
    return {
      calls: calls.map(({ toolUseId, name, input }) => callOf(toolUseId, name, input)),
      // Some models write a blank text before their calls, and Bedrock rejects that in a request.
      messages: [{ role: "assistant", content: content.filter(({ text }) => typeof text !== "string" || text.trim()) }],
    };
  },
  // Only some of Bedrock's models take a result's `status`, so an error is told by its text alone.
  results: (results) => [
    { role: "user", content: results.map(({ id, text }) => ({ toolResult: { toolUseId: id, content: [{ text }] } })) },
  ],
};

export const toolUseIn = (form: ToolCalling, body: string): ToolUse | undefined => {
  const { calls, messages } = form.read(parseJson(body));
  return calls.length === 0 ? undefined : { calls, messages: JSON.stringify(messages) };
};

/**
 * The field `name` with the conversation, and the fields that offer the question's tools. `plain` is the conversation
 * without its rounds of tool calls, as the protocol writes it.
 */
export const withTools = (
  form: ToolCalling,
  { tools, rounds = [] }: Question,
  name: string,
  plain: readonly Json[],
): JsonObject => {
  if (tools === undefined) return { [name]: plain };
  const messages = plain.flatMap((message, index) => [
    message,
    ...rounds
      .filter(({ laterMessages }) => laterMessages === plain.length - 1 - index)
      .flatMap((round) => [...listOf(parseJson(round.messages)), ...form.results(round.results)] as Json[]),
  ]);
  return { ...form.offer(tools), [name]: messages };
};
