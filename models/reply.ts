// A reply's content, without the provider's id or timestamp. Stages' outputs hold its fields in this order, so the
// order is part of their digests.
import { isDeepStrictEqual } from "node:util";
import * as Schema from "effect/Schema";
import { type Split, splitReasoning } from "./wire/inline-reasoning.ts";

/**
 * Every outcome is recorded and scored. `too_long` means that the prompt didn't fit the model's context window, so the
 * reply has no text. `tool_call` means that the model asked for a tool and gave no answer.
 */
export const OUTCOMES = ["answered", "refused", "filtered", "truncated", "too_long", "tool_call"] as const;
export type ReplyOutcome = (typeof OUTCOMES)[number];

/** A field that may be absent, and is never `undefined`. */
export const ifAny = <A>(schema: Schema.Schema<A>): Schema.optionalWith<Schema.Schema<A>, { exact: true }> =>
  Schema.optionalWith(schema, { exact: true });

const Logprobs = Schema.Array(Schema.Tuple(Schema.String, Schema.Number));

const Completion = Schema.Struct({
  outcome: Schema.Literal(...OUTCOMES),
  /** The answer, without any reasoning before it. */
  text: Schema.String,
  finish_reason: Schema.NullOr(Schema.String),
  reasoning: ifAny(Schema.String),
  /** Each generated token, with the natural logarithm of its probability. */
  logprobs: ifAny(Logprobs),
});
type Completion = typeof Completion.Type;

const Tokens = Schema.NullOr(Schema.Number);

/** `arguments` is the text that the model wrote, which should be JSON. `id` is empty if the protocol needs none. */
const RawToolCall = Schema.Struct({ id: Schema.String, name: Schema.String, arguments: Schema.String });
export type RawToolCall = typeof RawToolCall.Type;

const ToolUse = Schema.Struct({
  calls: Schema.Array(RawToolCall),
  /** The reply as later requests must quote it: a JSON list of messages, with any reasoning blocks and signatures. */
  messages: Schema.String,
});
export type ToolUse = typeof ToolUse.Type;

export const Reply = Schema.Struct({
  ...Completion.fields,
  usage: Schema.Struct({
    input: Tokens,
    /** It includes reasoning, and every completion. */
    output: Tokens,
    /** The part of the input that was written to the provider's prompt cache. */
    cache_write: ifAny(Schema.Number),
    /** The server reported a count that can't be true. That count is null here. */
    implausible: ifAny(Schema.Literal(true)),
  }),
  /** The model's name as the server reported it. */
  served: Schema.NullOr(Schema.String),
  /** The completions after the first. */
  others: ifAny(Schema.Array(Completion)),
  /** The passages that an application retrieved for its answer. */
  context: ifAny(Schema.Array(Schema.String)),
  /** For each token in `logprobs`, the likeliest tokens that the model could have written in its place. */
  top_logprobs: ifAny(Schema.Array(Logprobs)),
  /** Present only if the request offered tools, and the model called some. */
  tool_use: ifAny(ToolUse),
});
export type Reply = typeof Reply.Type;

/**
 * Only a run that scores `top_logprobs` keeps them. They are large, and in any other run they would change the digest of
 * replies that a published result cites.
 */
export const withoutTopLogprobs = (reply: Reply): Reply => {
  if (reply.top_logprobs === undefined) return reply;
  const { top_logprobs: _, ...rest } = reply;
  return rest;
};

/** Whether a result's reply is the recorded one, with or without its `top_logprobs`. */
export const isSameReply = (recorded: Reply | null, cited: Reply): boolean =>
  isDeepStrictEqual(recorded && !cited.top_logprobs ? withoutTopLogprobs(recorded) : recorded, cited);

type Maybe<A> = A | null | undefined;
type RawLogprobs = Maybe<readonly (readonly [Maybe<string>, Maybe<number>])[]>;

/** A completion as a protocol reads it from a response, before any reasoning is split from its text. */
export interface RawCompletion {
  readonly outcome: ReplyOutcome;
  readonly text?: Maybe<string>;
  readonly finish?: Maybe<string>;
  readonly reasoning?: Maybe<string>;
  readonly logprobs?: RawLogprobs;
  readonly topLogprobs?: Maybe<readonly RawLogprobs[]>;
}

/** How a tool call starts when a server has left it in the text. */
const TOOL_CALL_IN_TEXT = /^\s*(<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_calls_section_begin\|>)/;
/** gpt-oss calls a tool by addressing a message to it, before any answer. */
const TOOL_CALL_IN_REASONING = /\bto=(functions\.|browser\.|python\b)/;

const outcomeOf = (reported: ReplyOutcome, { answer, thought, unfinished }: Split): ReplyOutcome => {
  if (reported !== "answered" && reported !== "tool_call") return reported;
  if (TOOL_CALL_IN_TEXT.test(answer)) return "tool_call";
  if (answer.trim() !== "") return "answered";
  if (reported === "tool_call" || TOOL_CALL_IN_REASONING.test(thought)) return "tool_call";
  return unfinished ? "truncated" : "answered";
};

/** Adding 0 turns -0, which JSON can't hold, into 0. */
const knownAmong = (logprobs: RawLogprobs): typeof Logprobs.Type =>
  logprobs?.flatMap(([token, value]) => (typeof value === "number" ? [[token ?? "", value + 0] as const] : [])) ?? [];

/** A list of one token only repeats the one that was written. */
const topLogprobsOf = ({ topLogprobs }: RawCompletion): Pick<Reply, "top_logprobs"> =>
  topLogprobs?.some((tokens) => tokens && tokens.length > 1) ? { top_logprobs: topLogprobs.map(knownAmong) } : {};

const completionOf = ({ outcome, text, finish, reasoning, logprobs }: RawCompletion): Completion => {
  const split = splitReasoning(text ?? "", outcome === "truncated");
  const { answer, thought } = split;
  const reasons = (reasoning ?? "") + thought;
  const known = knownAmong(logprobs);
  return {
    outcome: outcomeOf(outcome, split),
    // A server that splits the reasoning off leaves the line breaks that followed it.
    text: reasoning ? answer.trimStart() : answer,
    finish_reason: finish ?? null,
    ...(reasons.trim() !== "" && { reasoning: reasons }),
    ...(known.length > 0 && known.length === logprobs?.length && { logprobs: known }),
  };
};

const splitIfWhole = (completion: Completion): Completion =>
  completion.reasoning === undefined ? completionOf({ ...completion, finish: completion.finish_reason }) : completion;

/** Splits the reasoning from a reply that was read without knowing its marks. A reply that is split stays as it is. */
export const withReasoningSplit = ({ usage, served, others, context, top_logprobs, ...first }: Reply): Reply => ({
  ...splitIfWhole(first),
  usage,
  served,
  ...(others && { others: others.map(splitIfWhole) }),
  ...(context && { context }),
  ...(top_logprobs && { top_logprobs }),
});

export const replyOf = (
  [first, ...others]: readonly [RawCompletion, ...RawCompletion[]],
  {
    input,
    output,
    served,
  }: { readonly input?: Maybe<number>; readonly output?: Maybe<number>; readonly served?: Maybe<string> } = {},
): Reply => ({
  ...completionOf(first),
  usage: { input: input ?? null, output: output ?? null },
  served: served || null,
  ...(others.length > 0 && { others: others.map(completionOf) }),
  ...topLogprobsOf(first),
});
