// The baselines that are part of Titer, with their protocol and transport. Their replies are recorded like any others,
// so a baseline that answers differently needs a new name.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { RawResponse } from "../../base/http/exchange.ts";
import { words } from "../../base/python.ts";
import { hexOf, type RequestKey } from "../../cache/digest.ts";
import type { Model } from "../model.ts";
import type { Protocol, Question } from "../protocol.ts";
import { replyOf } from "../reply.ts";
import type { Transport } from "../transport.ts";

interface BuiltIn {
  readonly choosesAmongOptions: boolean;
  readonly answer: (question: Question, key: RequestKey) => string | undefined;
}

const LEADING_SENTENCES = 3;

/** The longest paragraph is taken to be the document, because the first one is usually an instruction. */
const lead = ({ prompt }: Question): string =>
  prompt
    .split(/\n[ \t\r]*\n/)
    .map((paragraph) => words(paragraph).join(" "))
    .reduce((longest, paragraph) => (paragraph.length > longest.length ? paragraph : longest))
    .split(/(?<=[.!?]) (?!\p{Ll})/u)
    .slice(0, LEADING_SENTENCES)
    .join(" ");

/** The request's key is the seed: it is fixed for a prompt and a trial, and unrelated to the answer. */
const atRandom = ({ options = [] }: Question, key: RequestKey): string | undefined =>
  options[Number.parseInt(hexOf(key).slice(0, 12), 16) % options.length];

const BUILT_INS: Readonly<Record<string, BuiltIn>> = {
  "simple/model1": {
    choosesAmongOptions: false,
    answer: ({ prompt }: Question): string | undefined => words(prompt).at(-1),
  },
  "baseline/random": { choosesAmongOptions: true, answer: atRandom },
  "baseline/first": { choosesAmongOptions: true, answer: ({ options }: Question): string | undefined => options?.[0] },
  "baseline/lead": { choosesAmongOptions: false, answer: lead },
};

export const builtInModels: readonly Model[] = Object.entries(BUILT_INS).map(([name, { choosesAmongOptions }]) => ({
  name,
  api: "built-in",
  wireName: name,
  endpoint: { built_in: name },
  extraBody: {},
  allowPrivate: true,
  choosesAmongOptions,
}));

export const answerInProcess = (model: Model, question: Question, key: RequestKey): RawResponse => ({
  status: 200,
  body: BUILT_INS[model.wireName]?.answer(question, key) ?? "",
});

export const builtInTransport: Transport = {
  isLocal: true,
  isLanguageModel: false,
  readinessCheck: () => undefined,
  open: () =>
    Effect.succeed((model) => ({
      host: "built-in",
      send: ({ question, key }) => Effect.sync(() => answerInProcess(model, question, key)),
    })),
};

export const builtInProtocol: Protocol = {
  description: "A baseline that is part of Titer",
  transport: "built-in",
  route: () => "",
  parameters: () => ({}),
  body: (_, { prompt, options }) => JSON.stringify({ prompt, options }),
  // Every completion would be the same, so one is given in place of them all.
  severalCompletions: true,
  read: ({ body }) => Either.right(replyOf([{ outcome: "answered", text: body }])),
};
