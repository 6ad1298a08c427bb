// Token counts, finish reasons, the run's sizes, and what a model declares of its training.

import { strip } from "../../../base/python.ts";
import { transportOf } from "../../../models/transport.ts";
import { READERS } from "../answers/readers.ts";
import { type Call, type CallMetric, defineMetric, UNBOUNDED } from "../metric.ts";

const tokens: CallMetric = defineMetric({
  kind: "call",
  name: "tokens",
  group: "tokens",
  direction: "neither",
  range: [0, UNBOUNDED],
  scores: {
    num_prompt_tokens: "The tokens that the server says it read.",
    num_completion_tokens: "The tokens that the server says it wrote, with reasoning and every completion.",
    num_output_tokens: "The same number as num_completion_tokens.",
    estimated_num_tokens_cost: "num_prompt_tokens plus max_num_output_tokens.",
  },
  measure: ({
    reply: {
      usage: { input, output },
    },
    run,
  }) => ({
    ...(input !== null && {
      num_prompt_tokens: input,
      estimated_num_tokens_cost: input + run.maxTokens * run.completions,
    }),
    ...(output !== null && { num_completion_tokens: output, num_output_tokens: output }),
  }),
  obstacle: ({ name, api }) =>
    !transportOf({ api }).isLanguageModel ? { reason: `${name} has no tokenizer.`, certain: true } : undefined,
  whyMissing: "The server didn't report its usage.",
  caveat:
    "Token counts are the server's, with its chat template and any reasoning. HELM counts the bare text, so its counts may be lower.",
});

const ENDINGS = ["length", "stop", "endoftext", "unknown"] as const;

const endingOf = ({ reply: { outcome, finish_reason, text }, answer }: Call): (typeof ENDINGS)[number] => {
  if (answer !== text) return "stop";
  if (outcome === "truncated") return "length";
  if (/^stop(_sequence)?$/i.test(finish_reason ?? "")) return "stop";
  return /^(end_turn|eos(_token)?|completed)$/.test(finish_reason ?? "") ? "endoftext" : "unknown";
};

const finish: CallMetric = defineMetric({
  kind: "call",
  name: "finish",
  group: "finish",
  direction: "neither",
  range: [0, 1],
  scores: {
    finish_reason_length: "The reply ran into its limit.",
    finish_reason_stop: 'The reply met a stop sequence, or the server says only "stop".',
    finish_reason_endoftext: "The server says that the model ended its turn.",
    finish_reason_unknown: "The reply ended in any other way, or the server didn't say.",
  },
  measure: (call) =>
    Object.fromEntries(ENDINGS.map((ending) => [`finish_reason_${ending}`, Number(ending === endingOf(call))])),
});

const referencesOf = ({ options, correct, also = [], incorrect }: Call["instance"]): number =>
  options?.length ?? Number(correct !== null) + also.length + incorrect.length;

const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

const charactersIn = (text: string): number => text.length - (text.match(SURROGATE_PAIR)?.length ?? 0);

const counts: CallMetric = defineMetric({
  kind: "call",
  name: "counts",
  group: "counts",
  direction: "neither",
  range: [0, UNBOUNDED],
  scores: {
    num_instances: "The instances in the run.",
    num_requests: "The run's instances times its trials.",
    num_references: "An instance's answers, right and wrong.",
    num_train_instances: "The examples shown before each question.",
    num_train_trials: "Always 1, since each draw of examples is a run of its own.",
    num_completions: "The completions that each request asks for.",
    max_num_output_tokens: "The benchmark's limit on a reply, times its completions.",
    num_prompt_characters: "The characters of the prompt and of any turns before it.",
    prompt_truncated: {
      description: "Always 0, since Titer never shortens a prompt.",
      listedRange: [0, 1],
    },
  },
  measure: ({ instance, prompt: { before = [], text }, run }) => ({
    num_instances: run.instances,
    num_requests: run.instances * run.trials,
    num_references: referencesOf(instance),
    num_train_instances: run.examples,
    num_train_trials: 1,
    num_completions: run.completions,
    max_num_output_tokens: run.maxTokens * run.completions,
    num_prompt_characters: [...before.map(({ content }) => content), text].reduce(
      (sum, part) => sum + charactersIn(part),
      0,
    ),
    prompt_truncated: 0,
  }),
});

const predictedIndex: CallMetric = defineMetric({
  kind: "call",
  name: "pick",
  group: "counts",
  direction: "neither",
  range: [0, UNBOUNDED],
  scores: {
    predicted_index: "The position, from 0, of the option that the reply names.",
  },
  measure: ({ instance: { options }, answer, run }) => {
    const index = options && READERS[run.edition].readChoice(strip(answer), options);
    return index === undefined ? {} : { predicted_index: index };
  },
  whyMissing: 'It needs "task: multiple_choice", and a reply that names an option.',
});

/** Reports a number that the model's entry declares under "training". */
const trainingCost = (
  name: "energy" | "co2",
  key: "energy_mwh" | "co2_kg",
  score: string,
  description: string,
): CallMetric =>
  defineMetric({
    kind: "call",
    name,
    group: "efficiency",
    direction: "lower",
    range: [0, UNBOUNDED],
    scores: { [score]: description },
    measure: ({ run: { [name]: value } }) => (value === null ? {} : { [score]: value }),
    obstacle: (model) =>
      model.training?.[key] === undefined
        ? { reason: `${model.name} declares no "${key}" under "training" in titer.yaml.`, certain: true }
        : undefined,
  });

export const BOOKKEEPING: readonly CallMetric[] = [
  tokens,
  finish,
  counts,
  predictedIndex,
  trainingCost(
    "energy",
    "energy_mwh",
    "training_energy_cost",
    "The megawatt-hours that training took, as the model's entry declares.",
  ),
  trainingCost(
    "co2",
    "co2_kg",
    "training_co2_cost",
    "The kilograms of CO2 that training emitted, as the model's entry declares.",
  ),
];
