// A plug-in with tools, and a reply in each protocol's shape that reasons and then calls two of them at once.
export const SCHEMA = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
export const LOOKUP = { name: "lookup", description: "Finds a dose.", parameters: SCHEMA };

/** Each run of `lookup` adds a line to ran.log. */
const PLUGIN = `
import { appendFileSync, readFileSync } from "node:fs";
export const tools = {
  lookup: {
    description: "${LOOKUP.description}",
    parameters: ${JSON.stringify(SCHEMA)},
    depends_on: ["doses.txt"],
    run: ({ id }) => {
      appendFileSync("ran.log", id + "\\n");
      if (id === 13) throw new Error("SECRET trouble");
      if (id === 14) for (;;);
      return readFileSync("doses.txt", "utf8").split(",")[id];
    },
  },
  chart: { description: "Reads the chart.", sees: ["question"], run: (_, { fields }) => fields },
  sql: { description: "Queries.", database: "db.sql" },
};`;

export const TOOL_FILES = {
  "plugins/tools.ts": PLUGIN,
  "doses.txt": "5 mg,10 mg,<think>a</think>b",
  "db.sql": "CREATE TABLE t (n); INSERT INTO t VALUES (9007199254740993), ('a');",
  "ran.log": "",
};

export const chatCalling = (calls: [name: string, given: unknown][], more = {}) => ({
  choices: [
    {
      finish_reason: "tool_calls",
      message: {
        role: "assistant",
        content: null,
        ...more,
        tool_calls: calls.map(([name, given], index) => ({
          id: `c${index}`,
          type: "function",
          function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
        })),
      },
    },
  ],
});

const both = <A>(call: (id: number) => A) => [0, 1].map(call);
const chat = chatCalling(
  both((id) => ["lookup", { id }]),
  { reasoning_content: "hm" },
);
const gemini = {
  candidates: [
    {
      finishReason: "STOP",
      content: {
        role: "model",
        parts: both((id) => ({
          functionCall: { name: "lookup", args: { id } },
          ...(id === 0 && { thoughtSignature: "U0lHTg==" }),
        })),
      },
    },
  ],
};

export const CALLING = {
  "openai-chat": chat,
  "azure-openai": chat,
  "openai-responses": {
    status: "completed",
    output: [
      { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "U0lHTg==" },
      ...both((id) => ({ type: "function_call", call_id: `c${id}`, name: "lookup", arguments: `{"id":${id}}` })),
    ],
  },
  "anthropic-messages": {
    stop_reason: "tool_use",
    content: [
      { type: "thinking", thinking: "hm", signature: "U0lHTg==" },
      { type: "redacted_thinking", data: "SElEREVO" },
      { type: "text", text: "I will look." },
      ...both((id) => ({ type: "tool_use", id: `c${id}`, name: "lookup", input: { id } })),
    ],
  },
  gemini,
  vertex: gemini,
  "bedrock-converse": {
    stopReason: "tool_use",
    output: {
      message: {
        role: "assistant",
        content: [
          { reasoningContent: { reasoningText: { text: "hm", signature: "U0lHTg==" } } },
          ...both((id) => ({ toolUse: { toolUseId: `c${id}`, name: "lookup", input: { id } } })),
        ],
      },
    },
  },
};
