// An edition is the set of rules by which replies are read and a result is described. A manifest's `format` names its
// edition. New results always use the latest. `verify` replays a result under its own edition and demands the same
// result exactly, so a manifest gains nothing by claiming to come from another release.
//
// A change that alters a score, an output or a caveat for the same files and replies must therefore keep the earlier
// behaviour for the editions that are released.

export type Edition = 2 | 3;

export const LATEST_EDITION: Edition = 3;

/** Format 2 only added fields to format 1, so the two have the same rules. */
export const editionOfFormat = (format: number): Edition => (format < 3 ? 2 : 3);
