// Tells a media file that is too large from a prompt that is too long. Only the second is a limit of the model, so only
// the second is recorded and scored.
import * as Either from "effect/Either";
import type { RawResponse } from "../base/http/exchange.ts";
import { CallFailed } from "../base/http/failure.ts";
import type { Protocol } from "./protocol.ts";
import { succeeded } from "./wire/errors.ts";

const TOO_LARGE =
  /\b(image|audio|video|file|payload|request|body)\b[^.]{0,40}(too large|exceeds? [^.]{0,40}(\dMB|\bMB|bytes|pixels|size))/i;
const MENTIONS_CONTEXT = /token|context|model length/i;

/**
 * Gives a failure if the response to a request with media says that the media is too large. Bedrock's "Input is too
 * long" could mean either fault, so it counts as a failure and is not recorded.
 */
export const oversize = ({ read }: Protocol, response: RawResponse): CallFailed | undefined => {
  const { status, body } = response;
  if (succeeded(response)) return undefined;
  const result = read(response);
  const isOversize = Either.isRight(result)
    ? result.right.outcome === "too_long" && (status === 413 || !MENTIONS_CONTEXT.test(body))
    : result.left.kind === "rejected" && (status === 413 || TOO_LARGE.test(body));
  if (!isOversize) return undefined;
  const advice = "Use smaller media files, or fewer in a row";
  return new CallFailed({ kind: "rejected", summary: `HTTP ${status} media too large`, detail: body, advice, status });
};
