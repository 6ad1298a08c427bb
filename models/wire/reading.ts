// Helpers that read a response. Each protocol reads its own successful responses, but providers' errors are alike
// enough to be read here for all of them.
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed, type FailureReason } from "../../base/http/failure.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { Protocol } from "../protocol.ts";
import { type Reply, replyOf } from "../reply.ts";

export const maybe = <A>(schema: Schema.Schema<A>): Schema.optional<Schema.NullOr<Schema.Schema<A>>> =>
  Schema.optional(Schema.NullOr(schema));

export const MaybeText = maybe(Schema.String);
export const MaybeCount = maybe(Schema.Number);

/** The sum of the counts that are known, or `undefined` if none is. */
export const sumOf = (...counts: readonly (number | null | undefined)[]): number | undefined =>
  counts.reduce<number | undefined>((sum, count) => (typeof count === "number" ? (sum ?? 0) + count : sum), undefined);

const FILTER_CODES = ["content_filter", "content_policy_violation"];
/** These errors would happen for every prompt, so no more are sent. */
const FATAL_CODES = [
  "insufficient_quota",
  "billing_error",
  "model_not_found",
  "unknown_parameter",
  "unsupported_parameter",
  "unsupported_value",
];
const TOO_LONG_CODES = ["context_length_exceeded", "exceed_context_size_error"];

// Most providers have no code for the errors below, so they are recognised by the provider's wording.
const TOO_LONG =
  /maximum (context|model) length|(prompt|input) is too long|exceeds the (available )?context|input token count.{0,40}exceeds|exceed context limit/i;
/** Each has a pattern, a label that is safe to show, and perhaps advice. */
const FATAL_WORDS: readonly (readonly [RegExp, string, string?])[] = [
  [/credit balance is too low|"quotaId":\s*"\w*PerDay/, "spent quota"],
  [/Unrecognized request argument|Extra inputs are not permitted|Unknown name \\"/, "unknown parameter"],
  [/API_KEY_INVALID/, "invalid key"],
  [
    /\b(temperature|max_tokens|top_p)\b.{0,60}(not support|deprecated|not permitted|may only be set)/i,
    "unsupported parameter",
    'If it is a reasoning model, set "reasoning: { strict: true }" for it in titer.yaml',
  ],
];

/** The fatal codes and labels above that call for advice about the account. */
const REASONS: Readonly<Record<string, FailureReason>> = {
  insufficient_quota: "quota",
  billing_error: "quota",
  "spent quota": "quota",
  "invalid key": "invalid-key",
};

/**
 * Whether the limit on the reply fills the whole context window. Then no prompt could fit, so the settings are at
 * fault.
 */
const limitFillsWindow = (detail: string): boolean => {
  const limit = /too large: (\d+)|(\d+) (?:(?:in|for) the (?:completion|output)|output tokens)/.exec(detail);
  return Number(limit?.[1] ?? limit?.[2]) >= Number(/context length is (\d+)/.exec(detail)?.[1]);
};

/** With these statuses a proxy gave up waiting, and the model behind it may have finished and charged for the call. */
const GATEWAY_TIMEOUTS = [504, 524];

const kindOf = (status: number): CallFailed["kind"] => {
  if (status >= 500 || [408, 409, 424, 425, 429].includes(status)) return "transient";
  return [400, 413, 422].includes(status) ? "rejected" : "fatal";
};

/** Reads an error response. A prompt that was filtered or too long is an outcome to record, and so gives a reply. */
export const readFailure = ({ status, body }: RawResponse): Either.Either<Reply, CallFailed> => {
  const content = parseJson(body);
  const problem = isObject(content) ? (isObject(content.error) ? content.error : content) : {};
  const detail = typeof problem.message === "string" ? problem.message : body;
  const codeAmong = (codes: readonly string[]): string | undefined =>
    codes.find((code) => code === problem.code || code === problem.type);
  const kind = kindOf(status);
  if (limitFillsWindow(detail)) {
    const advice = 'Lower the benchmark\'s "max_tokens", or "tokens" under the model\'s "reasoning"';
    return Either.left(
      new CallFailed({
        kind: "fatal",
        summary: "its limit on a reply is larger than its whole window",
        detail,
        advice,
        status,
      }),
    );
  }
  // OpenRouter answers 403 for a prompt that its moderation flags.
  if (
    (kind === "rejected" && codeAmong(FILTER_CODES)) ||
    (status === 403 && /flagged_input|input was flagged/.test(body))
  )
    return Either.right(replyOf([{ outcome: "filtered", finish: "content_filter" }]));
  if (kind === "rejected" && (codeAmong(TOO_LONG_CODES) || TOO_LONG.test(detail)))
    return Either.right(replyOf([{ outcome: "too_long" }]));

  const [, label, advice] = (status < 500 && FATAL_WORDS.find(([words]) => words.test(body))) || [];
  const fatal = codeAmong(FATAL_CODES) ?? label;
  // Google says how long to wait in the body.
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  return Either.left(
    new CallFailed({
      kind: fatal ? "fatal" : kind,
      reason: fatal ? REASONS[fatal] : undefined,
      summary: `HTTP ${status}${fatal ? ` ${fatal}` : ""}`,
      detail,
      advice,
      status,
      maybeBilled: GATEWAY_TIMEOUTS.includes(status),
      retryAfterMillis: delay === undefined ? undefined : Number(delay) * 1000,
    }),
  );
};

export const succeeded = ({ status }: RawResponse): boolean => status >= 200 && status < 300;

/** Servers report a generation that stopped on an error with status 200, and one of these finish reasons. */
const ABORTED = /^(error|abort|insufficient_system_resource|other)$|^malformed_|_failed$|_unspecified$/i;

const isComplete = (reply: Reply): boolean =>
  [reply, ...(reply.others ?? [])].every(
    ({ outcome, finish_reason }) => outcome === "filtered" || !ABORTED.test(finish_reason ?? ""),
  );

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
    return Either.fromNullable(
      decode(parseJson(body)).pipe(Option.flatMapNullable(interpret), Option.filter(isComplete), Option.getOrUndefined),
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
