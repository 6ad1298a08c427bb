// Verifies one result, as far as the available files allow. There are four checks: the digests of the cited files, the
// scores against the per-instance values, a replay of the whole graph, and the replies against the ledger.
// The release that a manifest names is only its author's word, so no check depends on it.

import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import type { InputError } from "../../base/errors.ts";
import { allWithProgress } from "../../base/progress.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Actions } from "../../cache/actions.ts";
import { allSound, type Blob, Blobs } from "../../cache/blobs.ts";
import type { StoreError } from "../../cache/errors.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Release } from "../../pipeline/release.ts";
import { type Edition, editionOfFormat, LATEST_EDITION } from "../../stages/edition.ts";
import type { Evaluated } from "../../stages/graph.ts";
import { pluginsOf } from "../../stages/run-spec.ts";
import { citedBlobs, nodesOf, repliersOf, sourcesOf } from "../cited.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import type { ManifestFile } from "../manifest-file.ts";
import { PluginConsent } from "./cited-plugins.ts";
import { contradictionsIn, otherMismatches, scoreMismatches, stepMismatches } from "./claims.ts";
import { countAltered, encodedNode, summacNode, TOLERANCE } from "./encoded.ts";
import type { AuditError } from "./outputs.ts";
import { traceReplies } from "./pinned-replies.ts";
import { recordedSpec } from "./recorded-spec.ts";
import { replay } from "./replay.ts";
import { rescore, summaryInputsOf } from "./values.ts";
import { type Findings, noFindings, type ResultVerification, statusFrom } from "./verification.ts";

/** Where the result came from. The replies of a result in a bundle are not expected to be in this store's ledger. */
type ResultSource = "store" | "bundle";

interface Check {
  readonly manifest: Manifest;
  readonly findings: Findings;
  readonly edition: Edition;
  /** The action cache that the replay may use, if any. */
  readonly cache: Actions["Type"] | undefined;
}

const checkDigests = ({ manifest, findings }: Check): Effect.Effect<void, StoreError, Blobs> =>
  Effect.gen(function* () {
    const { inspect } = yield* Blobs;
    const cited = citedBlobs(manifest);
    const states = yield* Effect.forEach(cited, inspect);
    const namesOf = (state: string): string[] =>
      cited.filter((_, index) => states[index] === state).map(({ name }) => name);
    const [sound, damaged, absent] = [namesOf("sound"), namesOf("damaged"), namesOf("absent")];
    if (sound.length > 0)
      findings.proved.push(
        `${sound.length} of the ${cited.length} files and outputs that it cites match their digests.`,
      );
    if (damaged.length > 0)
      findings.failed.push(
        `Damaged in the store: ${listed(damaged)}. "titer store fsck" clears damage, and "titer run" makes outputs again.`,
      );
    if (absent.length > 0) findings.not_proved.push(`The digests of what is not here: ${listed(absent)}.`);
  });

/** Returns false if the store lacks the per-instance values, so that nothing could be checked. */
const checkScores = ({ manifest, findings }: Check): Effect.Effect<boolean, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound(Object.values(summaryInputsOf(manifest))))) {
      findings.not_proved.push("That the scores follow from the per-instance values.");
      return false;
    }
    const { scores, digest } = yield* rescore(manifest);
    const mismatches = scoreMismatches(manifest.scores, scores, "the per-instance values");
    if (mismatches.length > 0) findings.failed.push(...mismatches);
    else if (digest !== nodesOf(manifest, "scores")[0]?.output.digest)
      findings.failed.push('The output of the step "scores" is not the one that the values give.');
    else
      findings.proved.push(`The scores follow from the values of ${counted(manifest.sample.instances, "instance")}.`);
    return true;
  });

/** BERTScore is compared within a tolerance, because its last digits depend on the processor. */
const checkEncoded = (
  { manifest, findings }: Check,
  node: CitedNode,
  evaluated: Evaluated,
): Effect.Effect<void, AuditError, Blobs> =>
  Effect.map(countAltered(manifest, node, evaluated), (altered) => {
    const claim = "BERTScore values follow from the data and the recorded replies";
    if (Either.isLeft(altered)) findings.not_proved.push(`That the ${claim}. ${altered.left}`);
    else if (altered.right === 0) findings.proved.push(`The ${claim}: computed again, each is within ${TOLERANCE}.`);
    else
      findings.failed.push(
        `Computed again, BERTScore comes out differently for ${counted(altered.right, "instance")}.`,
      );
  });

