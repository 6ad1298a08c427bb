// What a manuscript's files are written from, and the shape of such a file.
import type { Access } from "../../base/access.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { BundledResult } from "../bundle/index-file.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";

/** A suite's results and their leaderboard. `verify` builds it again from a bundle, so a bundle must hold all of it. */
export interface Study {
  readonly board: Leaderboard;
  /** `text` says whether the result's prompts and replies may be shown. Only a project knows its `access` today. */
  readonly results: readonly (BundledResult & { readonly access?: Access | null })[];
  /** The head-to-head comparisons between these results. */
  readonly headToHeads?: readonly ManifestFile[] | undefined;
}

export interface ManuscriptFile {
  /** Relative to an export's folder, or to a bundle's payload. */
  readonly path: string;
  /** What the file starts with in every study, read as Latin-1. An export replaces a file only if it starts with this. */
  readonly signature: string;
  readonly content: string | Buffer;
  /** True if the file has text that is not marked public. Only its owner may then read an exported copy. */
  readonly isPrivate?: boolean;
}
