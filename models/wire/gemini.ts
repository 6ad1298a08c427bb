// Google's generateContent API, either with an API key or on Vertex AI.

import * as Schema from "effect/Schema";
import type { Protocol } from "../protocol.ts";
import type { RawCompletion, ReplyOutcome } from "../reply.ts";
import {
  Anything,
  generatedReply,
  incidental,
  joined,
  MaybeCount,
  MaybeText,
  maybe,
  outcomeOfFinish,
  reader,
} from "./reading.ts";
import { geminiTools, withTools } from "./tool-calling.ts";
import { countIn } from "./usage.ts";
import { bodyOf, conversationOf, type Parts, urlSegment, withMedia } from "./writing.ts";

const GROUP = "generationConfig";

const MEDIA = [
  ...["png", "jpeg", "webp", "heic", "heif"].map((format) => `image/${format}`),
  ...["wav", "mpeg", "aac", "ogg", "flac", "mp4"].map((format) => `audio/${format}`),
  ...["mp4", "mpeg", "quicktime", "webm", "x-flv", "3gpp"].map((format) => `video/${format}`),
];

const PARTS: Parts = {
  text: (text) => ({ text }),
  attachment: ({ type, data }) => ({ inlineData: { mimeType: type, data } }),
};

const Part = Schema.Struct({ text: MaybeText, thought: maybe(Schema.Boolean), functionCall: Anything });

const Token = Schema.Struct({ token: MaybeText, logProbability: MaybeCount });
const Tokens = maybe(Schema.Array(Token));

/** Google's JSON leaves out a number that is 0. */
const logprobOf = ({ token, logProbability }: typeof Token.Type): [string, number] => [
  token ?? "",
  logProbability ?? 0,
];

const Candidate = Schema.Struct({
  content: maybe(Schema.Struct({ parts: maybe(Schema.Array(Part)) })),
  finishReason: Schema.String,
  logprobsResult: incidental(
    Schema.Struct({
      chosenCandidates: Tokens,
      topCandidates: incidental(Schema.Array(Schema.Struct({ candidates: Tokens }))),
    }),
  ),
});

const GenerateResponse = Schema.Struct({
  modelVersion: incidental(Schema.String),
  candidates: maybe(Schema.Array(Candidate)),
  promptFeedback: maybe(Schema.Struct({ blockReason: MaybeText })),
  usageMetadata: Anything,
});

/** Gemini's finish reason is "STOP" after a tool call too. */
const outcomeOf = (finish: string, parts: readonly (typeof Part.Type)[]): ReplyOutcome => {
  if (finish !== "STOP") return outcomeOfFinish(finish) ?? "truncated";
  return parts.some(({ functionCall }) => functionCall) ? "tool_call" : "answered";
};

const draftOf = ({ content, finishReason, logprobsResult }: typeof Candidate.Type): RawCompletion => {
  const parts = content?.parts ?? [];
  const textOf = (thinking: boolean): string | undefined =>
    joined(parts.filter(({ thought }) => Boolean(thought) === thinking).map(({ text }) => text));
  return {
    outcome: outcomeOf(finishReason, parts),
    text: textOf(false),
    finish: finishReason,
    reasoning: textOf(true),
    logprobs: logprobsResult?.chosenCandidates?.map(logprobOf),
    topLogprobs: logprobsResult?.topCandidates?.map(({ candidates }) => candidates?.map(logprobOf)),
  };
};

const generateContent: Omit<Protocol, "description" | "route"> = {
  parameters: ({ model, maxTokens, temperature, stop, completions }) => ({
    model,
    [`${GROUP}.maxOutputTokens`]: maxTokens,
    [`${GROUP}.temperature`]: temperature,
    [`${GROUP}.stopSequences`]: stop,
    [`${GROUP}.candidateCount`]: completions,
  }),
  schemaParameters: (schema) => ({
    [`${GROUP}.responseMimeType`]: "application/json",
    [`${GROUP}.responseJsonSchema`]: schema,
  }),
  group: GROUP,
  body: (parameters, question) => {
    const { system, turns } = conversationOf(question);
    const contents = withMedia(turns, question, PARTS, (text) => [{ text }]).map(({ role, content }) => ({
      role: role === "assistant" ? "model" : role,
      parts: content,
    }));
    const systemInstruction = system === undefined ? undefined : { parts: [{ text: system }] };
    return bodyOf(
      parameters,
      { systemInstruction, ...withTools(geminiTools, question, "contents", contents) },
      { group: GROUP, inRoute: ["model"] },
    );
  },
  toolCalling: geminiTools,
  takes: MEDIA,
  severalCompletions: true,
  read: reader(GenerateResponse, ({ modelVersion, candidates, promptFeedback, usageMetadata: usage }) => {
    const blocked = promptFeedback?.blockReason;
    const drafts: RawCompletion[] = blocked
      ? [{ outcome: "filtered", finish: blocked }]
      : (candidates ?? []).map(draftOf);
    const input = countIn(usage, "promptTokenCount", "toolUsePromptTokenCount");
    const output = countIn(usage, "candidatesTokenCount", "thoughtsTokenCount") ?? (usage ? 0 : undefined);
    return generatedReply(drafts, { input, output }, modelVersion);
  }),
};

export const gemini: Protocol = {
  ...generateContent,
  description: "Google's Gemini API, with an API key",
  route: ({ model }) => `/v1beta/models/${urlSegment(model)}:generateContent`,
  overlap: /\/v1beta$/,
  keyHeader: "x-goog-api-key",
};

/** Its base URL ends with the project and the location. */
export const vertex: Protocol = {
  ...generateContent,
  description: "Gemini on Vertex AI",
  route: ({ model }) => `/publishers/google/models/${urlSegment(model)}:generateContent`,
};
