// Converts a result's instances, prompts, replies and verdicts to the request states of HELM's scenario_state.json.

import { isObject } from "../../../base/json.ts";
import type { Blobs } from "../../../cache/blobs.ts";
import * as Records from "../../../cache/records.ts";
import { citedJudges, modelUnderTest, nodesOf, sampleNodeOf } from "../../../manifests/cited.ts";
import type { Manifest } from "../../../manifests/manifest.ts";
import { labelOf, type Role } from "../../../models/participant.ts";
import { messagesOf } from "../../../models/wire/writing.ts";
import { comparable, objectsIn } from "../../../stages/annotate/final-object.ts";
import { beforeLastReply } from "../../../stages/dialogue.ts";
import {
  answersOf,
  type Instance,
  type Prompt,
  type Replies,
  type Trial,
  type Verdict,
  type Verdicts,
} from "../../../stages/records.ts";
import { modelView } from "../../../stages/request/views.ts";
import { LETTERS } from "../../../stages/task.ts";
import { samplingOf, splitOf } from "./stats.ts";

type Joined = { instance: Instance; prompt: Prompt; replies: Replies } & Record<`${Role} ${string}`, Verdicts>;

const referencesOf = ({ correct, incorrect, also = [], options, right: all }: Instance): object[] => {
  const right = all ?? (correct === null ? [] : [correct, ...also]);
  const texts = options ?? [...right, ...incorrect];
  const isRight = (index: number): boolean =>
    options ? (all ?? [correct ?? ""]).some((option) => index === options.indexOf(option)) : index < right.length;
  return texts.map((text, index) => ({ output: { text }, tags: isRight(index) ? ["correct"] : [] }));
};

const resultOf = (trial: Trial): object | null => {
  const { reply } = trial;
  if (reply === null) return null;
  const completions = [reply, ...(reply.others ?? [])].map(({ outcome, reasoning }, index) => ({
    text: answersOf(trial)[index],
    logprob: 0,
    tokens: [],
    finish_reason: { reason: outcome === "truncated" ? "length" : outcome === "filtered" ? "content_filter" : "stop" },
    ...(reasoning !== undefined && { thinking: { text: reasoning } }),
  }));
  return { success: !["refused", "too_long"].includes(reply.outcome), embedding: [], completions, cached: true };
};

const verdictOf = (verdict: Verdict | undefined, criteria: readonly string[]): object | null => {
  if (verdict?.state !== "valid") return null;
  const objects = objectsIn(verdict.attempts.at(-1)?.reply?.text ?? "");
  return Object.fromEntries(
    criteria.map((criterion, index) => {
      // If the verdict was repaired, a valid object in the reply is only a draft, and its explanation is for another score.
      const given = objects
        .map((object) => object[criterion])
        .filter(isObject)
        .findLast((entry) => comparable(entry) === String(verdict.scores[index]));
      return [criterion, { score: verdict.scores[index], explanation: given?.explanation ?? "" }];
    }),
  );
};

/** HELM has one request for each instance, so an episode is given as the one that got its last reply. */
const questionOf = ({ before, text }: Prompt, { turns }: Trial): object => {
  const question = turns ? modelView(before ?? [], beforeLastReply(turns)) : { before, prompt: text };
  return question.before ? { messages: messagesOf(question) } : { prompt: text };
};

const statesOf = (manifest: Manifest, { instance, prompt, replies, ...verdicts }: Joined): object[] => {
  const { jury, benchmark, examples, sample } = manifest;
  const { id, options } = instance;
  return replies.trials.map((trial, index) => ({
    instance: {
      input: { text: prompt.text.slice(...prompt.input) },
      references: referencesOf(instance),
      split: splitOf(manifest),
      id,
    },
    train_trial_index: index,
    ...(options && { output_mapping: Object.fromEntries(options.map((option, at) => [LETTERS[at], option])) }),
    request: {
      ...samplingOf(manifest),
      num_completions: sample.completions,
      ...questionOf(prompt, trial),
    },
    result: resultOf(trial),
    num_train_instances: examples?.count ?? 0,
    prompt_truncated: false,
    ...(jury && {
      annotations: {
        [benchmark.name]: Object.fromEntries(
          jury.judges.map((model) => [
            model.name,
            verdictOf(verdicts[labelOf({ role: "judge", model })]?.trials[index], jury.criteria),
          ]),
        ),
      },
    }),
  }));
};

/** The outputs that request states are built from, under the keys that `Joined` has. */
export const outputsWithText = (manifest: Manifest): Record<string, Records.Records<unknown>> => {
  const nodes = {
    instance: sampleNodeOf(manifest),
    prompt: nodesOf(manifest, "prompts")[0],
    replies: modelUnderTest(manifest)?.node,
    ...Object.fromEntries(citedJudges(manifest).map((judge) => [labelOf(judge), judge.node])),
  };
  return Object.fromEntries(Object.entries(nodes).flatMap(([name, node]) => (node ? [[name, node.output]] : [])));
};

/** Streams one item for each instance. An item has a request state for each of the instance's trials. */
export const requestStates = (manifest: Manifest): Records.Batches<object[], Records.ReadError, Blobs> =>
  Records.map(Records.join(outputsWithText(manifest)), (joined) => statesOf(manifest, joined as Joined));
