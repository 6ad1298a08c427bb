// The format of bundle.json, and the paths of a bundle's files. Every other file in a bundle can be derived from
// bundle.json and the manifests of the results and the leaderboard.
import * as Schema from "effect/Schema";
import { portableName } from "../../base/escaping.ts";
import { Count, Day, SuiteName, Text } from "../../benchmarks/schema/fields.ts";
import { type BlobDigest, hexOf, shortId } from "../../cache/digest.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { CallDates } from "../../manifests/call-dates.ts";
import { type CitedBlob, isSource } from "../../manifests/cited.ts";
import { Digest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { Author, authorName } from "../../project/authors.ts";

/**
 * Format 2 added the leaderboard: its manifest, tables, figures and page. Format 3 added the manuscript's files, the
 * sources' licences and a table of each result's instances.
 */
export const BUNDLE_FORMAT = 3;

/**
 * The version of the files that present the results, such as the README, the methods and the figures. Raise it in the
 * first change after a release that rewords or redraws one of them. The release suite fails until then.
 * check/files.ts says what follows from it.
 */
export const RENDERING = 1;

export const BundleIndex = Schema.Struct({
  format: Schema.Literal(1, 2, BUNDLE_FORMAT),
  rendering: Schema.optional(Count),
  suite: SuiteName,
  date: Day,
  /** Null or empty where the user stated nothing. */
  citation: Schema.Struct({ title: Schema.NullOr(Text), authors: Schema.Array(Author), license: Schema.NullOr(Text) }),
  /** The id of the bundle that this one revises. */
  replaces: Schema.optional(Digest),
  /** How many results the author's logs hold for each benchmark, apart from those in the bundle. */
  other_results: Schema.optional(Schema.Array(Schema.Struct({ benchmark: Schema.String, count: Count }))),
  /** The sources that are cited by URL and digest, and that the bundle doesn't hold. */
  left_out: Schema.optional(Schema.Array(Digest)),
  /** The manifests of the head-to-head comparisons between its results. */
  head_to_head: Schema.optional(Schema.Array(Digest)),
  results: Schema.NonEmptyArray(
    Schema.Struct({ name: Schema.String, manifest: Digest, text: Schema.Boolean, calls: Schema.optional(CallDates) }),
  ),
});

export interface BundledResult extends ManifestFile {
  /** Whether the bundle holds its text, or only its digests and numbers. */
  readonly text: boolean;
  /** The days of its calls, by its author's word. Formats 1 and 2 have none. */
  readonly calls?: CallDates;
  /** The digests of its sources that the bundle leaves out, although it holds the result's other text. */
  readonly leftOut?: readonly BlobDigest[];
}

export interface BundleContents extends Omit<typeof BundleIndex.Type, "results" | "left_out" | "head_to_head"> {
  readonly results: readonly BundledResult[];
  readonly headToHeads?: readonly BundledResult[];
}

/** A field of a later format is never written in an earlier one, so `verify` refuses a bundle that has it there. */
export const indexOf = (contents: BundleContents): object => {
  const { format, rendering = RENDERING, suite, date, citation, replaces, other_results = [], results } = contents;
  const { title, authors, license } = citation;
  const cited = results.map(({ id, manifest, text }) => ({ name: manifest.name, manifest: id, text }));
  if (format < 3)
    return { format, suite, date, citation: { title, authors: authors.map(authorName), license }, results: cited };
  return {
    format,
    rendering,
    suite,
    date,
    citation: { title, authors: Schema.encodeSync(Schema.Array(Author))(authors), license },
    replaces,
    other_results,
    left_out: [...new Set(results.flatMap(({ leftOut = [] }) => leftOut))].sort(),
    ...(contents.headToHeads?.length && { head_to_head: contents.headToHeads.map(({ id }) => id) }),
    results: cited.map((result, index) => ({ ...result, calls: results[index]?.calls ?? {} })),
  };
};

/** Everything in a bundle that has a manifest of its own run. */
export const allResultsOf = ({
  results,
  headToHeads = [],
}: Pick<BundleContents, "results" | "headToHeads">): BundledResult[] => [...results, ...headToHeads];

export const titleOf = ({ citation, suite }: BundleContents): string =>
  citation.title ?? `Evaluation results: ${suite}`;

// These paths are relative to the payload's folder, data/.
export const INDEX_PATH = "bundle.json";

export const LEADERBOARD_PATH = "leaderboard.json";

export const manifestPath = (id: string): string => `manifests/${manifestName(id)}`;

export const instancesPath = ({ id, manifest }: ManifestFile): string =>
  `instances/${portableName(manifest.name).toLowerCase()}-${shortId(id)}.csv`;

export const valuesPath = (id: string): string => `values/${shortId(id)}.csv`;

/** Names are in lower case, so that a file system that ignores case cannot merge two paths. */
export const citedPath = (blob: CitedBlob): string =>
  isSource(blob)
    ? `sources/${shortId(blob.digest)}/${portableName(blob.name.split("/").at(-1) ?? "").toLowerCase()}`
    : `outputs/${blob.kind}/${hexOf(blob.digest)}.jsonl`;
