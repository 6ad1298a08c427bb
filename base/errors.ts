// The errors that every part of Titer shares: bad input that the user can fix, and a failed check of Titer's own files.

import * as Data from "effect/Data";
import { unmarked } from "./marked-text.ts";

export interface Place {
  /** A path as the user would type it, or the flag or entry at fault. */
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

/** Its message gives the place, the problem and the fix, in that order. */
export class InputError extends Data.TaggedError("InputError")<{
  readonly place: Place;
  readonly problem: string;
  readonly fix: string;
}> {
  override get message(): string {
    const place = showPlace(this.place);
    return unmarked(`${place === "" ? "" : `${place}: `}${this.problem} ${this.fix}`);
  }
}

export const inputError = (place: Place, problem: string, fix: string): InputError =>
  new InputError({ place, problem, fix });

export const showPlace = ({ file, line, column }: Place): string =>
  [file, line, column].filter((part) => part !== undefined).join(":");

/** Adds the file's name to an error from a reader that was given only the bytes. */
export const inFile =
  (file: string) =>
  <E>(error: E): E | InputError =>
    error instanceof InputError ? inputError({ ...error.place, file }, error.problem, error.fix) : error;

/** The line and column of an offset in a text, both counted from 1. */
export const placeAt = (text: string, offset: number): Required<Omit<Place, "file">> => {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
};

export const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));

/** The `code` that Node and many libraries put on their errors, such as "ENOENT". */
export const codeOf = (cause: unknown): string | undefined =>
  cause instanceof Error && "code" in cause && typeof cause.code === "string" ? cause.code : undefined;

/** A file that Titer wrote has failed a check: it is damaged, forged or unsafe to open. */
export class CheckFailed extends Data.TaggedError("CheckFailed")<{ readonly message: string }> {}

export const checkFailed = (message: string): CheckFailed => new CheckFailed({ message });
