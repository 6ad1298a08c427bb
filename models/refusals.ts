// Lets the user class an error that Titer doesn't recognise. Without this, a prompt that always gets that error would be
// missing for ever. A model's `refusals` in titer.yaml lists words from such errors under the outcome that they mean.
import * as Either from "effect/Either";
import type { RawResponse } from "../base/http/exchange.ts";
import { isObject, parseJson } from "../base/json.ts";
import type { Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";

/** For each outcome, an error code that every protocol and every release reads as that outcome. */
const CODES = { filtered: "content_filter", too_long: "context_length_exceeded" } as const;

export type Refusals = { readonly [Outcome in keyof typeof CODES]?: readonly string[] | undefined };

/** These statuses are about the key, the credit or the rate, and never about one prompt. */
const ABOUT_THE_ACCOUNT = [401, 402, 429];

const simplified = (text: string): string => text.toLowerCase().replace(/\s+/g, " ");

/** The strings in a JSON value. The user copies words from a message, in which JSON's escapes are already undone. */
const stringsIn = (value: unknown): string[] =>
  typeof value === "string"
    ? [value]
    : Array.isArray(value) || isObject(value)
      ? Object.values(value).flatMap(stringsIn)
      : [];

const codeFor = (refusals: Refusals | undefined, body: string): string | undefined => {
  const text = simplified([body, ...stringsIn(parseJson(body))].join("\0"));
  const outcomes = Object.keys(CODES) as (keyof Refusals)[];
  const found = outcomes.find((outcome) => refusals?.[outcome]?.some((words) => text.includes(simplified(words))));
  return found && CODES[found];
};

const CLASSED = '{"classed_by_user":';

/**
 * If the user has classed this failure, gives an error with the outcome's usual code, which holds the server's own
 * response. Whoever reads the ledger then finds the outcome without the project file.
 */
export const withUserClass = <Response extends RawResponse>({ api, refusals }: Model, response: Response): Response => {
  const { status, body } = response;
  if (refusals === undefined || ABOUT_THE_ACCOUNT.includes(status)) return response;
  const code = Either.isLeft(PROTOCOLS[api].read(response)) ? codeFor(refusals, body) : undefined;
  if (code === undefined) return response;
  const classed = { classed_by_user: { status, body }, error: { code, message: code } };
  return { ...response, status: 400, body: JSON.stringify(classed) };
};

/** Whether a recorded response was classed by words that the model's entry doesn't list under that outcome today. */
export const hasLostItsClass = ({ refusals }: Model, { body }: RawResponse): boolean => {
  const content = body.startsWith(CLASSED) ? parseJson(body) : undefined;
  if (!isObject(content) || !isObject(content.classed_by_user) || !isObject(content.error)) return false;
  return codeFor(refusals, String(content.classed_by_user.body)) !== content.error.code;
};
