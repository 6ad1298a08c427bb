import * as Data from "effect/Data";

/** A file that Titer wrote has failed a check: it is damaged, forged or unsafe to open. */
export class CheckFailed extends Data.TaggedError("CheckFailed")<{ readonly message: string }> {}

export const checkFailed = (message: string): CheckFailed => new CheckFailed({ message });
