// Opens a bundle and verifies all of it: the BagIt checksums, each result, the tables and the leaderboard.

import * as Effect from "effect/Effect";
import { type CheckFailed, checkFailed, type InputError, inputError } from "../../base/errors.ts";
import type { UserFile } from "../../base/user-file.ts";
import { decodeVersioned } from "../../base/versioned.ts";
import type { Warnings } from "../../base/warnings.ts";
import { counted, listed } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { comparedAmong, verifyHeadToHead } from "../../manifests/audit/head-to-head.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import {
  noFindings,
  type ResultVerification,
  type Verification,
  verificationOf,
} from "../../manifests/audit/verification.ts";
import { verifyResult } from "../../manifests/audit/verify.ts";
import { decodeManifest } from "../../manifests/manifest-file.ts";
import type { Release } from "../../pipeline/release.ts";
import type { AggregationFile } from "../leaderboard/aggregation.ts";
import { compareAggregations, LEADERBOARD_LIMITATION } from "../leaderboard/check.ts";
import { type BagFiles, CHECKSUMS, checksumErrors, PAYLOAD, readSmall } from "./bag.ts";
import { checkFiles } from "./check/files.ts";
import { bundledHeadToHead } from "./head-to-head.ts";
import {
  BUNDLE_FORMAT,
  type BundleContents,
  BundleIndex,
  citedPath,
  INDEX_PATH,
  manifestPath,
  RENDERING,
} from "./index-file.ts";
import { aggregationIn, recomputeLeaderboard } from "./leaderboard.ts";
import { type Fetching, restoreLeftOut } from "./left-out.ts";
import { readBundle } from "./read.ts";
import { otherResultsNote } from "./readme.ts";
import { checkSignature } from "./signature.ts";
import { bundledSources, includedFor, withLeftOut } from "./sources.ts";

const CITATION_LIMITATION = "That the bundle's title, authors, licence and date are right. They are its author's word.";

const HISTORY_LIMITATION =
  "That the calls were made on the dates given, or that no other attempt was discarded. Those are its author's word too.";

const indexIn = (
  bag: BagFiles,
  { shown }: UserFile,
): Effect.Effect<typeof BundleIndex.Type, AuditError | InputError, Blobs> =>
  Effect.flatMap(readSmall(bag, PAYLOAD + INDEX_PATH), (bytes) =>
    decodeVersioned(bytes.toString(), {
      file: shown,
      format: BUNDLE_FORMAT,
      schema: BundleIndex,
      damaged: (problem) => checkFailed(`${PAYLOAD}${INDEX_PATH} is damaged: ${problem}`),
    }),
  );

const contentsOf = (
  bag: BagFiles,
  index: typeof BundleIndex.Type,
): Effect.Effect<BundleContents, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    const results = yield* Effect.forEach(index.results, ({ manifest, text, calls }) => {
      const path = PAYLOAD + manifestPath(manifest);
      return Effect.flatMap(readSmall(bag, path), (bytes) =>
        Effect.map(decodeManifest(bytes, path), (file) =>
          withLeftOut({ ...file, text, ...(index.format > 2 && { calls: calls ?? {} }) }, index.left_out ?? []),
        ),
      );
    });
    if (new Set(results.map(({ manifest }) => manifest.name)).size < results.length)
      return yield* checkFailed("It has two results for one run.");
    const headToHeads = yield* Effect.forEach(new Set(index.head_to_head), (id) => {
      const path = PAYLOAD + manifestPath(id);
      return Effect.flatMap(readSmall(bag, path), (bytes) =>
        Effect.map(decodeManifest(bytes, path), (file) => bundledHeadToHead(file, results)),
      );
    });
    if (
      results.some(({ manifest }) => manifest.jury?.compares) ||
      !headToHeads.every(({ manifest }) => comparedAmong(manifest, results))
    )
      return yield* checkFailed(
        "It has a head-to-head comparison that is not listed as one between two of its results.",
      );
    const uncited = [...results, ...headToHeads]
      .flatMap(includedFor)
      .filter((blob) => {
        const found = bag.get(PAYLOAD + citedPath(blob));
        return found?.digest !== blob.digest || found.bytes !== blob.bytes;
      })
      .map((blob) => PAYLOAD + citedPath(blob));
    if (uncited.length > 0)
      return yield* checkFailed(`Missing, or not what a manifest cites: ${listed([...new Set(uncited)])}.`);
    return { ...index, headToHeads, results };
  });

