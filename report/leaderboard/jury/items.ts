// The replies that people can rate, to be compared with a jury. Each has a code that reveals nothing to the rater.
import * as Effect from "effect/Effect";
import type { InputError } from "../../../base/errors.ts";
import type { Blobs } from "../../../cache/blobs.ts";
import { digestOfJson, hexOf } from "../../../cache/digest.ts";
import type { AuditError } from "../../../manifests/audit/outputs.ts";
import { requireValues, valuesOf } from "../../../manifests/audit/values.ts";
import { nodesOf } from "../../../manifests/cited.ts";
import type { Manifest } from "../../../manifests/manifest.ts";
import { JURY_SCORE } from "../../../stages/metric/jury.ts";

export type JudgedManifest = Manifest & { readonly jury: NonNullable<Manifest["jury"]> };

export const isJudged = (manifest: Manifest): manifest is JudgedManifest => manifest.jury !== null;

/** The reply to one instance in its first trial. */
export interface RatingItem {
  readonly code: string;
  readonly result: JudgedManifest;
  readonly instance: string;
  /** Undefined if too few judges gave a valid verdict. */
  readonly juryScore: number | undefined;
}

/** The headings of the rating sheet's columns for the item's code and the rater's name. */
export const ITEM = "item";
export const RATER = "rater";
/** Fills a cell of the rating sheet whose criterion belongs only to other benchmarks. */
export const NOT_ASKED = "n/a";

export const headingOf = (criterion: string, { jury }: JudgedManifest): string =>
  `${criterion} (${jury.scale.join(" to ")})`;

/**
 * The code is a hash of the instance's id and the digest of all of the run's replies. So it needs no lookup file,
 * cannot be guessed from one reply, and stays the same when the jury or Titer's version changes. The prefix stops a
 * spreadsheet from reading it as a number.
 */
const codeOf = (result: JudgedManifest, instance: string): string =>
  `${ITEM}-${hexOf(digestOfJson([nodesOf(result, "replies")[0]?.output.digest ?? "", instance])).slice(0, 16)}`;

export const itemsOf = (result: JudgedManifest): Effect.Effect<RatingItem[], InputError | AuditError, Blobs> =>
  Effect.map(Effect.zipRight(requireValues(result), valuesOf(result)), (table) =>
    [...table].map(([instance, [values]]) => ({
      code: codeOf(result, instance),
      result,
      instance,
      juryScore: values?.[result.jury.metric ?? JURY_SCORE] ?? undefined,
    })),
  );
