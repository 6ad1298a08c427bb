// OpenAI's text completions, for base models. It always asks for log-probabilities.
import { openaiBatches } from "../batch/openai-batches.ts";
import type { Protocol } from "../protocol.ts";
import { readChoices } from "./openai-choices.ts";
import { bodyOf, plainTextOf } from "./writing.ts";

export const openaiCompletions: Protocol = {
  description: "Text completions, for base models, with log-probabilities",
  batchApi: openaiBatches,
  route: () => "/completions",
  parameters: ({ model, maxTokens, temperature, stop, completions }) => ({
    model,
    max_tokens: maxTokens,
    temperature,
    stop,
    n: completions,
    logprobs: 1,
  }),
  body: (parameters, question) => bodyOf(parameters, { prompt: plainTextOf(question) }),
  severalCompletions: true,
  read: readChoices("text"),
};