interface OpenedBundle {
  readonly verification: Verification;
  /** Undefined if the bundle is too damaged to read its contents. */
  readonly contents: BundleContents | undefined;
  /** A bundle of format 1 has none. */
  readonly leaderboard: AggregationFile | undefined;
}

interface OpenOptions {
  /** An allowed_signers file. If it is given, one of its keys must have signed the bundle. */
  readonly signers?: UserFile | undefined;
  readonly fetching?: Fetching;
}

/** Says how to complete the check, if a source that was left out is still not here. */
const absentSourcesNotes = ({ results }: BundleContents): Effect.Effect<string[], ReadError, Blobs> =>
  Effect.gen(function* () {
    const leftOut = bundledSources(results).filter(({ state }) => state === "left out");
    const absent = yield* Effect.filter(leftOut, (source) => allSound([source]), { negate: true });
    const names = [...new Set(absent.map(({ file }) => file))];
    return names.length === 0
      ? []
      : [
          `It leaves out ${listed(names)}. For a complete check, pass --fetch, or set TITER_MIRROR to a folder of copies.`,
        ];
  });

/** As a side effect, this copies the bundle's files into the blob store. */
export const openBundle = (
  source: UserFile,
  { signers, fetching }: OpenOptions = {},
): Effect.Effect<OpenedBundle, InputError | ReadError, Blobs | Release | Warnings> =>
  Effect.gen(function* () {
    const findings = noFindings();
    let id: string | null = null;
    let results: ResultVerification[] = [];
    let leaderboard: AggregationFile | undefined;
    const contents = yield* Effect.gen(function* () {
      const bag = yield* readBundle(source);
      id = bag.get(CHECKSUMS)?.digest ?? null;
      // The index is read first, because a newer format may use other checksums and must not be reported as damaged.
      const index = yield* indexIn(bag, source);
      if ((index.rendering ?? RENDERING) > RENDERING)
        return yield* inputError(
          { file: source.shown },
          "it is from a newer release of Titer.",
          "Upgrade Titer to use it.",
        );
      findings.failed.push(...(yield* checksumErrors(bag)));
      if (findings.failed.length > 0) return undefined;
      findings.proved.push(`All ${counted(bag.size, "file")} match the bag's checksums.`);
      yield* checkSignature(source, yield* readSmall(bag, CHECKSUMS), signers, findings);
      if (findings.failed.length > 0) return undefined;
      const found = yield* contentsOf(bag, index);
      yield* restoreLeftOut(found.results, fetching);
      findings.notes.push(...(yield* absentSourcesNotes(found)));
      if (found.replaces) findings.notes.push(`By its author's word, it replaces the bundle ${found.replaces}.`);
      if (found.format > 2) findings.notes.push(otherResultsNote(found));
      results = yield* Effect.forEach(found.results, (result) => verifyResult(result, "bundle"));
      for (const each of found.headToHeads ?? []) results.push(yield* verifyHeadToHead(each, found.results, "bundle"));
      const stated = found.format === 1 ? undefined : yield* aggregationIn(bag);
      const derived = stated && (yield* recomputeLeaderboard(found, stated));
      if (stated && derived) compareAggregations(stated, derived.file, findings);
      yield* checkFiles(bag, found, derived, findings);
      leaderboard = stated;
      return found;
    }).pipe(Effect.catchTag("CheckFailed", ({ message }) => Effect.sync(() => void findings.failed.push(message))));
    const verification = verificationOf(findings, results, id);
    const limits = [
      ...verification.limits,
      CITATION_LIMITATION,
      ...(contents && contents.format > 2 ? [HISTORY_LIMITATION] : []),
      ...(contents && contents.format > 1 ? [LEADERBOARD_LIMITATION] : []),
    ];
    return { verification: { ...verification, limits }, contents, leaderboard };
  });

/** As `openBundle`, for a command that goes on to use the contents. It refuses a bundle that fails verification. */
export const openSoundBundle = (
  source: UserFile,
  options?: OpenOptions,
): Effect.Effect<
  OpenedBundle & { readonly contents: BundleContents },
  InputError | ReadError | CheckFailed,
  Blobs | Release | Warnings
> =>
  Effect.flatMap(openBundle(source, options), ({ contents, ...opened }) =>
    contents === undefined || opened.verification.status === "failed"
      ? checkFailed(`${source.shown} fails verification. "titer verify" says why.`)
      : Effect.succeed({ ...opened, contents }),
  );