/** If the benchmark's files are here, they decide. Otherwise citing an unused plug-in would be a way to avoid the replay. */
const needsPlugins = ({ manifest, edition }: Check, hasSources: boolean): Effect.Effect<boolean, ReadError, Blobs> =>
  Effect.gen(function* () {
    // No tool is run, with or without consent.
    const isRun = ({ kind }: { readonly kind: string }): boolean => kind !== "tool";
    if (!manifest.plugins?.some(isRun) || Option.isSome(yield* Effect.serviceOption(PluginConsent))) return false;
    if (!hasSources) return true;
    return yield* recordedSpec(manifest, edition).pipe(
      Effect.map((spec) => pluginsOf(spec).some(isRun)),
      Effect.catchTag("InputError", () => Effect.succeed(true)),
    );
  });

/** Says whether today's rules would give other scores than the earlier ones under which a result holds. */
const underLatestRules = (manifest: Manifest): Effect.Effect<string[], ReadError, Blobs | Release> =>
  replay(manifest, LATEST_EDITION).pipe(
    Effect.map(({ derived }) => {
      const changes = [
        ...scoreMismatches(manifest.scores, derived.scores, "today's rules"),
        ...derived.caveats
          .filter((caveat) => !manifest.caveats.includes(caveat))
          .map((caveat) => `Today's rules add a caveat: ${caveat}`),
      ];
      return changes.length > 0 ? changes : ["Today's rules give the same scores from the same replies."];
    }),
    Effect.catchTag("CheckFailed", ({ message }) => Effect.succeed([`Today's rules give no score. ${message}`])),
  );

/**
 * The replay used this store's replies, which are not the cited ones. A model may reply differently each time, so other
 * scores are no sign of forgery. Only the steps that had the same inputs must agree.
 */
const checkWithOtherReplies = ({ manifest, findings }: Check, derived: Manifest, claim: string): void => {
  const steps = stepMismatches(manifest, derived);
  if (steps.length > 0) findings.failed.push(`Derived again, these come out differently: ${listed(steps)}.`);
  findings.not_proved.push(
    `That the ${claim}. The replies that it cites are not here, and this store has other replies to the same requests, or none.`,
  );
  if (derived.status === "complete")
    findings.notes.push(...scoreMismatches(manifest.scores, derived.scores, "this store's own replies"));
};

const repliesCitedBy = (manifest: Manifest): Blob[] => repliersOf(manifest).map(({ node }) => node.output);

