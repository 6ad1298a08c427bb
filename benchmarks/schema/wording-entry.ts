// The shape of a citation of a string literal in a Python file.
import * as Schema from "effect/Schema";
import { AnyText, Count, mapOf, optional, Text, text, Whole } from "./fields.ts";

export const WordingEntry = Schema.Struct({
  url: Text,
  sha256: text("a SHA-256 digest in hex", /^[0-9a-f]{64}$/),
  line: Count,
  /** Among the strings that start on that line, from 0. */
  ordinal: optional(Whole),
  /** What goes in each slot of an f-string, in turn. */
  slots: optional(Schema.Array(AnyText)),
  /** What goes in place of other pieces of it, such as the slots of `format`. */
  replace: optional(mapOf(AnyText)),
  /** The line of another string of the file, which is cut out of this one. */
  without: optional(Count),
});
export type WordingEntry = typeof WordingEntry.Type;
