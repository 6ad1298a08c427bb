// Reads a small text file that a user wrote, such as a config or a template, into memory.
import { readFileSync, statSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { attempt } from "./attempt.ts";
import { decoderFor, encodingOf, undecodable } from "./encoding.ts";
import { type InputError, inFile, inputError } from "./errors.ts";
import { linesOf } from "./file-reading.ts";
import { type UserFile, unreadable } from "./user-file.ts";
import { warnIfShown } from "./warnings.ts";

export interface TextFile extends UserFile {
  readonly bytes: Buffer;
  /** Every line ends in "\n" alone, as when Python reads text. */
  readonly text: string;
}

const MAX_MEGABYTES = 8;

export interface DecodedFile extends TextFile {
  readonly encoding: string;
}

/**
 * `declared` is the encoding for a file that is neither UTF-8 nor UTF-16. Those two are still recognised, because data
 * from an old system often comes with a template from a new editor.
 */
export const decodeTextFile = (file: UserFile, declared?: string): Effect.Effect<DecodedFile, InputError> =>
  Effect.gen(function* () {
    const toError = (cause: unknown): InputError => unreadable(file, cause);
    const { size } = yield* attempt(() => statSync(file.path), toError);
    if (size > MAX_MEGABYTES * 2 ** 20) {
      const problem = `it is over ${MAX_MEGABYTES} MB, too large for a config or a template.`;
      return yield* inputError({ file: file.shown }, problem, "Check that this is the file you meant.");
    }
    const bytes = yield* attempt(() => readFileSync(file.path), toError);
    const detected = Either.mapLeft(encodingOf(linesOf([bytes])), inFile(file.shown));
    const isDetected = declared === undefined || Either.getOrUndefined(detected)?.startsWith("UTF") === true;
    const encoding = isDetected ? yield* detected : declared;
    const decode = yield* Effect.promise(() => decoderFor(encoding));
    const text = [...decode([bytes])].join("").replace(/\r\n?/g, "\n");
    const error = isDetected ? undefined : undecodable([text], encoding);
    return error ? yield* inFile(file.shown)(error) : { ...file, bytes, text, encoding };
  });

export const reportEncoding = ({ shown, encoding }: DecodedFile, declared?: string): Effect.Effect<void> => {
  if (encoding === "UTF-8") return Effect.void;
  const isGuess = encoding === "Windows-1252" && declared === undefined;
  const advice = ` That is a guess, as it is not UTF-8. Save it as UTF-8, or set "encoding" if it belongs to a benchmark.`;
  return warnIfShown(`${shown}: read as ${encoding}.${isGuess ? advice : ""}`);
};

/** Reads a file, and tells the user if it was not read as UTF-8. */
export const readTextFile = (file: UserFile, declared?: string): Effect.Effect<TextFile, InputError> =>
  Effect.tap(decodeTextFile(file, declared), (decoded) => reportEncoding(decoded, declared));
