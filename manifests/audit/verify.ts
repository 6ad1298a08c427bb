// Verifies one result, as far as the available files allow. There are four checks: the digests of the cited files, the
// scores against the per-instance values, a replay of the whole graph, and the replies against the ledger.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import type { InputError } from "../../base/errors.ts";
import { counted, listed } from "../../base/wording.ts";
import { allSound, Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import type { ReadError } from "../../cache/records.ts";
import { Release } from "../../pipeline/release.ts";
import type { Evaluated } from "../../stages/graph.ts";
import { citedBlobs, nodesOf, participantsOf, sourcesOf } from "../cited.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import type { ManifestFile } from "../manifest-file.ts";
import { PluginConsent } from "./cited-plugins.ts";
import { contradictionsIn, otherMismatches, scoreMismatches } from "./claims.ts";
import { countAltered, encodedNode, TOLERANCE } from "./encoded.ts";
import type { AuditError } from "./outputs.ts";
import { traceReplies } from "./pinned-replies.ts";
import { replay } from "./replay.ts";
import { rescore, summaryInputsOf } from "./values.ts";
import { type Findings, noFindings, type ResultVerification, statusFrom } from "./verification.ts";

/** Where the result came from. The replies of a result in a bundle are not expected to be in this store's ledger. */
type ResultSource = "store" | "bundle";

interface Check {
  readonly manifest: Manifest;
  readonly findings: Findings;
  /** A sentence that names the release that wrote the manifest. It is `undefined` if that is the running release. */
  readonly otherRelease: string | undefined;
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
const checkScores = ({ manifest, findings, otherRelease }: Check): Effect.Effect<boolean, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound(Object.values(summaryInputsOf(manifest))))) {
      findings.not_proved.push("That the scores follow from the per-instance values.");
      return false;
    }
    const { scores, digest } = yield* rescore(manifest);
    const mismatches = scoreMismatches(manifest.scores, scores, "the per-instance values");
    for (const { text, onlyInterval } of mismatches)
      findings[otherRelease && onlyInterval ? "differs" : "failed"].push(text);
    if (mismatches.length === 0 && !otherRelease && digest !== nodesOf(manifest, "scores")[0]?.output.digest)
      findings.failed.push('The output of the step "scores" is not the one that the values give.');
    else if (mismatches.length === 0)
      findings.proved.push(`The scores follow from the values of ${counted(manifest.sample.instances, "instance")}.`);
    return true;
  });

/** BERTScore is compared within a tolerance, because its last digits depend on the processor. */
const checkEncoded = (
  { manifest, findings, otherRelease }: Check,
  node: CitedNode,
  evaluated: Evaluated,
): Effect.Effect<void, AuditError, Blobs> =>
  Effect.map(countAltered(manifest, node, evaluated), (altered) => {
    const claim = "BERTScore values follow from the data and the recorded replies";
    if (Either.isLeft(altered)) findings.not_proved.push(`That the ${claim}. ${altered.left}`);
    else if (altered.right === 0) findings.proved.push(`The ${claim}: computed again, each is within ${TOLERANCE}.`);
    else {
      const mismatch = `Computed again, BERTScore comes out differently for ${counted(altered.right, "instance")}.`;
      if (otherRelease) findings.differs.push(`${mismatch} ${otherRelease}`);
      else findings.failed.push(mismatch);
    }
  });

/** Returns false if the run could not be replayed, so that nothing could be checked. */
const checkReplay = (check: Check): Effect.Effect<boolean, AuditError, Blobs | Release> =>
  Effect.gen(function* () {
    const { manifest, findings, otherRelease } = check;
    const encoded = encodedNode(manifest);
    const exceptEncoded = encoded ? " other than BERTScore" : "";
    const claim = `prompts${manifest.jury ? ", verdicts" : ""} and values${exceptEncoded} follow from the data and the recorded replies`;
    if (encoded && !(yield* allSound([encoded.output]))) {
      findings.not_proved.push(`That the ${claim}. That needs the BERTScore values, which "titer run" makes again.`);
      return false;
    }
    if (manifest.plugins && Option.isNone(yield* Effect.serviceOption(PluginConsent))) {
      const files = sourcesOf(manifest).flatMap(({ role, file }) => (role === "plug-in" ? [file] : []));
      findings.not_proved.push(
        `That the ${claim}. That runs the code in ${listed(files)}: if you trust it, pass --run-plugins.`,
      );
      return false;
    }
    const pinned = yield* allSound(participantsOf(manifest).map(({ node }) => node.output));
    const replayed = (yield* allSound(sourcesOf(manifest))) ? yield* replay(manifest) : undefined;
    if (
      replayed === undefined ||
      (!pinned && [manifest, replayed.derived].some(({ status }) => status === "incomplete"))
    ) {
      findings.not_proved.push(`That the ${claim}. That needs the text, which the store that made the result holds.`);
      return false;
    }
    const { derived, evaluated } = replayed;
    if (encoded) yield* checkEncoded(check, encoded, evaluated);
    const scores = scoreMismatches(manifest.scores, derived.scores, "the data and the replies").map(({ text }) => text);
    const parts = otherMismatches(manifest, derived);
    const rest = parts.length > 0 ? [`Derived again, these come out differently: ${listed(parts)}.`] : [];
    if (scores.length + rest.length === 0)
      findings.proved.push(`The ${claim}: derived again, each has the same bytes.`);
    else if (!pinned && scores.length === 0)
      findings.not_proved.push("This store's replies give the same scores, but are not the ones that it cites.");
    else if (!pinned)
      findings.failed.push(
        ...scores,
        "The replies that it cites are not here, so this store's own were used. It was altered, or is another run of the same requests.",
      );
    else if (!otherRelease) findings.failed.push(...scores, ...rest);
    else if (scores.length === 0) {
      findings.proved.push(`The scores${exceptEncoded} follow from the data and the recorded replies.`);
      findings.not_proved.push(`${rest.join("")} ${otherRelease}`);
    } else findings.differs.push(...scores, ...rest, otherRelease);
    return true;
  });

const checkLedger = (
  { manifest, findings }: Check,
  origin: ResultSource,
): Effect.Effect<void, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    const traces = yield* Effect.forEach(participantsOf(manifest), (participant) =>
      traceReplies(manifest, participant),
    );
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
    report(
      "contradicted",
      origin === "store" ? findings.failed : findings.not_proved,
      (replies) => `For ${replies}, this store's ledger has another reply to the same request.`,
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
): Effect.Effect<ResultVerification, InputError | ReadError, Blobs | Release> =>
  Effect.gen(function* () {
    const { version, code } = manifest.titer;
    const otherRelease =
      code === (yield* Release).code
        ? undefined
        : `Another release wrote it: Titer ${version}, code ${shortId(code)}. Verify it with that one to tell a change in Titer from a forgery.`;
    const findings = { ...noFindings(), failed: contradictionsIn(manifest) };
    const check = { manifest, findings, otherRelease };
    const checked = yield* Effect.all([
      checkDigests(check),
      checkScores(check),
      checkReplay(check),
      checkLedger(check, origin),
    ]).pipe(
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
