// A reply's content, without the provider's id or timestamp. Stages' outputs hold its fields in this order, so the
// order is part of their digests.
import * as Schema from "effect/Schema";

/**
 * Every outcome is recorded and scored. `too_long` means that the prompt didn't fit the model's context window, so the
 * reply has no text.
 */
export const OUTCOMES = ["answered", "refused", "filtered", "truncated", "too_long"] as const;
export type ReplyOutcome = (typeof OUTCOMES)[number];

/** A field that may be absent, and is never `undefined`. */
export const ifAny = <A>(schema: Schema.Schema<A>): Schema.optionalWith<Schema.Schema<A>, { exact: true }> =>
  Schema.optionalWith(schema, { exact: true });

const Completion = Schema.Struct({
  outcome: Schema.Literal(...OUTCOMES),
  /** The answer, without any reasoning before it. */
  text: Schema.String,
  finish_reason: Schema.NullOr(Schema.String),
  reasoning: ifAny(Schema.String),
  /** Each generated token, with the natural logarithm of its probability. */
  logprobs: ifAny(Schema.Array(Schema.Tuple(Schema.String, Schema.Number))),
});
type Completion = typeof Completion.Type;

const Tokens = Schema.NullOr(Schema.Number);

export const Reply = Schema.Struct({
  ...Completion.fields,
  /** `output` includes reasoning, and every completion. */
  usage: Schema.Struct({ input: Tokens, output: Tokens }),
  /** The model's name as the server reported it. */
  served: Schema.NullOr(Schema.String),
  /** The completions after the first. */
  others: ifAny(Schema.Array(Completion)),
});
export type Reply = typeof Reply.Type;

type Maybe<A> = A | null | undefined;

/** A completion as a protocol reads it from a response, before any `<think>` block is split from its text. */
export interface RawCompletion {
  readonly outcome: ReplyOutcome;
  readonly text?: Maybe<string>;
  readonly finish?: Maybe<string>;
  readonly reasoning?: Maybe<string>;
  readonly logprobs?: Maybe<readonly (readonly [Maybe<string>, Maybe<number>])[]>;
}

const OPENING = "<think>";
const CLOSING = "</think>";

/**
 * Splits a `<think>` block from the answer. If the block never closes, there is no answer. If it closes without
 * opening, the model's chat template opened it.
 */
const splitReasoning = (text: string): { answer: string; thought: string; unfinished: boolean } => {
  const [start, end] = [text.indexOf(OPENING), text.indexOf(CLOSING)];
  const leads = start !== -1 && text.slice(0, start).trim() === "";
  if (!leads && (end === -1 || (start !== -1 && start < end))) return { answer: text, thought: "", unfinished: false };
  const thought = text.slice(leads ? start + OPENING.length : 0, end === -1 ? undefined : end);
  return { answer: end === -1 ? "" : text.slice(end + CLOSING.length).trimStart(), thought, unfinished: end === -1 };
};

const completionOf = ({ outcome, text, finish, reasoning, logprobs }: RawCompletion): Completion => {
  const { answer, thought, unfinished } = splitReasoning(text ?? "");
  const reasons = (reasoning ?? "") + thought;
  // Adding 0 turns -0, which JSON can't hold, into 0.
  const known = logprobs?.flatMap(([token, value]) =>
    typeof value === "number" ? [[token ?? "", value + 0] as const] : [],
  );
  return {
    outcome: unfinished && outcome === "answered" ? "truncated" : outcome,
    // A server that splits the reasoning off leaves the line breaks that followed it.
    text: reasoning ? answer.trimStart() : answer,
    finish_reason: finish ?? null,
    ...(reasons.trim() !== "" && { reasoning: reasons }),
    ...(known && known.length > 0 && known.length === logprobs?.length && { logprobs: known }),
  };
};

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
});
