// Keeps a gated or private benchmark's text out of errors and warnings, which often end up in logs and bug reports.
import { type Access, isPrivate } from "./access.ts";
import { InputError, inputError } from "./errors.ts";
import { unmarked, withoutData } from "./marked-text.ts";

/** If this environment variable is 1, the command prints a withheld error in full on standard error. */
export const SHOW_TEXT = "TITER_SHOW_TEXT";

const reworded = ({ place, problem, fix }: InputError, reword: (text: string) => string): InputError =>
  inputError({ ...place, ...(place.file !== undefined && { file: reword(place.file) }) }, reword(problem), reword(fix));

/** An error without the text that it quoted from the data. */
export class WithheldError extends InputError {
  /** It is a private field, so that logging or serializing the error doesn't show it. */
  readonly #fullMessage: string;

  constructor(error: InputError, access: Access) {
    const { place, problem, fix } = reworded(error, withoutData);
    const note = `Text from the data is withheld, as the benchmark is ${access}. To see it, run the command with ${SHOW_TEXT}=1 in a terminal that is not logged.`;
    super({ place, problem, fix: `${fix} ${note}` });
    this.#fullMessage = error.message;
  }

  messageWithText(): string {
    return this.#fullMessage;
  }
}

/** Settles the text that an error marks with `fromData`: it is withheld if the benchmark is private, and else shown. */
export const withholding =
  (access: Access | null) =>
  <E>(error: E): E | InputError => {
    if (!(error instanceof InputError) || error instanceof WithheldError) return error;
    const shown = reworded(error, unmarked);
    const quotesData = reworded(error, withoutData).message !== shown.message;
    return access !== null && isPrivate(access) && quotesData ? new WithheldError(error, access) : shown;
  };

/** A reader's findings about a file are stored, so they have no marks. They put any text from the data in quotes. */
export const withoutQuotes = (finding: string): string => finding.replace(/"(?:[^"\\]|\\.)*"/g, '"…"');
