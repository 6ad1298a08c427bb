// The shape of a citation of a string literal in a Python file.
import * as Schema from "effect/Schema";
import { AnyText, Count, mapOf, optional, Text, text, Whole } from "./fields.ts";

/** A citation of a string literal in a Python file. */
export const WordingEntry = Schema.Struct({
  url: Text,
  sha256: text("a SHA-256 digest in hex", /^[0-9a-f]{64}$/),
  line: Count,
  /** Which of the strings that start on that line, counting from 0. */
  ordinal: optional(Whole),
  /** What goes in each slot of an f-string, in turn. */
  slots: optional(Schema.Array(AnyText)),
  /** Other pieces of the string, such as the slots of `format`, and what replaces each. */
  replace: optional(mapOf(AnyText)),
  /** The line of another string of the file, which is cut out of this one. */
  without: optional(Count),
});
export type WordingEntry = typeof WordingEntry.Type;