/** Returns false if the run could not be replayed, so that nothing could be checked. */
const checkReplay = (check: Check): Effect.Effect<boolean, AuditError, Blobs | Release> =>
  Effect.gen(function* () {
    const { manifest, findings, edition } = check;
    const [encoded, summac] = [encodedNode(manifest), summacNode(manifest)];
    const apart = [...(encoded ? ["BERTScore"] : []), ...(summac ? ["SummaC"] : [])].join(" and ");
    const claim = `prompts${manifest.jury ? ", verdicts" : ""} and values${apart && ` other than ${apart}`} follow from the data and the recorded replies`;
    const cannotReplay = (reason: string): false => {
      findings.not_proved.push(
        `That the ${claim}. ${reason}`,
        "That its model, settings, caveats and counts of replies and tokens are those of the run. That needs the same.",
      );
      return false;
    };
    const hasSources = yield* allSound(sourcesOf(manifest));
    if (encoded && !(yield* allSound([encoded.output])))
      return cannotReplay('That needs the BERTScore values, which "titer run" makes again.');
    if (summac && !(yield* allSound([summac.output])))
      return cannotReplay('That needs the SummaC values, which "titer run" makes again.');
    if (yield* needsPlugins(check, hasSources)) {
      const files = sourcesOf(manifest).flatMap(({ role, file }) => (role === "plug-in" ? [file] : []));
      return cannotReplay(`That runs the code in ${listed(files)}: if you trust it, pass --run-plugins.`);
    }
    if (!hasSources) return cannotReplay("That needs the text, which the store that made the result holds.");

    const isPinned = yield* allSound(repliesCitedBy(manifest));
    const { derived, evaluated } = yield* replay(manifest, edition, check.cache);
    if (!isPinned && !isDeepStrictEqual(repliesCitedBy(manifest), repliesCitedBy(derived))) {
      checkWithOtherReplies(check, derived, claim);
      return false;
    }
    if (encoded) yield* checkEncoded(check, encoded, evaluated);
    if (summac) findings.not_proved.push("That the SummaC values follow from the replies. That would need Python.");
    const parts = otherMismatches(manifest, derived);
    const mismatches = [
      ...scoreMismatches(manifest.scores, derived.scores, "the data and the replies"),
      ...(parts.length > 0 ? [`Derived again, these come out differently: ${listed(parts)}.`] : []),
    ];
    findings.failed.push(...mismatches);
    if (mismatches.length === 0) {
      findings.proved.push(`The ${claim}: derived again, each has the same bytes.`);
      if (edition !== LATEST_EDITION) findings.notes.push(...(yield* underLatestRules(manifest)));
    }
    return true;
  });

const checkLedger = (
  { manifest, findings, edition }: Check,
  origin: ResultSource,
): Effect.Effect<void, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    const traces = yield* Effect.forEach(repliersOf(manifest), (participant) => traceReplies(manifest, participant));
    const report = (
      kind: "received" | "disputed" | "contradicted" | "absent",
      list: string[],
      sentence: (replies: string) => string,
    ): void => {
      const count = traces.reduce((sum, trace) => sum + (trace?.[kind] ?? 0), 0);
      if (count > 0) list.push(sentence(counted(count, "reply", "replies")));
    };
    report(
      "received",
      findings.proved,
      (replies) => `This store's ledger agrees on ${replies}, as they were received.`,
    );
    // The ledger holds raw responses, which this release may read differently from the one that made an earlier result.
    const cause = edition === LATEST_EDITION ? "" : " This release may read the same response differently.";
    const inOwnStore = edition === LATEST_EDITION ? findings.failed : findings.differs;
    report(
      "contradicted",
      origin === "store" ? inOwnStore : findings.not_proved,
      (replies) => `For ${replies}, this store's ledger has another reply to the same request.${cause}`,
    );
    report(
      "disputed",
      findings.not_proved,
      (replies) => `For ${replies} that came by import, this store itself received another reply to the same request.`,
    );
    if (origin === "store") report("absent", findings.not_proved, (replies) => `This store's ledger lacks ${replies}.`);
  });

export const verifyResult = (
  { id, manifest }: ManifestFile,
  origin: ResultSource,
  cache?: Actions["Type"],
): Effect.Effect<ResultVerification, InputError | ReadError, Blobs | Release> =>
  Effect.gen(function* () {
    const findings = { ...noFindings(), failed: contradictionsIn(manifest) };
    const check = { manifest, findings, edition: editionOfFormat(manifest.format), cache };
    if (check.edition !== LATEST_EDITION)
      findings.notes.push(
        `It was made under the earlier rules of format ${manifest.format}, and is checked under those. "titer run" scores its replies under today's.`,
      );
    const checked = yield* allWithProgress<unknown, AuditError | InputError, Blobs | Release>(
      { step: "verify", subject: manifest.name },
      [checkDigests(check), checkScores(check), checkReplay(check), checkLedger(check, origin)],
    ).pipe(
      Effect.map((done) => done.includes(true)),
      Effect.catchTag("CheckFailed", ({ message }) =>
        Effect.sync(() => {
          findings.failed.push(message);
          return true;
        }),
      ),
    );
    const status = statusFrom(findings);
    return {
      name: manifest.name,
      manifest: id,
      status: checked || status === "failed" ? status : "unchecked",
      ...findings,
    };
  });
