// Reads the errors that providers report. They are alike enough to be read here for every protocol. An error is either
// an outcome of its prompt, which is recorded and scored, or a failure.
import * as Either from "effect/Either";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed, type FailureReason } from "../../base/http/failure.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { type Reply, replyOf } from "../reply.ts";

/** How to recognise one kind of error. Many providers have no code for it, so their wording is listed too. */
interface Signs {
  readonly codes: readonly string[];
  readonly words: readonly RegExp[];
}

const FILTERED: Signs = {
  codes: [
    "content_filter",
    "content_policy_violation",
    "image_content_policy_violation",
    "bio_policy",
    "cyber_policy",
    "moderation_blocked",
    "ResponsibleAIPolicyViolation",
    "data_inspection_failed",
  ],
  words: [
    /(rejected|failed) as a result of our safety system|(prompt|input|content) was flagged/i,
    /content violates usage guidelines|content exists risk|ContentPolicyViolationError|Azure OpenAI's content management/i,
  ],
};

/** A proxy or a firewall may use these words too, so they don't count in a 403, or beside `NETWORK_BLOCK`. */
const MAYBE_FILTERED =
  /(blocked by|due to|triggering)[^.]{0,40} content (filter|management|moderation|policy)|\b(prompt|content|output|input) (was|has been) blocked/i;
const NETWORK_BLOCK = /\b(this|the|requested) (host|(web ?)?site|domain|url|page|destination)\b/i;

/** OpenAI gives the code `invalid_prompt` to a prompt that breaks its policy, and others to a malformed request. */
const MALFORMED =
  /\b(must|empty|required|missing|expected|malformed|unsupported|not supported|invalid (type|value|role|json|[\w ]{0,20}request))\b/i;
const POLICY = /polic(y|ies)|flagged|safety|moderation/i;

const saysFiltered = (status: number, codes: readonly unknown[], message: string): boolean =>
  (codes.includes("invalid_prompt") && (POLICY.test(message) || !MALFORMED.test(message))) ||
  (status !== 403 && MAYBE_FILTERED.test(message) && !NETWORK_BLOCK.test(message));

const TOO_LONG: Signs = {
  codes: ["context_length_exceeded", "exceed_context_size_error", "model_context_window_exceeded"],
  words: [
    /maximum (context|model|prompt) (length|limit)|context length is only|context window limit|ContextWindowExceeded/i,
    /(prompt|input)( is)? too long|input too large|too many (input|total text) (tokens|bytes)|^too many tokens:/i,
    /(exceed(s|ed)?|longer than|greater than) (the |this )?(model'?s? |max(imum)? ){0,2}context (length|window|size|limit)/i,
    /exceeds the (available )?context|exceeded model token limit/i,
    /(input|prompt) (token count|tokens|length).{0,40}(exceed|is longer than)|range of input length/i,
    /`inputs` (tokens \+ `max_new_tokens` must be|must have less than)|max_tokens must be at least 1, got -/,
    /exceeds the maximum number of tokens|reduce the length of the (messages|prompt)|current length is \d+ while limit/i,
    /Invalid '(messages|input|prompt)[^']*': string too long/,
  ],
};

/** An error that every prompt would get, so no more are sent. */
interface Fatal extends Signs {
  /** It is safe to show, unlike the server's own words. */
  readonly label: string;
  readonly reason?: FailureReason;
  readonly advice?: string;
}

const LOWER_THE_LIMIT = 'Lower the benchmark\'s "max_tokens", or "tokens" under the model\'s "reasoning"';

