// Decides which of its results' sources a bundle holds, and warns of those that its author may have no right to share.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { listed, quoted } from "../../base/wording.ts";
import type { BlobDigest } from "../../cache/digest.ts";
import { type CitedBlob, citedBlobs, isSource, type OutputKind } from "../../manifests/cited.ts";
import { FROM_PYTHON } from "../../stages/run-spec.ts";
import type { BundledResult } from "./index-file.ts";
import { isOpenLicence, originsOf, type SourceOrigin } from "./licences.ts";

/** These outputs repeat a source's text, so they are left out with it. A replay makes them again. */
const REPEATS_SOURCES: readonly CitedBlob["kind"][] = [
  "instances",
  "examples",
  "media",
  "prompts",
  "options",
  "groups",
] satisfies OutputKind[];

/** Whether the bundle holds all of a result's text, so that its page and tables can show it. */
export const showsText = ({ text, leftOut = [] }: BundledResult): boolean => text && leftOut.length === 0;

/** The result as the page and the manuscript's files get it. They must not read a source that a reader may lack. */
export const asShown = (result: BundledResult): BundledResult => ({ ...result, text: showsText(result) });

/** The blobs that a bundle holds for a result. Blobs with text are included only if the result's text may be shown. */
export const includedFor = ({ manifest, text, leftOut = [] }: BundledResult): CitedBlob[] =>
  citedBlobs(manifest).filter((blob) => {
    if (!text) return !blob.holdsText;
    return isSource(blob)
      ? !leftOut.includes(blob.digest)
      : leftOut.length === 0 || !REPEATS_SOURCES.includes(blob.kind);
  });

/** Marks those of the result's sources that have one of these digests. Only a source with a URL can be fetched again. */
export const withLeftOut = <Result extends BundledResult>(result: Result, digests: readonly BlobDigest[]): Result => {
  const own = originsOf(result.manifest).filter(({ url, digest }) => url !== null && digests.includes(digest));
  return result.text && own.length > 0 ? { ...result, leftOut: own.map(({ digest }) => digest) } : result;
};

export interface BundledSource extends SourceOrigin {
  readonly benchmark: string;
  /** A source is "withheld" if its results are in the bundle without their text. */
  readonly state: "included" | "left out" | "withheld";
}

/** Each source once for each benchmark that reads it. */
export const bundledSources = (results: readonly BundledResult[]): BundledSource[] => {
  const held = new Set(results.flatMap(includedFor).map(({ digest }) => digest));
  const stateOf = ({ leftOut }: BundledResult, { digest }: SourceOrigin): BundledSource["state"] => {
    if (held.has(digest)) return "included";
    return leftOut?.includes(digest) ? "left out" : "withheld";
  };
  return Arr.dedupeWith(
    results.flatMap((result) =>
      originsOf(result.manifest).map((origin) => ({
        ...origin,
        benchmark: result.manifest.benchmark.name,
        state: stateOf(result, origin),
      })),
    ),
    (a, b) => a.digest === b.digest && a.benchmark === b.benchmark,
  );
};

export const leftOutNames = (results: readonly BundledResult[]): string[] =>
  Arr.dedupe(bundledSources(results).flatMap(({ state, file }) => (state === "left out" ? [file] : [])));

/** A benchmark's name means its data. Any other text means the sources whose names contain it. */
const sourcesMeant = (typed: string, sources: readonly BundledSource[]): Effect.Effect<BlobDigest[], InputError> => {
  const ofBenchmark = sources.filter(({ benchmark, role }) => benchmark === typed && role === "data");
  const meant = ofBenchmark.length > 0 ? ofBenchmark : sources.filter(({ file }) => typed && file.includes(typed));
  const remote = meant.filter(({ url }) => url !== null);
  if (remote.length > 0) return Effect.succeed(remote.map(({ digest }) => digest));
  const benchmarks = Arr.dedupe(sources.map(({ benchmark }) => benchmark));
  return meant.length > 0
    ? inputError(
        { file: "--leave-out" },
        `the data of ${quoted(typed)} has no URL, so a reader could not fetch it.`,
        'Give its "source" as a URL, or set "access: gated" in the benchmark file to withhold its text.',
      )
    : inputError(
        { file: "--leave-out" },
        `no benchmark or source fits ${quoted(typed)}.`,
        `Give a part of a source's URL, or one of ${listed(benchmarks)}.`,
      );
};

/** Applies what the user gave to --leave-out. */
export const leavingOut = <Result extends BundledResult>(
  results: readonly Result[],
  typed: readonly string[],
): Effect.Effect<Result[], InputError> =>
  Effect.map(
    Effect.forEach(typed, (text) => sourcesMeant(text, bundledSources(results))),
    (digests) => results.map((result) => withLeftOut(result, digests.flat())),
  );

/** A warning for each included source that has no licence which is known to allow that. */
export const licenceWarnings = (results: readonly BundledResult[]): string[] =>
  bundledSources(results)
    .filter(({ state, licence }) => state === "included" && !isOpenLicence(licence))
    .map(({ benchmark, file, url, licence, role }) => {
      const why = licence === null ? "no licence is recorded for it" : `its licence is ${quoted(licence)}`;
      const forOwn = file.startsWith(FROM_PYTHON)
        ? 'Unless you may share its rows, withhold them: set it to "gated" under "python_access", and leave out --include-text.'
        : 'If it is yours, state its "license" in the benchmark file, like CC-BY-4.0.';
      const fix =
        url === null
          ? forOwn
          : `To cite it by its URL and digest instead, pass --leave-out ${role === "data" ? benchmark : file}.`;
      return `The bundle holds ${file}, from ${benchmark}, and the right to redistribute it is not known: ${why}. ${fix}`;
    });
