// Reads and writes Titer's own JSON files, each of which records the number of its format.
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "./errors.ts";
import { isObject, parseJson } from "./json.ts";
import { describeParseError } from "./schema-issue.ts";

export const newerFormat = (file: string, format: number): InputError =>
  inputError({ file }, `it has format ${format}, from a newer release of Titer.`, "Upgrade Titer to use it.");

/**
 * A file in a newer format gets an error that says to upgrade. Any other problem is passed to `damaged`, which makes
 * the caller's own error.
 */
export const decodeVersioned = <A, I, E>(
  text: string,
  {
    file,
    format,
    schema,
    damaged,
  }: {
    readonly file: string;
    readonly format: number;
    readonly schema: Schema.Schema<A, I>;
    readonly damaged: (problem: string) => E;
  },
): Either.Either<A, E | InputError> => {
  // `trim` also removes a byte-order mark, which an editor may have added.
  const content = parseJson(text.trim());
  if (!isObject(content)) return Either.left(damaged("it is not a JSON object."));
  if (Number(content.format) > format) return Either.left(newerFormat(file, Number(content.format)));
  return Either.mapLeft(Schema.decodeUnknownEither(schema, { onExcessProperty: "error" })(content), (error) =>
    damaged(describeParseError(error).problem),
  );
};

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
