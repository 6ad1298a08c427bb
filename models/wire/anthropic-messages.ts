// Anthropic's Messages API.
import * as Schema from "effect/Schema";
import { anthropicBatches } from "../batch/anthropic-batches.ts";
import type { Protocol } from "../protocol.ts";
import { type ReplyOutcome, replyOf } from "../reply.ts";
import { MaybeCount, MaybeText, maybe, reader, sumOf } from "./reading.ts";
import { bodyOf, COMMON_IMAGES, conversationOf, nonBlankStops, type Parts, withMedia } from "./writing.ts";

const Message = Schema.Struct({
  model: MaybeText,
  content: Schema.Array(Schema.Struct({ text: MaybeText, thinking: MaybeText })),
  stop_reason: Schema.String,
  usage: maybe(
    Schema.Struct({
      input_tokens: MaybeCount,
      cache_creation_input_tokens: MaybeCount,
      cache_read_input_tokens: MaybeCount,
      output_tokens: MaybeCount,
    }),
  ),
});

const OUTCOME_BY_STOP_REASON = new Map<string, ReplyOutcome>([
  ["max_tokens", "truncated"],
  ["model_context_window_exceeded", "truncated"],
  ["pause_turn", "truncated"],
  ["refusal", "refused"],
]);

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
  body: (parameters, question) => {
    const { system, turns } = conversationOf(question);
    return bodyOf(parameters, { system, messages: withMedia(turns, question, PARTS) });
  },
  takes: COMMON_IMAGES,
  // The next version, 2026-10-21, has no temperature, and MedHELM's scores are at temperature 0.
  fixedHeaders: { "anthropic-version": "2023-06-01" },
  keyHeader: "x-api-key",
  read: reader(Message, ({ model, content, stop_reason, usage }) =>
    replyOf(
      [
        {
          outcome: OUTCOME_BY_STOP_REASON.get(stop_reason) ?? "answered",
          text: content.map(({ text }) => text ?? "").join(""),
          finish: stop_reason,
          reasoning: content.map(({ thinking }) => thinking ?? "").join(""),
        },
      ],
      {
        input: sumOf(usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens),
        output: usage?.output_tokens,
        served: model,
      },
    ),
  ),
};
