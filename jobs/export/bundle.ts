// `titer bundle`: writes a suite as a self-contained archive that anyone can verify.

import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { holdsPrivateText } from "../../base/access.ts";
import { checkFailed, type InputError, inputError } from "../../base/errors.ts";
import { portableName } from "../../base/escaping.ts";
import { withProgress } from "../../base/progress.ts";
import { userFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed, quoted } from "../../base/wording.ts";
import { Actions } from "../../cache/actions.ts";
import { allSound, Blobs, readBlob } from "../../cache/blobs.ts";
import type { BlobDigest } from "../../cache/digest.ts";
import { headToHeadsOf } from "../../manifests/audit/head-to-head.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { storeLacks } from "../../manifests/audit/outputs.ts";
import { verifyResult } from "../../manifests/audit/verify.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import { Release } from "../../pipeline/release.ts";
import type { Project } from "../../project/project.ts";
import { assemble } from "../../report/bundle/assemble.ts";
import { CHECKSUMS, readSmall } from "../../report/bundle/bag.ts";
import { bundledHeadToHead } from "../../report/bundle/head-to-head.ts";
import type { BundledResult } from "../../report/bundle/index-file.ts";
import { bundledLeaderboard } from "../../report/bundle/leaderboard.ts";
import { contentsFor, type SelectedResult } from "../../report/bundle/select.ts";
import { checkKeyFile, sign, signatureOf } from "../../report/bundle/signature.ts";
import { includedFor, leavingOut, leftOutNames, licenceWarnings } from "../../report/bundle/sources.ts";
import { checkTarget, writeBundle } from "../../report/bundle/write.ts";
import type { BundleReport } from "../../report/library-types.ts";
import type { Job } from "../in-project.ts";
import { withCallDates } from "../results/call-dates.ts";
import { type BoardFlags, keepAggregation, surveySuite } from "../results/leaderboard.ts";

const URL_WITH_A_SECRET =
  /https?:\/\/[^/\s]*:[^/\s]*@|https?:\/\/\S*[?&][\w-]*(sig|signature|token|key|secret|password)=/i;

/**
 * Checks a result before anything is written, so that a bundle never fails verification, lacks a file or leaks a URL's
 * secret.
 */
const checkResult = (result: BundledResult): Effect.Effect<void, AuditError | InputError, Blobs | Release> =>
  Effect.gen(function* () {
    const { name } = result.manifest;
    const cache = Option.getOrUndefined(yield* Effect.serviceOption(Actions));
    const { failed } = yield* verifyResult(result, "bundle", cache);
    if (failed.length > 0)
      return yield* checkFailed(`${name} fails verification, so nothing was written. ${failed.join(" ")}`);
    const { has } = yield* Blobs;
    const { benchmark } = result.manifest;
    if (result.text && (yield* has(benchmark)) && URL_WITH_A_SECRET.test((yield* readBlob(benchmark)).toString()))
      return yield* inputError(
        { file: benchmark.file },
        "it has a URL with a password or a signature, which would go into the bundle.",
        "Download the file, name that instead, and run again: no call is repeated.",
      );
    const absent = yield* Effect.filter(includedFor(result), has, { negate: true });
    if (absent.length > 0) return yield* storeLacks(`${listed(absent.map((blob) => blob.name))} of ${name}`);
  });

/** A clone has a tag's values and none of its text. It can still make a bundle of the numbers. */
const withStoredText = <Result extends SelectedResult>(
  result: Result,
): Effect.Effect<Result, AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    if (!result.text || (yield* allSound(includedFor(result)))) return result;
    yield* warn(`This store lacks the text of ${result.manifest.name}, so the bundle has only its numbers.`);
    return { ...result, text: false };
  });

/** A clone may have a comparison's manifest, and none of what it cites. */
const storedHeadToHeads = (project: Project, results: readonly BundledResult[]): Job<BundledResult[]> =>
  Effect.gen(function* () {
    const found = (yield* headToHeadsOf(project, results)).map((file) => bundledHeadToHead(file, results));
    const isStored = (each: BundledResult): Effect.Effect<boolean, AuditError, Blobs | Warnings> =>
      Effect.tap(allSound(includedFor(each)), (isSound) =>
        isSound ? Effect.void : warn(`This store lacks the verdicts of ${each.manifest.name}, so it is left out.`),
      );
    return found.length === 0 ? [] : yield* withResultBlobs(project, Effect.filter(found, isStored));
  });

interface BundleFlags extends BoardFlags {
  readonly output: string;
  readonly leaveOut?: readonly string[] | undefined;
  readonly sign?: string | undefined;
  readonly replaces?: string | undefined;
}

const replacedId = (typed: string): Effect.Effect<BlobDigest, InputError> =>
  /^(sha256:)?[0-9a-f]{64}$/.test(typed)
    ? Effect.succeed(`sha256:${typed.slice(-64)}` as BlobDigest)
    : inputError(
        { file: "--replaces" },
        `${quoted(typed)} is not a bundle's id.`,
        'Give the whole id, which "titer verify" prints in its first line.',
      );

export const bundle = (project: Project, flags: BundleFlags): Job<BundleReport> =>
  Effect.gen(function* () {
    const target = userFile(resolve(project.cwd, flags.output), project.cwd);
    yield* checkTarget(target);
    const key = flags.sign === undefined ? undefined : userFile(resolve(project.cwd, flags.sign), project.cwd);
    if (key) yield* checkKeyFile(key, "Give the path of your SSH key, like ~/.ssh/id_ed25519.");
    if (key) yield* checkTarget(signatureOf(target));
    const replaces = flags.replaces === undefined ? undefined : yield* replacedId(flags.replaces);

    const { suite, results: selected, tag, ...stated } = yield* surveySuite(project, flags);
    const stored = tag ? yield* withResultBlobs(project, Effect.forEach(selected, withStoredText)) : selected;
    const results = yield* withCallDates(project, yield* leavingOut(stored, flags.leaveOut ?? []));
    const headToHeads = yield* storedHeadToHeads(project, results);
    const contents = { headToHeads, ...(yield* contentsFor(project, suite, selected)), replaces, results };
    yield* Effect.forEach(licenceWarnings(results), warn);
    const edits = new Map(results.map((result) => [result.id, result.edits]));
    const bag = yield* withResultBlobs(
      project,
      Effect.gen(function* () {
        yield* Effect.forEach([...results, ...headToHeads], checkResult);
        const leaderboard = yield* bundledLeaderboard(contents, { ...stated, edits, titer: yield* Release });
        const files = yield* withProgress({ step: "bundle", subject: suite }, assemble(contents, leaderboard));
        const signature = key && (yield* sign(yield* readSmall(files, CHECKSUMS), key));
        const isPrivate = results.some(holdsPrivateText);
        yield* writeBundle(files, target, { top: portableName(suite), isPrivate, signature });
        yield* keepAggregation(project, leaderboard.file);
        return files;
      }),
    );
    return {
      id: bag.get(CHECKSUMS)?.digest ?? "",
      path: target.shown,
      ...(key && { signature: signatureOf(target).shown }),
      suite: contents.suite,
      files: bag.size,
      bytes: [...bag.values()].reduce((sum, { bytes }) => sum + bytes, 0),
      results: contents.results.map(({ id, manifest, text }) => ({ name: manifest.name, manifest: id, text })),
      ...(headToHeads.length > 0 && { head_to_head: headToHeads.map(({ id }) => id) }),
      left_out: leftOutNames(results),
    };
  });
