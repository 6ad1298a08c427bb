// The stages for scores that were made outside Titer. A score is used only for the exact model, instance and reply that
// its row names.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { InputError } from "../../base/errors.ts";
import type { Blob } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { answersOf, type Instance, type Prompt, type Range, type Replies, type Values } from "../records.ts";
import { UNBOUNDED } from "./metric.ts";
import { openScores, type ScoreFile } from "./score-file.ts";

/** The range of an attached metric that declares none. */
export const ANY_NUMBER: Range = [-UNBOUNDED, UNBOUNDED];

export const ATTACHED_STAGE = "metric/attached";

export type AttachedFacts = {
  /** How many of the model's scores in the file match none of this run's replies. */
  readonly unused: number;
};

/** Finds errors in the file before any call is made. Its output is empty. */
export const checkAttached: Stage<ScoreFile, { file: Blob; rows: Records.Records<Instance> }, Blob, null, InputError> =
  {
    name: `${ATTACHED_STAGE}-check`,
    run: (config, { file, rows }) =>
      Effect.gen(function* () {
        const scores = yield* openScores(config, file);
        yield* scores.checkAgainst(rows);
        return { output: yield* Records.write(Stream.empty), facts: null };
      }),
  };

type Inputs = {
  file: Blob;
  instances: Records.Records<Instance>;
  prompts: Records.Records<Prompt>;
  replies: Records.Records<Replies>;
};

export const attachedStage: Stage<
  ScoreFile & { model: string },
  Inputs,
  Records.Records<Values>,
  AttachedFacts,
  InputError
> = {
  name: ATTACHED_STAGE,
  run: ({ model, ...config }, { file, ...inputs }) =>
    Effect.gen(function* () {
      const scores = yield* openScores(config, file);
      const output = yield* Records.write(
        Records.map(
          Records.join(inputs),
          ({ instances: { id, fields }, prompts, replies }): Values => ({
            id,
            trials: replies.trials.map(answersOf).map(([reply], trial) => {
              const score =
                reply === undefined ? undefined : scores.take({ model, fields, prompt: prompts.text, reply, trial });
              return score === undefined ? null : { [config.metric]: score };
            }),
          }),
        ),
      );
      return { output, facts: { unused: scores.countUnused(model) } };
    }),
};
