// The stage that computes a call metric for each reply.
import * as Effect from "effect/Effect";
import * as Records from "../../../cache/records.ts";
import type { Stage } from "../../../pipeline/stage.ts";
import { answersOf, type Instance, type Prompt, type Replies, type Values, type Verdicts } from "../../records.ts";
import type { CallMetric, RunConstants } from "../metric.ts";

type Joined = { instances: Instance; prompts: Prompt; replies: Replies; moderation?: Verdicts };
type Inputs = { [Name in keyof Joined]: Records.Records<NonNullable<Joined[Name]>> };

const valuesOf = (
  { measure }: CallMetric,
  run: RunConstants,
  { instances: instance, prompts: prompt, replies, moderation }: Joined,
): Values => ({
  id: instance.id,
  trials: replies.trials.map((trial, index) => {
    const verdict = moderation?.trials[index];
    if (trial.reply === null || verdict?.state === "unanswered") return null;
    const ratings = verdict?.state === "valid" ? verdict.scores : verdict?.state === "blank" ? [] : undefined;
    return measure({ instance, prompt, reply: trial.reply, trial, answer: answersOf(trial)[0] ?? "", ratings, run });
  }),
});

export const callStage = (metric: CallMetric): Stage<RunConstants, Inputs, Records.Records<Values>, null> => ({
  name: `metric/${metric.name}`,
  run: (run, inputs) =>
    Records.write(Records.map(Records.join(inputs), (joined) => valuesOf(metric, run, joined))).pipe(
      Effect.map((output) => ({ output, facts: null })),
    ),
});
