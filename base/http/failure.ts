// Why an HTTP request gave no usable response.
import * as Data from "effect/Data";

/** Never recorded. `transient` is tried again, `rejected` ends one request, and `fatal` ends all to that model. */
export class CallFailed extends Data.TaggedError("CallFailed")<{
  readonly kind: "transient" | "rejected" | "fatal";
  /** Safe to show: none of it comes from the provider's text. */
  readonly summary: string;
  /** The provider's words, which may quote the prompt. */
  readonly detail?: string | undefined;
  /** What to do about it, where the status doesn't say. */
  readonly advice?: string | undefined;
  readonly status?: number;
  readonly retryAfterMillis?: number | undefined;
  /** The model may have answered, though the answer didn't arrive. */
  readonly maybeBilled?: boolean;
}> {}