const FATAL: readonly Fatal[] = [
  {
    label: "spent quota",
    reason: "quota",
    codes: [
      "insufficient_quota",
      "billing_error",
      "billing_hard_limit_reached",
      "billing_not_active",
      "enforced_spend_limit_reached",
      "exceeded_current_quota_error",
      "budget_exceeded",
      "Arrearage",
    ],
    words: [
      /credit balance is too low|insufficient (balance|credits)|"quotaId":\s*"\w*PerDay|too many tokens per day/i,
      /(reached|exceeded) (your|its|the)[\w ]{0,30} (API usage limit|spend(ing)? (limit|cap))|spend_limit_reached/i,
      /spend(ing)? (limit|cap) (has been |was )?(reached|exceeded)|usage credits are required/i,
    ],
  },
  {
    label: "account not allowed",
    advice: "Check the account with its provider",
    codes: ["organization_on_hold", "account_deactivated", "access_terminated", "data_residency_mismatch"],
    words: [
      /(organi[sz]ation|account|workspace) (has been|is|was) (disabled|suspended|deactivated|archived|on hold)/i,
      /organization must be verified|location is not supported|not allowed from unsupported countries|enable billing/i,
    ],
  },
  {
    label: "invalid key",
    reason: "invalid-key",
    codes: [],
    words: [/API_KEY_INVALID|API key expired|Incorrect API key provided/],
  },
  {
    label: "unknown model",
    codes: ["model_not_found", "model_decommissioned", "invalid_model"],
    words: [/model identifier is invalid|is not a valid model ID|with on-demand throughput isn.t supported/],
  },
  {
    label: "unknown parameter",
    codes: ["unknown_parameter"],
    words: [/Unrecognized request argument|Extra inputs are not permitted|Unknown name \\"/],
  },
  {
    label: "unsupported parameter",
    advice: 'If it is a reasoning model, set "reasoning: { strict: true }" for it in titer.yaml',
    codes: [],
    words: [/\b(temperature|max_tokens|top_p)\b.{0,60}(not support|deprecated|not permitted|may only be set)/i],
  },
  { label: "unsupported parameter", codes: ["unsupported_parameter", "unsupported_value"], words: [] },
  {
    label: "reply limit too large",
    advice: LOWER_THE_LIMIT,
    codes: [],
    words: [/maximum allowed number of output tokens|supports at most \d+ completion tokens/],
  },
];

const REPLY_LIMIT =
  /too large: (\d+)|(\d+) (?:(?:tokens )?(?:in|for) the (?:completion|output)|output tokens|`max_new_tokens`)|\+ (\d+) >/;
const WINDOW = /context length (?:is|is only|of) (\d+)|must be <= (\d+)|\+ \d+ > (\d+)/;

/**
 * Whether the limit on the reply fills the whole context window. Then no prompt could fit, so the settings are at
 * fault.
 */
const limitFillsWindow = (message: string): boolean => {
  const numberAt = (pattern: RegExp): number => Number(pattern.exec(message)?.slice(1).find(Boolean));
  return numberAt(REPLY_LIMIT) >= numberAt(WINDOW);
};

export const succeeded = ({ status }: RawResponse): boolean => status >= 200 && status < 300;

/** With these statuses a proxy gave up waiting, and the model behind it may have finished and charged for the call. */
const GATEWAY_TIMEOUTS = [504, 524];

const kindOf = (response: RawResponse): CallFailed["kind"] => {
  const { status } = response;
  if (succeeded(response) || status >= 500 || [408, 409, 424, 425, 429].includes(status)) return "transient";
  return [400, 413, 422].includes(status) ? "rejected" : "fatal";
};

/** Some servers put an empty `error` in every response, or one whose fields are all empty. */
const isFilled = (error: unknown): boolean =>
  Boolean(typeof error === "object" && error !== null ? Object.values(error).some(Boolean) : error);

/** The errors in a response's content, at its top or in its choices. */
const errorsIn = (content: unknown): unknown[] => {
  // Google wraps some errors in a list.
  const places = isObject(content) ? [content, content.choices].flat() : [content].flat();
  return places.map((place) => (isObject(place) ? place.error : undefined)).filter(isFilled);
};

/** Some gateways report success as an `error` with the code 0 or 200. */
export const meansSuccess = (error: unknown): boolean => isObject(error) && /^(0|200)$/.test(String(error.code));

/** The error that a response's content reports. One that means success is given only if there is no other. */
export const errorIn = (content: unknown): unknown => {
  const errors = errorsIn(content);
  return errors.find((error) => !meansSuccess(error)) ?? errors[0];
};

const codesOf = (error: unknown): unknown[] =>
  isObject(error)
    ? [error.code, error.type, error.error_code, ...[error.innererror, error.details].flatMap(codesOf)]
    : [];

/** The message, with the words of the provider behind it if the error was passed on by OpenRouter. */
const messagesOf = (error: unknown): string[] => {
  const parts = isObject(error) ? [error.message, isObject(error.metadata) && error.metadata.raw] : [error];
  return parts.filter((part) => typeof part === "string");
};

/**
 * Reads a response that reports an error, whatever its status. A prompt that was filtered or too long is an outcome to
 * record, and so gives a reply.
 */
export const readFailure = (response: RawResponse): Either.Either<Reply, CallFailed> => {
  const { status, body } = response;
  const content = parseJson(body);
  const error = errorIn(content) ?? content;
  // A successful response may hold the model's own text, which must not be mistaken for the wording of an error.
  const report = succeeded(response) ? JSON.stringify(error) : body;
  const detail = [...new Set([error, content])].flatMap(messagesOf).join(" ") || report;
  const codes = [error, content].flatMap(codesOf);
  const codeAmong = (signs: Signs): string | undefined => signs.codes.find((code) => codes.includes(code));
  const shows = (signs: Signs, text: string): boolean =>
    codeAmong(signs) !== undefined || signs.words.some((words) => words.test(text));

  if (limitFillsWindow(detail)) {
    const summary = "its limit on a reply is larger than its whole window";
    return Either.left(new CallFailed({ kind: "fatal", summary, detail, advice: LOWER_THE_LIMIT, status }));
  }
  const kind = kindOf(response);
  // OpenRouter, xAI and Cloudflare answer 403 to some prompts, in JSON. A firewall's page has that status too.
  const isAboutRequest = kind === "rejected" || succeeded(response) || (status === 403 && isObject(content));
  // A rate limit may speak of too many tokens, but it says nothing about this prompt.
  const mayBlamePrompt = isAboutRequest && !codes.some((code) => code === 429 || code === "rate_limit_exceeded");
  // Some local servers answer 500 to a prompt that is too long.
  if ((mayBlamePrompt || status === 500) && shows(TOO_LONG, detail))
    return Either.right(replyOf([{ outcome: "too_long" }]));
  if (
    mayBlamePrompt &&
    (shows(FILTERED, detail) || saysFiltered(status, codes, detail) || /flagged_input/.test(report))
  )
    return Either.right(replyOf([{ outcome: "filtered", finish: "content_filter" }]));

  const fatal = FATAL.find((signs) => shows(signs, status < 500 ? report : ""));
  const label = fatal ? (codeAmong(fatal) ?? fatal.label) : succeeded(response) && "with an error";
  // Google says how long to wait in the body.
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(report)?.[1];
  return Either.left(
    new CallFailed({
      kind: fatal ? "fatal" : kind,
      reason: fatal?.reason,
      summary: `HTTP ${status}${label ? ` ${label}` : ""}`,
      detail,
      advice: fatal?.advice,
      status,
      maybeBilled: succeeded(response) || GATEWAY_TIMEOUTS.includes(status),
      retryAfterMillis: delay === undefined ? undefined : Number(delay) * 1000,
    }),
  );
};
