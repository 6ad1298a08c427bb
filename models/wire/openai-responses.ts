// OpenAI's Responses API. It has no stop sequences, and would keep each prompt on OpenAI's side unless told not to.

import * as Schema from "effect/Schema";
import { openaiBatches } from "../batch/openai-batches.ts";
import type { Protocol } from "../protocol.ts";
import type { RawCompletion, ReplyOutcome } from "../reply.ts";
import { OpenaiLogprobs, topLogprobsIn } from "./openai-choices.ts";
import { Anything, generatedReply, incidental, joined, MaybeText, maybe, reader } from "./reading.ts";
import { openaiSchema } from "./response-schema.ts";
import { responsesTools, withTools } from "./tool-calling.ts";
import { openaiUsage } from "./usage.ts";
import { bodyOf, COMMON_IMAGES, dataUrlOf, messagesOf, withMedia } from "./writing.ts";

/** OpenAI rejects a lower limit. */
const MIN_TOKENS = 16;

const Parts = maybe(
  Schema.Array(
    Schema.Struct({
      type: MaybeText,
      text: MaybeText,
      logprobs: incidental(OpenaiLogprobs),
    }),
  ),
);

const Response = Schema.Struct({
  model: incidental(Schema.String),
  status: Schema.Literal("completed", "incomplete"),
  incomplete_details: maybe(Schema.Struct({ reason: MaybeText })),
  output: Schema.Array(Schema.Struct({ type: Schema.String, phase: MaybeText, content: Parts, summary: Parts })),
  usage: Anything,
});

export const openaiResponses: Protocol = {
  description: "OpenAI's Responses API, sent with `store: false`",
  batchApi: openaiBatches,
  strictReasoning: true,
  route: () => "/responses",
  parameters: ({ model, maxTokens, temperature }) => ({
    model,
    max_output_tokens: Math.max(MIN_TOKENS, maxTokens),
    temperature,
    store: false,
  }),
  schemaParameters: (schema) => ({ text: { format: { type: "json_schema", ...openaiSchema(schema) } } }),
  body: (parameters, question) =>
    bodyOf(
      parameters,
      withTools(
        responsesTools,
        question,
        "input",
        withMedia(messagesOf(question), question, {
          text: (text) => ({ type: "input_text", text }),
          attachment: (image) => ({ type: "input_image", image_url: dataUrlOf(image), detail: "auto" }),
        }),
      ),
    ),
  toolCalling: responsesTools,
  takes: COMMON_IMAGES,
  read: reader(Response, ({ model, status, incomplete_details, output, usage }) => {
    const isAnswer = ({ type, phase }: (typeof output)[number]): boolean =>
      type === "message" && phase !== "commentary";
    const answer = output.filter(isAnswer).flatMap(({ content }) => content ?? []);
    const thoughts = output
      .filter((item) => !isAnswer(item))
      .flatMap(({ summary, content }) => [...(summary ?? []), ...(content ?? [])]);
    const finish = incomplete_details?.reason ?? status;
    const cutShort: ReplyOutcome = finish === "content_filter" ? "filtered" : "truncated";
    const whole: ReplyOutcome = output.some(({ type }) => type.endsWith("_call")) ? "tool_call" : "answered";
    const ending = status === "incomplete" ? cutShort : whole;
    const tokens = answer.flatMap(({ logprobs }) => logprobs ?? []);
    const draft: RawCompletion = {
      outcome: answer.some(({ type }) => type === "refusal") ? "refused" : ending,
      text: joined(answer.map(({ text }) => text)),
      finish,
      reasoning: thoughts.map(({ text }) => text ?? "").join("\n\n"),
      logprobs: tokens.map(({ token, logprob }) => [token, logprob] as const),
      topLogprobs: topLogprobsIn(tokens),
    };
    return generatedReply([draft], openaiUsage(usage, "input_tokens", "output_tokens"), model);
  }),
};
