// The list of protocols. A protocol's key here is the `api` that users write in titer.yaml, and that manifests cite.

import { commandProtocol, functionProtocol } from "./transports/application.ts";
import { builtInProtocol } from "./transports/built-in.ts";
import { columnProtocol } from "./transports/column.ts";
import { toolProtocol } from "./transports/tool.ts";
import { weightsProtocol } from "./transports/weights.ts";
import { anthropicMessages } from "./wire/anthropic-messages.ts";
import { azureOpenai } from "./wire/azure-openai.ts";
import { bedrockConverse } from "./wire/bedrock-converse.ts";
import { gemini, vertex } from "./wire/gemini.ts";
import { openaiChat } from "./wire/openai-chat.ts";
import { openaiCompletions } from "./wire/openai-completions.ts";
import { openaiModerations } from "./wire/openai-moderations.ts";
import { openaiResponses } from "./wire/openai-responses.ts";

/** The protocols in which a server generates text. A new provider's protocol goes here. */
export const WIRE_PROTOCOLS = {
  "openai-chat": openaiChat,
  "openai-completions": openaiCompletions,
  "openai-responses": openaiResponses,
  "azure-openai": azureOpenai,
  "anthropic-messages": anthropicMessages,
  gemini,
  vertex,
  "bedrock-converse": bedrockConverse,
};

export const PROTOCOLS = {
  ...WIRE_PROTOCOLS,
  "openai-moderations": openaiModerations,
  huggingface: weightsProtocol,
  "built-in": builtInProtocol,
  function: functionProtocol,
  command: commandProtocol,
  column: columnProtocol,
  tool: toolProtocol,
};
