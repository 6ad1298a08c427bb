// The service that says where BERTScore's and SummaC's values come from. They are slow to compute, so each shard saves its own and
// the whole run reuses them.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import { ENCODER_DIGESTS } from "../../models/local/encoder-files.ts";
import { Keyed } from "../../pipeline/stage.ts";
import type { Values } from "../records.ts";
import type { InstanceMetric } from "./metric.ts";

/** Saved values. The key, `work`, holds everything that one instance's values depend on. */
export interface SavedValues {
  readonly find: (work: string) => Effect.Effect<Values["trials"] | undefined, LedgerError>;
  readonly keep: (work: string, trials: Values["trials"]) => Effect.Effect<void, LedgerError>;
}

export const NO_SAVED_VALUES: SavedValues = { find: () => Effect.succeed(undefined), keep: () => Effect.void };

export type EncoderUse =
  /** `folder` checks the encoder's files, and gives their folder. */
  | { readonly mode: "compute"; readonly kept: SavedValues; readonly folder: Effect.Effect<string, InputError> }
  /** A dry run only asks whether there is work to do, so it leaves out the values that were not kept. */
  | { readonly mode: "look up"; readonly kept: SavedValues }
  /** A replay takes the values that the manifest cites, by stage. `verify` checks them separately, within a tolerance. */
  | { readonly mode: "cited"; readonly values: ReadonlyMap<string, Blob> };

export class Encoder extends Context.Tag("Encoder")<Encoder, EncoderUse>() {}

export const encoderFor = ({
  needsEncoder,
  ownModel,
}: InstanceMetric): Effect.Effect<Keyed<EncoderUse> | null, never, Encoder> =>
  Effect.map(Encoder, (encoder) => (needsEncoder ? new Keyed(ownModel ?? ENCODER_DIGESTS, encoder) : null));
