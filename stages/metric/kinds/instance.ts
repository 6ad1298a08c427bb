// The stage that computes an instance metric for each reply.
import * as Effect from "effect/Effect";
import * as Scope from "effect/Scope";
import * as Stream from "effect/Stream";
import { attempt, inputErrorOr } from "../../../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../../../base/errors.ts";
import { fromData } from "../../../base/marked-text.ts";
import { strip } from "../../../base/python.ts";
import { type Blob, type Blobs, pathOfBlob } from "../../../cache/blobs.ts";
import * as Records from "../../../cache/records.ts";
import type { Stage } from "../../../pipeline/stage.ts";
import { answersOf, type Instance, type Prompt, type Replies, type Values } from "../../records.ts";
import { type EncoderUse, NO_SAVED_VALUES, type SavedValues } from "../encoder.ts";
import type { InstanceMetric, OpenMetric } from "../metric.ts";
import { bestOf } from "./reference.ts";

type Joined = { instances: Instance; prompts: Prompt; replies: Replies };
type Inputs = { [Name in keyof Joined]: Records.Records<Joined[Name]> } & { source?: Blob };

const valuesOf = async (
  { score }: OpenMetric,
  { instances: instance, prompts, replies }: Joined,
  completions: number,
): Promise<Values> => {
  const input = prompts.text.slice(...prompts.input);
  const trials: Values["trials"][number][] = [];
  for (const answers of replies.trials.map(answersOf)) {
    const scored = [];
    for (const answer of answers.slice(0, completions))
      scored.push(await score({ instance, input, reply: strip(answer) }));
    trials.push(scored.length === 0 ? null : bestOf(scored, completions));
  }
  return { id: instance.id, trials };
};

/** Each encoder holds hundreds of megabytes and uses every core, so runs take turns. */
const encoderLock = Effect.unsafeMakeSemaphore(1);

const workOf = (
  { name, ownModel }: InstanceMetric,
  completions: number,
  { instances, prompts, replies }: Joined,
): string =>
  JSON.stringify([
    name,
    completions,
    ownModel ?? instances,
    prompts.text.slice(...prompts.input),
    replies.trials.map(answersOf),
  ]);

export const instanceValues = (
  metric: InstanceMetric,
  completions: number,
  { source, ...inputs }: Inputs,
  encoder: Extract<EncoderUse, { mode: "compute" }> | null,
): Effect.Effect<Records.Records<Values>, InputError | Records.ReadError, Blobs> => {
  const toError = inputErrorOr((cause) =>
    inputError({}, `${metric.metrics[0]} could not be computed (${fromData(messageOf(cause))}).`, "Replies are kept."),
  );
  const opening = Effect.gen(function* () {
    const path = encoder && !metric.ownModel ? yield* encoder.folder : source && (yield* pathOfBlob(source));
    return yield* Effect.acquireRelease(
      attempt(() => metric.open(path), toError),
      ({ close }) => Effect.promise(async () => close?.()),
    );
  });
  const work = Effect.gen(function* () {
    // The metric is opened only when a value must be computed, so the encoder never loads if shards have saved every
    // value.
    const opened = yield* Effect.cached(Scope.extend(opening, yield* Effect.scope));
    const computed = (joined: Joined): Effect.Effect<Values, InputError | Records.ReadError, Blobs> =>
      Effect.flatMap(opened, (open) => attempt(() => valuesOf(open, joined, completions), toError));
    const keptOrComputed = (kept: SavedValues, joined: Joined): ReturnType<typeof computed> =>
      Effect.gen(function* () {
        const work = workOf(metric, completions, joined);
        const trials = yield* kept.find(work);
        if (trials) return { id: joined.instances.id, trials };
        return yield* Effect.tap(computed(joined), (values) => kept.keep(work, values.trials));
      });
    const values = Stream.mapEffect(Records.join(inputs), (batch) =>
      Effect.forEach(batch, (joined) => (encoder ? keptOrComputed(encoder.kept, joined) : computed(joined))),
    );
    return yield* Records.write(values);
  }).pipe(Effect.scoped);
  return encoder ? encoderLock.withPermits(1)(work) : work;
};

export const stageNameOf = ({ name }: InstanceMetric): string => `metric/${name}`;

export const instanceStage = (
  metric: InstanceMetric,
): Stage<{ completions: number; encoder: EncoderUse | null }, Inputs, Records.Records<Values>, null, InputError> => ({
  name: stageNameOf(metric),
  run: ({ completions, encoder }, inputs) =>
    Effect.gen(function* () {
      if (encoder === null || encoder.mode === "compute")
        return { output: yield* instanceValues(metric, completions, inputs, encoder), facts: null };
      const cited = encoder.mode === "cited" ? encoder.values.get(stageNameOf(metric)) : undefined;
      if (cited) return { output: cited, facts: null };
      const kept = encoder.mode === "cited" ? NO_SAVED_VALUES : encoder.kept;
      let incomplete = false;
      const keptOrBlank = (joined: Joined): Effect.Effect<Values, InputError | Records.ReadError> =>
        Effect.map(kept.find(workOf(metric, completions, joined)), (trials) => {
          incomplete ||= trials === undefined;
          return { id: joined.instances.id, trials: trials ?? joined.replies.trials.map(() => null) };
        });
      const { instances, prompts, replies } = inputs;
      const output = yield* Records.write(
        Stream.mapEffect(Records.join({ instances, prompts, replies }), (batch) => Effect.forEach(batch, keptOrBlank)),
      );
      return { output, facts: null, incomplete };
    }),
});
