// `titer store purge`: deletes one benchmark's text from the store permanently. Its manifests, per-instance values and
// scores stay.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { warn } from "../../base/warnings.ts";
import { counted, listed } from "../../base/wording.ts";
import { allSound } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { indexError, storeError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { addedDigests, forgetAdded, manifestPathsIn, markPurged } from "../../cache/gc-roots.ts";
import type { Total } from "../../cache/inventory.ts";
import { segmentsOf, totalOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { locationsOf } from "../../cache/ledger-index.ts";
import { recordPurge } from "../../cache/purges.ts";
import { Index } from "../../cache/sqlite-index.ts";
import { dropSegment, sweepBlobs } from "../../cache/sweep.ts";
import { Writer } from "../../cache/writer.ts";
import { forEachReply } from "../../manifests/audit/pinned-replies.ts";
import { citedBlobs, repliersOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { forgetTrails } from "../../pipeline/trail.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { benchmarkFolder } from "../remote/layout.ts";
import { openRemote } from "../remote/open.ts";
import { purgeRemote, remainingAtRemote } from "../remote/purge.ts";
import { receiptsFor } from "../remote/receipts.ts";
import { remoteOf } from "../remote/settings.ts";
import { inExistingStore } from "./existing.ts";
import { type PurgeStep, type Survey, surveyStore } from "./survey.ts";

export interface Purged {
  readonly benchmark: string;
  readonly blobs: Total;
  readonly replies: number;
  /** Messages that say why some of the benchmark's text may still exist. */
  readonly left: readonly string[];
  /** The remote store, if it was purged too. */
  readonly remote?: string;
}

/**
 * Gives the other benchmarks that sent some of the same requests. If one of them uses a reply that is about to be
 * deleted, the reply is first copied to a segment of its own, so that it need not be paid for again.
 */
const copySharedReplies = ({ own, others, segments, owners }: Survey): PurgeStep<string[]> =>
  Effect.gen(function* () {
    const [index, ledger] = yield* Effect.all([Index, Ledger]);
    const toDelete = new Set(segments.map(({ name }) => name));
    const sharers = new Set<string>();
    const visitRequests = (
      manifest: Manifest,
      visit: (key: RequestKey, segments: string[]) => PurgeStep<void>,
    ): PurgeStep<unknown> =>
      Effect.forEach(repliersOf(manifest), (participant) =>
        Effect.whenEffect(
          forEachReply(manifest, participant, (key) =>
            Effect.flatMap(
              attempt(() => locationsOf(index, key), indexError),
              (places) =>
                visit(
                  key,
                  places.map(({ segment }) => segment),
                ),
            ),
          ),
          allSound([participant.node.output]),
        ),
      );

    for (const { manifest } of own) {
      yield* visitRequests(manifest, (_, holders) =>
        Effect.sync(() => {
          for (const holder of holders) if (!toDelete.has(holder)) sharers.add(owners.get(holder) ?? holder);
        }),
      );
    }
    for (const manifest of others) {
      const { name: benchmark, access } = manifest.benchmark;
      yield* visitRequests(manifest, (key, holders) =>
        Effect.gen(function* () {
          const first = holders.some((holder) => toDelete.has(holder)) ? yield* ledger.find(key) : undefined;
          if (first) sharers.add(benchmark);
          if (first && toDelete.has(holders[0] ?? "")) yield* ledger.record({ benchmark, access }, first);
        }),
      );
    }
    return [...sharers];
  });

const erase = (project: Project, benchmark: string, requestSharers: readonly string[]): PurgeStep<Purged> =>
  Effect.gen(function* () {
    const [folder, index, writer] = yield* Effect.all([StoreFolder, Index, Writer]);
    const { own, others, all, segments, headerless, owners, manifestCount } = yield* surveyStore(
      project,
      benchmark,
      true,
    );
    const cited = own.flatMap(({ manifest }) => citedBlobs(manifest));
    const erased = yield* attempt(
      () =>
        writer.whenAlone(() => {
          // Give up if the store changed since the survey: a run that has just ended may cite what is about to be
          // deleted.
          if (manifestPathsIn(folder.manifests).length !== manifestCount) return undefined;
          if (segmentsOf(folder).length !== owners.size) return undefined;
          // Cited prompt wording is published text that other benchmarks share, so an added copy of it stays.
          const wording = new Set(own.flatMap(({ manifest }) => manifest.wording ?? []).map(({ digest }) => digest));
          for (const { digest } of cited) if (!wording.has(digest)) forgetAdded(folder, digest);
          for (const { id } of own) markPurged(folder, id);
          forgetTrails(
            index,
            own.map(({ manifest }) => manifest.name),
          );
          recordPurge(folder, index, { benchmark, segments: segments.map(({ name }) => name) });
          receiptsFor(folder, benchmark).forgetAll();
          const keep = [
            ...others.flatMap(citedBlobs),
            ...all.flatMap(citedBlobs).filter(({ holdsText }) => !holdsText),
          ].map(({ digest }) => digest);
          return {
            blobs: totalOf(sweepBlobs(folder, index, new Set([...keep, ...addedDigests(folder)]))),
            replies: segments.reduce((sum, segment) => sum + dropSegment(folder, index, segment), 0),
          };
        }),
      storeError("purge the store"),
    );
    if (Option.isNone(erased) || erased.value === undefined)
      return yield* inputError(
        {},
        "another command is using the store, so nothing was purged.",
        "Let it end, and try again.",
      );
    yield* attempt(() => index.scrub(), indexError);

    // Only blobs that come from the rows count as shared text. Templates, and options such as "yes" and "no", are often
    // shared and say nothing about a patient.
    const fromRows = new Set(
      cited
        .filter(({ kind }) =>
          ["data", "instances", "examples", "media", "prompts", "replies", "verdicts"].includes(kind),
        )
        .map(({ digest }) => digest),
    );
    const sharers = others
      .filter((other) => citedBlobs(other).some(({ digest }) => fromRows.has(digest)))
      .map((other) => other.benchmark.name);
    const keepers = [...new Set([...requestSharers, ...sharers])].sort();
    const left = [
      ...(keepers.length > 0
        ? [`Some of the same text stays for ${listed(keepers)}. Purge that too to be rid of it.`]
        : []),
      ...(headerless.length > 0
        ? [`These ledger segments have a damaged header, and may be its: ${listed(headerless)}.`]
        : []),
    ];
    return { benchmark, ...erased.value, left };
  });

/** `confirm` is told what would be lost, and fails unless the user agrees. */
export const purge = (
  project: Project,
  benchmark: string,
  confirm: (loss: string) => Effect.Effect<void, InputError>,
  remoteToo = false,
): Job<Purged> =>
  Effect.gen(function* () {
    const remote = remoteToo ? yield* openRemote(yield* remoteOf(project), project.env, "write") : undefined;
    const isKnown = remote !== undefined && (yield* remote.list(benchmarkFolder(benchmark))).length > 0;
    const { replies, elsewhere } = yield* inExistingStore(project, surveyStore(project, benchmark, isKnown));
    if (elsewhere > 0)
      yield* warn(
        `${benchmark} has ${counted(elsewhere, "result")} in this store that this project lacks. If another project shares the store, its ${benchmark} is purged too.`,
      );
    yield* confirm(
      `This deletes the stored data, prompts and verdicts of ${benchmark}, and ${counted(replies, "paid reply", "paid replies")}, for good.${remote ? ` It also deletes everyone's replies for it from ${remote.shown}.` : ""}`,
    );
    // The store is closed in between, so that the copies reach the disk before the originals go.
    const requestSharers = yield* inExistingStore(
      project,
      Effect.flatMap(surveyStore(project, benchmark, true), copySharedReplies),
    );
    const purged = yield* inExistingStore(project, erase(project, benchmark, requestSharers));
    if (project.file?.value.remote === undefined) return purged;
    if (remote) yield* purgeRemote(remote, benchmark, yield* Clock.currentTimeMillis);
    const left = [...purged.left, ...(yield* remainingAtRemote(project, benchmark))];
    return { ...purged, left, ...(remote && { remote: remote.shown }) };
  }).pipe(Effect.scoped);
