// The format of bundle.json, and the paths of a bundle's files. Every other file in a bundle can be derived from
// bundle.json and the manifests of the results and the leaderboard.
import * as Schema from "effect/Schema";
import { portableName } from "../../base/escaping.ts";
import { Day, SuiteName, Text } from "../../benchmarks/schema/fields.ts";
import { hexOf, shortId } from "../../cache/digest.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { type CitedBlob, isSource } from "../../manifests/cited.ts";
import { Digest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";

/** Format 2 added the leaderboard: its manifest, tables, figures and page. */
export const BUNDLE_FORMAT = 2;

export const BundleIndex = Schema.Struct({
  format: Schema.Literal(1, BUNDLE_FORMAT),
  suite: SuiteName,
  date: Day,
  /** Null or empty where the user stated nothing. */
  citation: Schema.Struct({ title: Schema.NullOr(Text), authors: Schema.Array(Text), license: Schema.NullOr(Text) }),
  results: Schema.NonEmptyArray(Schema.Struct({ name: Schema.String, manifest: Digest, text: Schema.Boolean })),
});

export interface BundledResult extends ManifestFile {
  /** Whether the bundle holds its text, or only its digests and numbers. */
  readonly text: boolean;
}

export interface BundleContents extends Pick<typeof BundleIndex.Type, "format" | "suite" | "date" | "citation"> {
  readonly results: readonly BundledResult[];
}

export const indexOf = ({
  format,
  suite,
  date,
  citation: { title, authors, license },
  results,
}: BundleContents): object => ({
  format,
  suite,
  date,
  citation: { title, authors, license },
  results: results.map(({ id, manifest, text }) => ({ name: manifest.name, manifest: id, text })),
});

export const titleOf = ({ citation, suite }: BundleContents): string =>
  citation.title ?? `Evaluation results: ${suite}`;

// These paths are relative to the payload's folder, data/.
export const INDEX_PATH = "bundle.json";

export const LEADERBOARD_PATH = "leaderboard.json";

export const manifestPath = (id: string): string => `manifests/${manifestName(id)}`;

export const valuesPath = (id: string): string => `values/${shortId(id)}.csv`;

/** Names are in lower case, so that a file system that ignores case cannot merge two paths. */
export const citedPath = (blob: CitedBlob): string =>
  isSource(blob)
    ? `sources/${shortId(blob.digest)}/${portableName(blob.name.split("/").at(-1) ?? "").toLowerCase()}`
    : `outputs/${blob.kind}/${hexOf(blob.digest)}.jsonl`;
