// Why an HTTP request gave no usable response.
import * as Data from "effect/Data";

/** The causes for which a caller may have its own advice. */
export type FailureReason =
  "timeout" | "response-too-large" | "untrusted-certificate" | "quota" | "invalid-key" | "batch-too-large";

export class CallFailed extends Data.TaggedError("CallFailed")<{
  /**
   * A `transient` failure may not happen again, so the request is worth repeating. A `rejected` request would fail again,
   * though others may succeed. After a `fatal` failure, there is no use in sending the service any more requests.
   */
  readonly kind: "transient" | "rejected" | "fatal";
  readonly reason?: FailureReason | undefined;
  /** It is safe to show, because none of it comes from the server's text. */
  readonly summary: string;
  /** The server's own words, which may quote the request. */
  readonly detail?: string | undefined;
  /** What the user can do about it, if the status doesn't make that clear. */
  readonly advice?: string | undefined;
  readonly status?: number;
  readonly retryAfterMillis?: number | undefined;
  /** The server may have done the work and charged for it, although its response didn't arrive. */
  readonly maybeBilled?: boolean;
}> {}

export const fatalFailure = (summary: string, advice?: string): CallFailed =>
  new CallFailed({ kind: "fatal", summary, advice });

export const transientFailure = (summary: string): CallFailed => new CallFailed({ kind: "transient", summary });
