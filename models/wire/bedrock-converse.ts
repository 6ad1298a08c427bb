// Amazon Bedrock's Converse API. Its response names no model.

import * as Schema from "effect/Schema";
import type { Protocol } from "../protocol.ts";
import type { RawCompletion } from "../reply.ts";
import { Anything, generatedReply, joined, MaybeText, maybe, outcomeOfFinish, reader } from "./reading.ts";
import { SCHEMA_NAME } from "./response-schema.ts";
import { bedrockTools, withTools } from "./tool-calling.ts";
import { countIn } from "./usage.ts";
import { bodyOf, conversationOf, nonBlankStops, type Parts, urlSegment, withMedia } from "./writing.ts";

const GROUP = "inferenceConfig";

/** Bedrock's name for each type. */
const FORMATS: Readonly<Record<string, string>> = {
  "image/png": "png",
  "image/jpeg": "jpeg",
  "image/gif": "gif",
  "image/webp": "webp",
  "audio/wav": "wav",
  "audio/mpeg": "mp3",
  "audio/aac": "aac",
  "audio/ogg": "ogg",
  "audio/flac": "flac",
  "audio/mp4": "m4a",
  "video/mp4": "mp4",
  "video/mpeg": "mpeg",
  "video/quicktime": "mov",
  "video/webm": "webm",
  "video/x-matroska": "mkv",
  "video/x-flv": "flv",
  "video/3gpp": "three_gp",
};

const PARTS: Parts = {
  text: (text) => ({ text }),
  attachment: ({ type, data }) => ({
    [type.slice(0, type.indexOf("/"))]: { format: FORMATS[type] ?? type, source: { bytes: data } },
  }),
};

const Block = Schema.Struct({
  text: MaybeText,
  toolUse: Anything,
  reasoningContent: maybe(Schema.Struct({ reasoningText: maybe(Schema.Struct({ text: MaybeText })) })),
});

const ConverseResponse = Schema.Struct({
  output: Schema.Struct({ message: maybe(Schema.Struct({ content: Schema.Array(Block) })) }),
  stopReason: Schema.String,
  usage: Anything,
});

export const bedrockConverse: Protocol = {
  description: "Amazon Bedrock's Converse API",
  signsWithAws: true,
  route: ({ model }) => `/model/${urlSegment(model)}/converse`,
  parameters: ({ model, maxTokens, temperature, stop }) => ({
    model,
    [`${GROUP}.maxTokens`]: maxTokens,
    [`${GROUP}.temperature`]: temperature,
    [`${GROUP}.stopSequences`]: nonBlankStops(stop),
  }),
  schemaParameters: (schema) => ({
    outputConfig: {
      textFormat: {
        type: "json_schema",
        structure: { jsonSchema: { name: SCHEMA_NAME, schema: JSON.stringify(schema) } },
      },
    },
  }),
  group: GROUP,
  body: (parameters, question) => {
    const { system, turns } = conversationOf(question);
    const messages = withMedia(turns, question, PARTS, (text) => [{ text }]);
    return bodyOf(
      parameters,
      {
        system: system === undefined ? undefined : [{ text: system }],
        ...withTools(bedrockTools, question, "messages", messages),
      },
      { group: GROUP, inRoute: ["model"] },
    );
  },
  toolCalling: bedrockTools,
  takes: Object.keys(FORMATS),
  read: reader(ConverseResponse, ({ output, stopReason, usage }) => {
    const blocks = output.message?.content ?? [];
    const draft: RawCompletion = {
      outcome: outcomeOfFinish(stopReason) ?? (blocks.some(({ toolUse }) => toolUse) ? "tool_call" : "answered"),
      // A guardrail's text is its own notice, not the model's answer.
      text: stopReason === "guardrail_intervened" ? "" : joined(blocks.map(({ text }) => text)),
      finish: stopReason,
      reasoning: joined(blocks.map(({ reasoningContent }) => reasoningContent?.reasoningText?.text)),
    };
    return generatedReply([draft], {
      input: countIn(usage, "inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
      output: countIn(usage, "outputTokens"),
      cacheWrite: countIn(usage, "cacheWriteInputTokens"),
    });
  }),
};
