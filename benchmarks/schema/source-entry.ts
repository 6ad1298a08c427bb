// The shape of one entry under a benchmark file's `source`.
import * as Schema from "effect/Schema";
import { oneOrMore, optional, Text, text } from "./fields.ts";

const Repository = text("an owner and a name, like example/data", /^(?!\.+\/)[\w.${}-]+\/(?!\.+$)[\w.${}-]+$/);

export const SourceEntry = Schema.Struct({
  path: optional(Text),
  inline: optional(Text),
  url: optional(oneOrMore(Text, "a URL, or a list of them to try in turn")),
  github: optional(Repository),
  huggingface: optional(Repository),
  google_drive: optional(Text),
  codalab: optional(Text),
  revision: optional(Text),
  config: optional(Text),
  sha256: optional(text("a SHA-256 digest in hex", /^(sha256:)?[0-9a-fA-F]{64}$/)),
  files: optional(Text),
  split: optional(Text),
});
export type SourceEntry = typeof SourceEntry.Type;
