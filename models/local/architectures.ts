// Picks a model's architecture from its config.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";

import { describeParseError } from "../../base/schema-issue.ts";
import { Gpt2, gpt2 } from "./gpt2.ts";
import { Llama, llama } from "./llama.ts";
import type { Architecture } from "./transformer.ts";

/** Throws for a setting that isn't implemented, because ignoring it would give replies that are fluent but wrong. */
export const architectureOf = (folder: string): Architecture => {
  const config: unknown = JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));
  const decode = <A, I>(schema: Schema.Schema<A, I>): A =>
    Either.getOrThrowWith(
      Schema.decodeUnknownEither(schema)(config),
      (error) => new Error(`in config.json, ${describeParseError(error).problem.slice(0, -1)}`),
    );
  const { model_type } = decode(Schema.Struct({ model_type: Schema.Literal("gpt2", "llama", "qwen2") }));
  return model_type === "gpt2" ? gpt2(decode(Gpt2)) : llama(decode(Llama));
};
