// The "slurm" key of titer.yaml.
import * as Schema from "effect/Schema";
import { Count, optional, text, Whole } from "../benchmarks/schema/fields.ts";

const MAX_SHARDS = 1000;

const slurmName = (of: string): Schema.Schema<string> => text(`the name of ${of}`, /^[^\s\p{Cc}]+$/u);

export const SlurmEntry = Schema.Struct({
  /** The limit is that of Slurm's default MaxArraySize. */
  shards: optional(
    Count.pipe(Schema.lessThanOrEqualTo(MAX_SHARDS, { description: `a whole number from 1 to ${MAX_SHARDS}` })),
  ),
  partition: optional(slurmName("a partition")),
  account: optional(slurmName("an account")),
  time: optional(
    Schema.Union(Count, text("a time", /^(\d+-)?\d+(:\d\d?){0,2}$/)).annotations({
      description: 'minutes, or a time like "4:00:00" or "2-12:00:00"',
    }),
  ),
  memory: optional(text("a size with its unit, like 8G", /^\d+[KMGTkmgt][Bb]?$/)),
  cpus: optional(Count),
  gpus: optional(
    Schema.Union(Whole, text("a kind and a count", /^[\w.-]+:\d+$/)).annotations({
      description: 'a count, or a kind and a count like "a100:2"',
    }),
  ),
});
export type SlurmEntry = typeof SlurmEntry.Type;
