// Anthropic's Messages API.

import * as Schema from "effect/Schema";
import { anthropicBatches } from "../batch/anthropic-batches.ts";
import type { Protocol } from "../protocol.ts";
import { Anything, generatedReply, incidental, joined, MaybeText, outcomeOfFinish, reader } from "./reading.ts";
import { anthropicTools, withTools } from "./tool-calling.ts";
import { countIn } from "./usage.ts";
import { bodyOf, COMMON_IMAGES, conversationOf, nonBlankStops, type Parts, withMedia } from "./writing.ts";

const Message = Schema.Struct({
  model: incidental(Schema.String),
  content: Schema.Array(Schema.Struct({ type: MaybeText, text: MaybeText, thinking: MaybeText })),
  stop_reason: Schema.String,
  usage: Anything,
});

const PARTS: Parts = {
  text: (text) => ({ type: "text", text }),
  attachment: ({ type, data }) => ({ type: "image", source: { type: "base64", media_type: type, data } }),
};

export const anthropicMessages: Protocol = {
  description: "Anthropic's Messages API",
  batchApi: anthropicBatches,
  strictReasoning: true,
  route: () => "/v1/messages",
  overlap: /\/v1$/,
  parameters: ({ model, maxTokens, temperature, stop }) => ({
    model,
    max_tokens: maxTokens,
    temperature,
    stop_sequences: nonBlankStops(stop),
  }),
  schemaParameters: (schema) => ({ output_config: { format: { type: "json_schema", schema } } }),
  body: (parameters, question) => {
    const { system, turns } = conversationOf(question);
    return bodyOf(parameters, {
      system,
      ...withTools(anthropicTools, question, "messages", withMedia(turns, question, PARTS)),
    });
  },
  toolCalling: anthropicTools,
  takes: COMMON_IMAGES,
  // The next version, 2026-10-21, has no temperature, and MedHELM's scores are at temperature 0.
  fixedHeaders: { "anthropic-version": "2023-06-01" },
  keyHeader: "x-api-key",
  read: reader(Message, ({ model, content, stop_reason, usage }) =>
    generatedReply(
      [
        {
          outcome:
            outcomeOfFinish(stop_reason) ??
            (content.some(({ type }) => type === "tool_use") ? "tool_call" : "answered"),
          text: joined(content.map(({ text }) => text)),
          finish: stop_reason,
          reasoning: joined(content.map(({ thinking }) => thinking)),
        },
      ],
      {
        input: countIn(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
        output: countIn(usage, "output_tokens"),
        cacheWrite: countIn(usage, "cache_creation_input_tokens"),
      },
      model,
    ),
  ),
};
