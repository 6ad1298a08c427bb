// OpenAI's chat completions, which vLLM, Ollama, llama.cpp, Together, OpenRouter and most gateways also speak.

import type { Json, JsonObject } from "../../base/json.ts";
import { openaiBatches } from "../batch/openai-batches.ts";
import type { Attachment, Protocol, Question } from "../protocol.ts";
import { readChoices } from "./openai-choices.ts";
import { openaiSchema } from "./response-schema.ts";
import { chatTools, withTools } from "./tool-calling.ts";
import { bodyOf, COMMON_IMAGES, dataUrlOf, messagesOf, withMedia } from "./writing.ts";

const AUDIO_FORMATS: Readonly<Record<string, string>> = { "audio/wav": "wav", "audio/mpeg": "mp3" };

export const OPENAI_MEDIA = [...COMMON_IMAGES, ...Object.keys(AUDIO_FORMATS)];
/** These go in parts that vLLM added to the protocol, and that OpenAI rejects. */
const VLLM_MEDIA = ["audio/flac", "audio/ogg", "video/mp4", "video/webm", "video/quicktime"];

const attachment = (file: Attachment): Json => {
  const format = AUDIO_FORMATS[file.type];
  if (format) return { type: "input_audio", input_audio: { data: file.data, format } };
  const type = `${file.type.split("/")[0]}_url`;
  return { type, [type]: { url: dataUrlOf(file) } };
};

export const chatFieldsOf = (question: Question): JsonObject =>
  withTools(
    chatTools,
    question,
    "messages",
    withMedia(messagesOf(question), question, {
      text: (text) => ({ type: "text", text }),
      attachment,
      takesBlank: true,
    }),
  );

export const openaiChat: Protocol = {
  description: "Chat completions: OpenAI, vLLM, Ollama, llama.cpp, Together, OpenRouter",
  batchApi: openaiBatches,
  route: () => "/chat/completions",
  parameters: ({ model, maxTokens, temperature, stop, completions, strict }) => ({
    model,
    [strict ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    temperature,
    stop,
    n: completions,
  }),
  body: (parameters, question) => bodyOf(parameters, chatFieldsOf(question)),
  toolCalling: chatTools,
  schemaParameters: (schema) => ({ response_format: { type: "json_schema", json_schema: openaiSchema(schema) } }),
  takes: [...OPENAI_MEDIA, ...VLLM_MEDIA],
  severalCompletions: true,
  read: readChoices("message"),
};
