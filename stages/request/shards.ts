// Assigns a run's instances to shards, and selects one shard's records.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { digestOf, hexOf } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Media, Prompt } from "../records.ts";

/** `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export interface ShardAssignment {
  readonly id: string;
  readonly shard: number;
}

/**
 * The shard depends only on the question, not on the model or the trial. Replies to one question are often equal, and
 * if they were in different shards, each shard would pay to have them judged.
 */
const shardOf = ({ before = [], text, dialogue }: Prompt, media: Media | undefined, count: number): number =>
  1 +
  (Number.parseInt(
    hexOf(digestOf(JSON.stringify([before, text, media?.parts ?? [], ...(dialogue ? [dialogue] : [])]))).slice(0, 12),
    16,
  ) %
    count);

type Questions = { prompts: Records.Records<Prompt>; media?: Records.Records<Media> };

export const assignShards: Stage<{ count: number }, Questions, Records.Records<ShardAssignment>, null> = {
  name: "adapt/shards",
  run: ({ count }, inputs) =>
    Records.write(
      Records.map(Records.join(inputs), ({ prompts, media }) => ({
        id: prompts.id,
        shard: shardOf(prompts, media, count),
      })),
    ).pipe(Effect.map((output) => ({ output, facts: null }))),
};

type Whole<A> = { assigned: Records.Records<ShardAssignment>; whole: Records.Records<A> };

/** Selects one shard's records from any output. Its facts are the number of those records. */
export const shareStage = <A>(): Stage<{ index: number }, Whole<A>, Records.Records<A>, number> => ({
  name: "adapt/share",
  run: ({ index }, inputs) =>
    Effect.gen(function* () {
      let count = 0;
      const output = yield* Records.write(
        Stream.map(Records.join(inputs), (batch) => {
          const own = batch.filter(({ assigned }) => assigned.shard === index).map(({ whole }) => whole as A);
          count += own.length;
          return own;
        }),
      );
      return { output, facts: count };
    }),
});
