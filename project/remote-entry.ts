// The "remote" key of titer.yaml.
import * as Schema from "effect/Schema";
import { Flag, optional, Text, text } from "../benchmarks/schema/fields.ts";

export const RemoteEntry = Schema.Struct({
  // The URLs are checked when they are used: an error from here would quote a password that was typed into one.
  url: optional(Text),
  endpoint: optional(Text),
  region: optional(text("a region's name, like eu-west-1", /^[\w-]+$/)),
  path: optional(Text),
  allow_private: optional(Flag),
  read_only: optional(Flag),
});
export type RemoteEntry = typeof RemoteEntry.Type;
