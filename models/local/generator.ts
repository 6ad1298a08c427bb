// Generates a reply with a model in this process. The response has the form of OpenAI's text completions.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Template } from "@huggingface/jinja";
import { Tokenizer } from "@huggingface/tokenizers";
import * as Schema from "effect/Schema";
import type { RawResponse } from "../../base/http/exchange.ts";
import { isObject } from "../../base/json.ts";
import { digestOf, hexOf } from "../../cache/digest.ts";
import type { Question } from "../protocol.ts";
import type { Request } from "../request.ts";
import { messagesOf, plainTextOf } from "../wire/writing.ts";
import { ORIGIN_FILE } from "./model-files.ts";
import { loadNetwork } from "./network.ts";

export interface Generator {
  readonly answer: (request: Request) => Promise<RawResponse>;
  readonly release: () => Promise<void>;
}

const readSettings = Schema.decodeUnknownSync(
  Schema.parseJson(
    Schema.Struct({
      max_tokens: Schema.Number,
      temperature: Schema.optional(Schema.Number),
      stop: Schema.optional(Schema.Array(Schema.String)),
    }),
  ),
);

/** Each token's term is exp((logit − largest) / temperature). Its probability is its term divided by the total. */
const softmaxTerms = (
  logits: Float32Array,
  temperature: number,
): { terms: Float64Array; total: number; largest: number } => {
  const largest = logits.reduce((most, logit) => Math.max(most, logit));
  const terms = new Float64Array(logits).map((logit) => Math.exp((logit - largest) / temperature));
  return { terms, total: terms.reduce((sum, term) => sum + term), largest };
};

/** `seed` makes the draw repeatable. The log-probability is always the one at temperature 1. */
const sampleToken = (logits: Float32Array, temperature: number, seed: string): { id: number; logprob: number } => {
  const { total, largest } = softmaxTerms(logits, 1);
  if (Number.isNaN(total)) throw new Error("it gave logits that are not numbers");
  let id = logits.indexOf(largest);
  if (temperature > 0) {
    const tempered = softmaxTerms(logits, temperature);
    let left = (Number.parseInt(hexOf(digestOf(seed)).slice(0, 12), 16) / 2 ** 48) * tempered.total;
    const drawn = tempered.terms.findIndex((term) => {
      left -= term;
      return left < 0;
    });
    if (drawn !== -1) id = drawn;
  }
  return { id, logprob: (logits[id] ?? largest) - largest - Math.log(total) };
};

export const loadGenerator = async (folder: string): Promise<Generator> => {
  const textOf = (name: string): string | undefined =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined;
  const jsonOf = (name: string): Record<string, unknown> => JSON.parse(textOf(name) ?? "{}") as Record<string, unknown>;
  const settings = jsonOf("tokenizer_config.json");
  const tokenizer = new Tokenizer(jsonOf("tokenizer.json"), settings);
  const chat = textOf("chat_template.jinja") ?? settings.chat_template ?? undefined;
  if (chat !== undefined && typeof chat !== "string") throw new Error("it has several chat templates");
  const template = chat === undefined ? undefined : new Template(chat);
  const specialTokens = Object.entries(settings).flatMap(([name, token]) =>
    name.endsWith("_token") ? [[name, isObject(token) ? token.content : token]] : [],
  );
  const endTokens = [jsonOf("generation_config.json").eos_token_id ?? jsonOf("config.json").eos_token_id].flat();
  const network = await loadNetwork(folder);

  const encode = (question: Question): number[] =>
    template
      ? tokenizer.encode(
          template.render({
            ...Object.fromEntries(specialTokens),
            messages: messagesOf(question),
            add_generation_prompt: true,
          }),
          { add_special_tokens: false },
        ).ids
      : tokenizer.encode(plainTextOf(question)).ids;
  const decode = (ids: number[]): string =>
    ids.length === 0 ? "" : tokenizer.decode(ids, { skip_special_tokens: true, clean_up_tokenization_spaces: false });

  const answer = async ({ key, body, question }: Request): Promise<RawResponse> => {
    const { max_tokens, temperature = 0, stop = [] } = readSettings(body);
    const prompt = encode(question);
    if (prompt.length > network.window)
      return { status: 400, body: JSON.stringify({ error: { code: "context_length_exceeded" } }) };
    const read = network.begin();
    const [ids, logprobs]: [number[], number[]] = [[], []];
    let ended = false;
    while (!ended && ids.length < Math.min(max_tokens, network.window - prompt.length + 1)) {
      const { id, logprob } = sampleToken(
        await read(ids.length === 0 ? prompt : ids.slice(-1)),
        temperature,
        `${key} ${ids.length}`,
      );
      ended = endTokens.includes(id);
      if (ended) break;
      ids.push(id);
      logprobs.push(logprob);
      ended = stop.some((sequence) => decode(ids).includes(sequence));
    }
    const choice = {
      text: decode(ids),
      finish_reason: ended ? "stop" : "length",
      logprobs: { tokens: ids.map((id) => decode([id])), token_logprobs: logprobs },
    };
    const usage = { prompt_tokens: prompt.length, completion_tokens: ids.length };
    return { status: 200, body: JSON.stringify({ model: textOf(ORIGIN_FILE), choices: [choice], usage }) };
  };

  return { answer, release: network.release };
};
