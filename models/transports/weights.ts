// Runs a Hugging Face model in this process. A model is loaded at its first request, and freed when the command ends.
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { getOrCreate } from "../../base/collections.ts";
import { messageOf } from "../../base/errors.ts";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed } from "../../base/http/failure.ts";
import type { Generator } from "../local/generator.ts";
import { folderOf } from "../local/model-files.ts";
import { readyWeights } from "../local/weights.ts";
import type { Model } from "../model.ts";
import type { Protocol } from "../protocol.ts";
import type { Request } from "../request.ts";
import type { Channel, Transport } from "../transport.ts";
import { readChoices } from "../wire/openai-choices.ts";
import { bodyOf, messagesOf } from "../wire/writing.ts";

/** Such a model is identified by the digest of its files, so its name is left out of the request's body. */
export const weightsProtocol: Protocol = {
  description: "A Hugging Face model that runs in this process",
  transport: "weights",
  route: () => "",
  parameters: ({ model, maxTokens, temperature, stop }) => ({ model, max_tokens: maxTokens, temperature, stop }),
  body: (parameters, question) => bodyOf(parameters, { messages: messagesOf(question) }, { inRoute: ["model"] }),
  read: readChoices("text"),
};

const generationFailure = (cause: unknown): CallFailed =>
  new CallFailed({
    kind: "fatal",
    summary: "it failed in this process",
    detail: messageOf(cause),
    advice: "Check its files and the free memory",
  });

export const weightsTransport: Transport = {
  isLocal: true,
  isLanguageModel: true,
  readinessCheck: (model, env, offline) => readyWeights(model, env, !offline),
  open: (env) =>
    Effect.gen(function* () {
      const loaded = new Map<string, Promise<Generator>>();
      yield* Effect.addFinalizer(() =>
        Effect.promise(() => Promise.allSettled([...loaded.values()].map(async (each) => (await each).release()))),
      );

      const generate = async ({ source }: Model, request: Request): Promise<RawResponse> => {
        if (source === undefined) throw new Error("it has no files");
        const folder = folderOf(source, env);
        const load = async (): Promise<Generator> => (await import("../local/generator.ts")).loadGenerator(folder);
        return (await getOrCreate(loaded, folder, load)).answer(request);
      };

      return (model: Model): Channel => ({
        host: "weights",
        // One call already uses every core.
        concurrency: 1,
        send: (request) => attempt(() => generate(model, request), generationFailure),
      });
    }),
};
