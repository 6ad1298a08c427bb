// Google's generateContent API, either with an API key or on Vertex AI.
import * as Arr from "effect/Array";
import * as Schema from "effect/Schema";
import type { Protocol } from "../protocol.ts";
import { type RawCompletion, type ReplyOutcome, replyOf } from "../reply.ts";
import { MaybeCount, MaybeText, maybe, reader, sumOf } from "./reading.ts";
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

const Candidate = Schema.Struct({
  content: maybe(
    Schema.Struct({ parts: maybe(Schema.Array(Schema.Struct({ text: MaybeText, thought: maybe(Schema.Boolean) }))) }),
  ),
  finishReason: Schema.String,
  logprobsResult: maybe(
    Schema.Struct({
      chosenCandidates: maybe(Schema.Array(Schema.Struct({ token: MaybeText, logProbability: MaybeCount }))),
    }),
  ),
});

const GenerateResponse = Schema.Struct({
  modelVersion: MaybeText,
  candidates: maybe(Schema.Array(Candidate)),
  promptFeedback: maybe(Schema.Struct({ blockReason: MaybeText })),
  usageMetadata: maybe(
    Schema.Struct({ promptTokenCount: MaybeCount, candidatesTokenCount: MaybeCount, thoughtsTokenCount: MaybeCount }),
  ),
});

const outcomeOf = (finish: string): ReplyOutcome => {
  if (/SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII|ARMOR/.test(finish)) return "filtered";
  return finish === "STOP" ? "answered" : "truncated";
};

const draftOf = ({ content, finishReason, logprobsResult }: typeof Candidate.Type): RawCompletion => {
  const textOf = (thinking: boolean): string | undefined =>
    content?.parts?.map(({ text, thought }) => (Boolean(thought) === thinking ? (text ?? "") : "")).join("");
  return {
    outcome: outcomeOf(finishReason),
    text: textOf(false),
    finish: finishReason,
    reasoning: textOf(true),
    // Google's JSON leaves out a number that is 0.
    logprobs: logprobsResult?.chosenCandidates?.map(({ token, logProbability }) => [token, logProbability ?? 0]),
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
  group: GROUP,
  body: (parameters, question) => {
    const { system, turns } = conversationOf(question);
    const contents = withMedia(turns, question, PARTS, (text) => [{ text }]).map(({ role, content }) => ({
      role: role === "assistant" ? "model" : role,
      parts: content,
    }));
    const systemInstruction = system === undefined ? undefined : { parts: [{ text: system }] };
    return bodyOf(parameters, { systemInstruction, contents }, { group: GROUP, inRoute: ["model"] });
  },
  takes: MEDIA,
  severalCompletions: true,
  read: reader(GenerateResponse, ({ modelVersion, candidates, promptFeedback, usageMetadata: usage }) => {
    const blocked = promptFeedback?.blockReason;
    const drafts: RawCompletion[] = blocked
      ? [{ outcome: "filtered", finish: blocked }]
      : (candidates ?? []).map(draftOf);
    const output = sumOf(usage?.candidatesTokenCount, usage?.thoughtsTokenCount, usage && 0);
    return Arr.isNonEmptyArray(drafts)
      ? replyOf(drafts, { input: usage?.promptTokenCount, output, served: modelVersion })
      : undefined;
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
