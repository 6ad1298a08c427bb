// Divides a HELM run into the parts that each become a result, and gathers what HELM recorded of each reply.
import * as Arr from "effect/Array";
import { getOrMake } from "../../base/memo.ts";
import { type Draft, type Reply, replyOf } from "../../models/reply.ts";
import type { HelmRun } from "./read-folder.ts";
import type { RequestState, Stats } from "./shapes.ts";

export type Means = ReadonlyMap<string, number>;

export interface Asked {
  readonly state: RequestState;
  readonly prompt: string;
  readonly reply: Reply | undefined;
  readonly stats: Means;
}

/** One instance, with each of its trials. */
export type Case = readonly [Asked, ...Asked[]];

export interface Part {
  readonly split: string;
  /** What tells it from the run's other parts. */
  readonly arguments: Readonly<Record<string, string>>;
  readonly cases: readonly [Case, ...Case[]];
  /** HELM's own figures for the same instances. */
  readonly published: Means;
}

const meansOf = (stats: Stats): [string, number][] =>
  stats.flatMap(({ name, mean }) => (mean === undefined || name.perturbation ? [] : [[name.name, mean]]));

const OUTCOMES: Readonly<Record<string, Draft["outcome"]>> = { length: "truncated", content_filter: "filtered" };

/** HELM scores the likeliest completion. For a request that a provider refused, it records an empty one. */
const replyIn = ({ result }: RequestState, stats: Means): Reply | undefined => {
  const drafts = (result?.completions ?? [])
    .toSorted((a, b) => (b.logprob ?? 0) - (a.logprob ?? 0))
    .map(
      ({ text, finish_reason, thinking }): Draft => ({
        outcome: result?.success ? (OUTCOMES[finish_reason?.reason ?? ""] ?? "answered") : "refused",
        text,
        finish: finish_reason?.reason,
        reasoning: thinking?.text,
      }),
    );
  return Arr.isNonEmptyArray(drafts)
    ? replyOf(drafts, { input: stats.get("num_prompt_tokens"), output: stats.get("num_completion_tokens") })
    : undefined;
};

const promptIn = ({ request: { prompt, messages, multimodal_prompt } }: RequestState): string =>
  prompt || (messages || multimodal_prompt ? JSON.stringify(messages ?? multimodal_prompt) : "");

const groupsOf = <A>(items: readonly A[], keyOf: (item: A) => string): [string, Arr.NonEmptyArray<A>][] => {
  const groups = new Map<string, A[]>();
  for (const item of items) getOrMake(groups, keyOf(item), () => []).push(item);
  return [...groups] as [string, Arr.NonEmptyArray<A>][];
};

const casesOf = (asked: readonly Asked[]): Part["cases"] =>
  groupsOf(asked, ({ state }) => state.instance.id).map(([, trials]) => trials) as [Arr.NonEmptyArray<Asked>];

/** Methods that score each option's likelihood ask several times for one instance, and have no reply to score. */
export const hasReplies = ({ spec, states }: HelmRun): boolean =>
  !/separate|language_modeling|ranking/.test(spec.adapter_spec.method) &&
  states.some(({ result }) => result?.completions.length);

/** HELM reports each split apart, so each is a part, the test split first. So is each draw of other examples. */
export const partsOf = ({ states, instanceStats, stats }: HelmRun): Part[] => {
  const recorded = new Map<string, [string, number][]>();
  for (const { instance_id, train_trial_index, perturbation, stats: own } of instanceStats)
    if (!perturbation) getOrMake(recorded, `${train_trial_index} ${instance_id}`, () => []).push(...meansOf(own));
  const asked = states
    .filter(({ instance }) => !instance.perturbation)
    .toSorted((a, b) => a.train_trial_index - b.train_trial_index)
    .map((state): Asked => {
      const own = new Map(recorded.get(`${state.train_trial_index} ${state.instance.id}`));
      return { state, prompt: promptIn(state), reply: replyIn(state, own), stats: own };
    });

  return groupsOf(asked, ({ state }) => state.instance.split ?? "test")
    .sort(([a], [b]) => Number(b === "test") - Number(a === "test"))
    .flatMap(([split, own], position): Part[] => {
      const named = position === 0 ? {} : { eval_split: split };
      const cases = casesOf(own);
      const areRepeats = cases.every(
        (trials) => trials.length === cases[0].length && trials.every(({ prompt }) => prompt === trials[0].prompt),
      );
      const published = new Map(meansOf(stats.filter(({ name }) => name.split === split && !name.sub_split)));
      return areRepeats
        ? [{ split, arguments: named, cases, published }]
        : groupsOf(own, ({ state }) => String(state.train_trial_index)).map(([train_trial, drawn]) => ({
            split,
            arguments: { ...named, train_trial },
            cases: casesOf(drawn),
            published: new Map(),
          }));
    });
};
