// Reads a small text file that a user wrote, such as a config or a template, into memory.
import { readFileSync, statSync } from "node:fs";
import * as Effect from "effect/Effect";
import { attempt } from "./attempt.ts";
import { decoderFor, encodingOf } from "./encoding.ts";
import { type InputError, inFile, inputError } from "./errors.ts";
import { linesOf } from "./file-reading.ts";
import { type UserFile, unreadable } from "./user-file.ts";

export interface TextFile extends UserFile {
  readonly bytes: Buffer;
  /** Every line ends in "\n" alone, as when Python reads text. */
  readonly text: string;
}

const MAX_MEGABYTES = 8;

export const readTextFile = (file: UserFile): Effect.Effect<TextFile, InputError> =>
  Effect.gen(function* () {
    const toError = (cause: unknown): InputError => unreadable(file, cause);
    const { size } = yield* attempt(() => statSync(file.path), toError);
    if (size > MAX_MEGABYTES * 2 ** 20) {
      const problem = `it is over ${MAX_MEGABYTES} MB, too large for a config or a template.`;
      return yield* inputError({ file: file.shown }, problem, "Check that this is the file you meant.");
    }
    const bytes = yield* attempt(() => readFileSync(file.path), toError);
    const encoding = yield* Effect.mapError(encodingOf(linesOf([bytes])), inFile(file.shown));
    const decode = yield* Effect.promise(() => decoderFor(encoding));
    return { ...file, bytes, text: [...decode([bytes])].join("").replace(/\r\n?/g, "\n") };
  });
