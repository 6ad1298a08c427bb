// Tells media that is too large from a prompt that is too long. Only the second is the model's limit, and is scored.
import * as Either from "effect/Either";
import type { RawResponse } from "../base/http/exchange.ts";
import { CallFailed } from "../base/http/failure.ts";
import type { Protocol } from "./protocol.ts";
import { succeeded } from "./wire/reading.ts";

const TOO_LARGE =
  /\b(image|audio|video|file|payload|request|body)\b[^.]{0,40}(too large|exceeds? [^.]{0,40}(\dMB|\bMB|bytes|pixels|size))/i;
const OF_THE_WINDOW = /token|context|model length/i;

/** For the response to a request with media. Bedrock's "Input is too long" may mean either, so it is not recorded. */
export const oversize = ({ read }: Protocol, response: RawResponse): CallFailed | undefined => {
  const { status, body } = response;
  if (succeeded(response)) return undefined;
  const meaning = read(response);
  const isOversize = Either.isRight(meaning)
    ? meaning.right.outcome === "too_long" && (status === 413 || !OF_THE_WINDOW.test(body))
    : meaning.left.kind === "rejected" && (status === 413 || TOO_LARGE.test(body));
  if (!isOversize) return undefined;
  const advice = "Use smaller media files, or fewer in a row";
  return new CallFailed({ kind: "rejected", summary: `HTTP ${status} media too large`, detail: body, advice, status });
};
