// Opens a bundle and verifies all of it: the BagIt checksums, each result, the tables and the leaderboard.
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import { checkFailed, inputError } from "../../base/errors.ts";
import type { UserFile } from "../../base/user-file.ts";
import { decodeVersioned } from "../../base/versioned.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import {
  noFindings,
  type ResultVerification,
  type Verification,
  verificationOf,
} from "../../manifests/audit/verification.ts";
import { verifyResult } from "../../manifests/audit/verify.ts";
import { decodeManifest } from "../../manifests/manifest-file.ts";
import type { Price } from "../../models/model.ts";
import type { Release } from "../../pipeline/release.ts";
import { compareAggregations, LEADERBOARD_LIMITATION } from "../leaderboard/check.ts";
import { type BagFiles, CHECKSUMS, checksumErrors, PAYLOAD, readSmall } from "./bag.ts";
import { checkFiles } from "./check/files.ts";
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
import { readBundle } from "./read.ts";
import { otherResultsNote } from "./readme.ts";
import { includedFor, withLeftOut } from "./sources.ts";

const CITATION_LIMITATION = "That the bundle's title, authors, licence and date are right. They are its author's word.";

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
    const results = yield* Effect.forEach(index.results, ({ manifest, text }) => {
      const path = PAYLOAD + manifestPath(manifest);
      return Effect.flatMap(readSmall(bag, path), (bytes) =>
        Effect.map(decodeManifest(bytes, path), (file) => withLeftOut({ ...file, text }, index.left_out ?? [])),
      );
    });
    if (new Set(results.map(({ manifest }) => manifest.name)).size < results.length)
      return yield* checkFailed("It has two results for one run.");
    const uncited = results
      .flatMap(includedFor)
      .filter((blob) => {
        const found = bag.get(PAYLOAD + citedPath(blob));
        return found?.digest !== blob.digest || found.bytes !== blob.bytes;
      })
      .map((blob) => PAYLOAD + citedPath(blob));
    if (uncited.length > 0)
      return yield* checkFailed(`Missing, or not what a manifest cites: ${listed([...new Set(uncited)])}.`);
    return { ...index, results };
  });

interface OpenedBundle {
  readonly verification: Verification;
  /** Undefined if the bundle is too damaged to read its contents. */
  readonly contents: BundleContents | undefined;
  /** The prices that the bundle's leaderboard assumes, by model. */
  readonly prices: ReadonlyMap<string, Price>;
}

/** As a side effect, this copies the bundle's files into the blob store. */
export const openBundle = (source: UserFile): Effect.Effect<OpenedBundle, InputError | ReadError, Blobs | Release> =>
  Effect.gen(function* () {
    const findings = noFindings();
    let id: string | null = null;
    let results: ResultVerification[] = [];
    let prices: OpenedBundle["prices"] = new Map();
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
      const found = yield* contentsOf(bag, index);
      if (found.replaces) findings.notes.push(`By its author's word, it replaces the bundle ${found.replaces}.`);
      if (found.format > 2) findings.notes.push(otherResultsNote(found));
      results = yield* Effect.forEach(found.results, (result) => verifyResult(result, "bundle"));
      const stated = found.format === 1 ? undefined : yield* aggregationIn(bag);
      const derived = stated && (yield* recomputeLeaderboard(found, stated));
      if (stated && derived) compareAggregations(stated, derived.file, findings);
      yield* checkFiles(bag, found, derived, findings);
      prices = new Map(Object.entries(stated?.aggregation.prices ?? {}));
      return found;
    }).pipe(Effect.catchTag("CheckFailed", ({ message }) => Effect.sync(() => void findings.failed.push(message))));
    const verification = verificationOf(findings, results, id);
    const limits = [
      ...verification.limits,
      CITATION_LIMITATION,
      ...(contents && contents.format > 1 ? [LEADERBOARD_LIMITATION] : []),
    ];
    return { verification: { ...verification, limits }, contents, prices };
  });
