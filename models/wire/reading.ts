// What the protocols share in reading a response. A response is an answer only if there is evidence that the model
// gave one. Anything else is a named outcome or a failure.
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { parseJson } from "../../base/json.ts";
import type { Protocol } from "../protocol.ts";
import { type RawCompletion, type Reply, type ReplyOutcome, replyOf } from "../reply.ts";
import { errorIn, meansSuccess, readFailure, succeeded } from "./errors.ts";
import { plausibleUsage, type ReportedUsage } from "./usage.ts";

export { readFailure, succeeded };

export const maybe = <A>(schema: Schema.Schema<A>): Schema.optional<Schema.NullOr<Schema.Schema<A>>> =>
  Schema.optional(Schema.NullOr(schema));

export const MaybeText = maybe(Schema.String);
export const MaybeCount = maybe(Schema.Number);

/** A field that the answer doesn't depend on. If it has another shape it is left out, so that the answer is kept. */
export const incidental = <A>(schema: Schema.Schema<A>): Schema.optional<Schema.NullOr<Schema.Schema<A>>> =>
  Schema.optional(Schema.NullOr(schema).annotations({ decodingFallback: () => Either.right(null) }));

/** A field that is read by hand, or whose presence is all that matters. */
export const Anything = Schema.optional(Schema.Unknown);

/** One list serves every protocol, because gateways pass on the finish reason of the provider behind them. */
const FINISH_REASONS: readonly (readonly [RegExp, ReplyOutcome])[] = [
  [/^content_filter|^guardrail|^sensitive$|safety|recitation|^language$|blocklist|prohibited|spii|armor/i, "filtered"],
  [/^refusal$/i, "refused"],
  [/length$|^max_(output_)?tokens$|^model_context_window_exceeded$|^pause_turn$/i, "truncated"],
  // A malformed call is the model's own mistake. Asking again would bill the user, and would flatter the model.
  [/^(malformed_)?(tool_use|function_call)$|tool_calls?$/i, "tool_call"],
];

export const outcomeOfFinish = (finish: string | null | undefined): ReplyOutcome | undefined =>
  FINISH_REASONS.find(([pattern]) => pattern.test(finish ?? ""))?.[1];

/** Servers report a generation that stopped on an error with status 200, and one of these finish reasons. */
const ABORTED =
  /^(abort(ed)?|cancell?ed|time_?out|insufficient_system_resource|other)$|^malformed_(?!tool_use|function_call)|(^|_)(error|failed|unspecified)$/i;

/** Joins the texts of a response's parts. It gives `undefined` if no part has one, which is not the same as "". */
export const joined = (texts: readonly (string | null | undefined)[] | null | undefined): string | undefined =>
  texts?.some((text) => typeof text === "string") ? texts.join("") : undefined;

/**
 * Whether the model itself ended this completion. During an outage, some servers send one with status 200 that is empty
 * or holds only whitespace.
 */
const isGenuine = ({ outcome, text, reasoning, finish }: RawCompletion, { input, output }: ReportedUsage): boolean => {
  if (outcome === "filtered") return true;
  if (ABORTED.test(finish ?? "")) return false;
  if (text?.trim() || reasoning?.trim() || outcome === "refused" || outcome === "tool_call") return true;
  // A limit of one token can cut a real reply off after a line break.
  if ((output ?? 0) > 0 || (text && outcome === "truncated")) return true;
  const readPrompt = input === undefined || input > 0;
  // A model that meets a stop sequence at once writes no token. Its server then gives an empty text and a reason.
  return (
    readPrompt &&
    (outcome === "truncated" || finish === "stop_sequence" || (typeof text === "string" && Boolean(finish)))
  );
};

/** The reply that a model generated, or `undefined` if the response doesn't show that it generated one. */
export const generatedReply = (
  completions: readonly RawCompletion[],
  usage: ReportedUsage,
  served?: string | null,
): Reply | undefined => {
  const [first, ...others] = completions;
  if (first === undefined || !completions.every((completion) => isGenuine(completion, usage))) return undefined;
  const written = completions.map(({ text, reasoning }) => (reasoning ?? "") + (text ?? "")).join("");
  return { ...replyOf([first, ...others], { served }), usage: plausibleUsage(usage, written) };
};

/**
 * Makes a protocol's `read` from the schema of its response. `interpret` gives `undefined` if the response holds no
 * answer.
 */
export const reader = <A, I>(
  schema: Schema.Schema<A, I>,
  interpret: (content: A) => Reply | undefined,
): Protocol["read"] => {
  const decode = Schema.decodeUnknownOption(schema);
  return (response: RawResponse): Either.Either<Reply, CallFailed> => {
    if (!succeeded(response)) return readFailure(response);
    const { status, body } = response;
    const content = parseJson(body);
    const reply = Option.flatMapNullable(decode(content), interpret);
    const error = errorIn(content);
    if (error !== undefined && !(meansSuccess(error) && Option.isSome(reply))) return readFailure(response);
    return Either.fromOption(
      reply,
      () =>
        new CallFailed({
          kind: "transient",
          summary: `HTTP ${status} without a whole reply`,
          detail: body,
          status,
          maybeBilled: true,
        }),
    );
  };
};
