// Splits a HELM run into parts, each of which becomes one result, and gathers what HELM recorded about each request.
import * as Arr from "effect/Array";
import { getOrCreate } from "../../../base/collections.ts";
import { type RawCompletion, type Reply, replyOf } from "../../../models/reply.ts";
import type { RequestState, Stats } from "../schemas.ts";
import type { HelmRun } from "./read-folder.ts";

/** The mean of each statistic, by its name. */
export type Means = ReadonlyMap<string, number>;

export interface RecordedRequest {
  readonly state: RequestState;
  readonly prompt: string;
  readonly reply: Reply | undefined;
  readonly stats: Means;
}

/** The requests for one instance, one for each trial. */
export type InstanceTrials = readonly [RecordedRequest, ...RecordedRequest[]];

export interface RunPart {
  readonly split: string;
  /** The arguments that distinguish this part from the run's other parts. */
  readonly arguments: Readonly<Record<string, string>>;
  readonly byInstance: readonly [InstanceTrials, ...InstanceTrials[]];
  /** For each perturbation, the requests about the instances that it changed. */
  readonly perturbed: readonly RunPart["byInstance"][];
  /** The means that HELM reported for the same instances. */
  readonly helmMeans: Means;
}

const perturbationKey = (perturbation: unknown): string => (perturbation ? JSON.stringify(perturbation) : "");

/** The means under one perturbation or, without one, those of the original instances. */
const meansOf = (stats: Stats, perturbation?: unknown): [string, number][] =>
  stats.flatMap(({ name, mean }) =>
    mean === undefined || perturbationKey(name.perturbation) !== perturbationKey(perturbation)
      ? []
      : [[name.name, mean]],
  );

const OUTCOMES: Readonly<Record<string, RawCompletion["outcome"]>> = {
  length: "truncated",
  content_filter: "filtered",
};

/**
 * The most likely completion goes first, because HELM scores that one. If a provider refused the request, HELM recorded
 * an empty completion.
 */
const replyIn = ({ result }: RequestState, stats: Means): Reply | undefined => {
  const completions = (result?.completions ?? [])
    .toSorted((a, b) => (b.logprob ?? 0) - (a.logprob ?? 0))
    .map(
      ({ text, finish_reason, thinking }): RawCompletion => ({
        outcome: result?.success ? (OUTCOMES[finish_reason?.reason ?? ""] ?? "answered") : "refused",
        text,
        finish: finish_reason?.reason,
        reasoning: thinking?.text,
      }),
    );
  return Arr.isNonEmptyArray(completions)
    ? replyOf(completions, { input: stats.get("num_prompt_tokens"), output: stats.get("num_completion_tokens") })
    : undefined;
};

const promptIn = ({ request: { prompt, messages, multimodal_prompt } }: RequestState): string =>
  prompt || (messages || multimodal_prompt ? JSON.stringify(messages ?? multimodal_prompt) : "");

/** Keeps the order of first appearance. Effect's `groupBy` returns an object, which would reorder numeric keys. */
const groupsOf = <A>(items: readonly A[], keyOf: (item: A) => string): [string, Arr.NonEmptyArray<A>][] => {
  const groups = new Map<string, A[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return [...groups] as [string, Arr.NonEmptyArray<A>][];
};

const casesOf = (requests: readonly RecordedRequest[]): RunPart["byInstance"] =>
  groupsOf(requests, ({ state }) => state.instance.id).map(([, trials]) => trials) as [
    Arr.NonEmptyArray<RecordedRequest>,
  ];

const isOriginal = ({ state }: RecordedRequest): boolean => !state.instance.perturbation;

const instancesIn = (requests: readonly RecordedRequest[]): Pick<RunPart, "byInstance" | "perturbed"> => ({
  byInstance: casesOf(requests.filter(isOriginal)),
  perturbed: groupsOf(
    requests.filter((request) => !isOriginal(request)),
    ({ state }) => perturbationKey(state.instance.perturbation),
  ).map(([, own]) => casesOf(own)),
});

/** False for a dry run, and for adapter methods that score likelihoods and so record no generated text. */
export const hasReplies = ({ spec, states }: HelmRun): boolean =>
  !/separate|language_modeling|ranking/.test(spec.adapter_spec.method) &&
  states.some(({ result }) => result?.completions.length);

/**
 * HELM reports each split separately, so each split is a part, with the test split first. If a split's trials have
 * different prompts, because each drew other few-shot examples, then each trial is a part.
 */
export const partsOf = ({ states, instanceStats, stats }: HelmRun): RunPart[] => {
  const recorded = new Map<string, [string, number][]>();
  for (const { instance_id, train_trial_index, perturbation, stats: own } of instanceStats)
    getOrCreate(recorded, `${train_trial_index} ${instance_id} ${perturbationKey(perturbation)}`, () => []).push(
      ...meansOf(own, perturbation),
    );
  const requests = states
    .toSorted((a, b) => a.train_trial_index - b.train_trial_index)
    .map((state): RecordedRequest => {
      const { id, perturbation } = state.instance;
      const own = new Map(recorded.get(`${state.train_trial_index} ${id} ${perturbationKey(perturbation)}`));
      return { state, prompt: promptIn(state), reply: replyIn(state, own), stats: own };
    });

  return groupsOf(requests, ({ state }) => state.instance.split ?? "test")
    .filter(([, own]) => own.some(isOriginal))
    .sort(([a], [b]) => Number(b === "test") - Number(a === "test"))
    .flatMap(([split, own], position): RunPart[] => {
      const named = position === 0 ? {} : { eval_split: split };
      const { byInstance, perturbed } = instancesIn(own);
      const areRepeats = byInstance.every(
        (trials) => trials.length === byInstance[0].length && trials.every(({ prompt }) => prompt === trials[0].prompt),
      );
      const helmMeans = new Map(meansOf(stats.filter(({ name }) => name.split === split && !name.sub_split)));
      return areRepeats
        ? [{ split, arguments: named, byInstance, perturbed, helmMeans }]
        : groupsOf(own, ({ state }) => String(state.train_trial_index))
            .filter(([, drawn]) => drawn.some(isOriginal))
            .map(([train_trial, drawn]) => ({
              split,
              arguments: { ...named, train_trial },
              ...instancesIn(drawn),
              helmMeans: new Map(),
            }));
    });
};
