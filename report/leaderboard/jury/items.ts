// The replies that people can rate beside a jury, each under a code that tells a rater nothing.
import * as Effect from "effect/Effect";
import type { InputError } from "../../../base/input-error.ts";
import type { Blobs } from "../../../cache/blobs.ts";
import { digestOfJson, hexOf } from "../../../cache/digest.ts";
import type { AuditError } from "../../../manifests/audit/outputs.ts";
import { requireNumbers, valuesOf } from "../../../manifests/audit/values.ts";
import { nodesOf } from "../../../manifests/cited.ts";
import type { Manifest } from "../../../manifests/manifest.ts";
import { JURY_SCORE } from "../../../stages/metric/jury.ts";

export type Judged = Manifest & { readonly jury: NonNullable<Manifest["jury"]> };

export const isJudged = (manifest: Manifest): manifest is Judged => manifest.jury !== null;

/** An instance's reply in its first trial. */
export interface Item {
  readonly code: string;
  readonly result: Judged;
  readonly instance: string;
  /** Undefined without a quorum. */
  readonly juryScore: number | undefined;
}

export const ITEM = "item";
export const RATER = "rater";
/** In a sheet's cell for a criterion that only other benchmarks have. */
export const NOT_ASKED = "n/a";

export const headingOf = (criterion: string, { jury }: Judged): string => `${criterion} (${jury.scale.join(" to ")})`;

/**
 * It follows from all of a run's replies, so it needs no key file, can't be guessed from one reply, and outlives a
 * change of jury or release. The word keeps a spreadsheet from taking it for a number.
 */
const codeOf = (result: Judged, instance: string): string =>
  `${ITEM}-${hexOf(digestOfJson([nodesOf(result, "replies")[0]?.output.digest ?? "", instance])).slice(0, 16)}`;

export const itemsOf = (result: Judged): Effect.Effect<Item[], InputError | AuditError, Blobs> =>
  Effect.map(Effect.zipRight(requireNumbers(result), valuesOf(result)), (table) =>
    [...table].map(([instance, [values]]) => ({
      code: codeOf(result, instance),
      result,
      instance,
      juryScore: values?.[result.jury.metric ?? JURY_SCORE],
    })),
  );
