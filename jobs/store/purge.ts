// Removes one benchmark's text from the store for good. Its manifests, per-instance values and scores stay.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { warn } from "../../base/notes.ts";
import { counted, listed } from "../../base/wording.ts";
import { allSound } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { indexError, storeError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { segmentsOf, totalOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { locationsOf } from "../../cache/ledger-index.ts";
import { notePurge } from "../../cache/purges.ts";
import { addedDigests, forgetAdded, manifestPathsIn, markPurged } from "../../cache/roots.ts";
import { Index } from "../../cache/sqlite-index.ts";
import { dropSegment, sweepBlobs } from "../../cache/sweep.ts";
import { Writer } from "../../cache/writer.ts";
import { forEachReply } from "../../manifests/audit/pinned.ts";
import { citedBy, respondentsOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { forgetTrails } from "../../pipeline/trail.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { folderOf } from "../remote/layout.ts";
import { openRemote } from "../remote/open.ts";
import { leftAtRemote, purgeRemote } from "../remote/purge.ts";
import { receiptsFor } from "../remote/receipts.ts";
import { remoteOf } from "../remote/settings.ts";
import { inExistingStore } from "./existing.ts";
import { type Holdings, holdingsOf, type Step } from "./holdings.ts";
import type { Total } from "./totals.ts";

export interface Purged {
  readonly benchmark: string;
  readonly blobs: Total;
  readonly replies: number;
  /** Why some of its text may still be there. */
  readonly left: readonly string[];
  /** The remote store, if it was purged too. */
  readonly remote?: string;
}

/** Gives the other benchmarks that share a request with it. One whose reply is about to go has paid for it too, and gets a copy. */
const handOver = ({ own, others, segments, owners }: Holdings): Step<string[]> =>
  Effect.gen(function* () {
    const [index, ledger] = yield* Effect.all([Index, Ledger]);
    const doomed = new Set(segments.map(({ name }) => name));
    const sharers = new Set<string>();
    const visitRequests = (
      manifest: Manifest,
      visit: (key: RequestKey, segments: string[]) => Step<void>,
    ): Step<unknown> =>
      Effect.forEach(respondentsOf(manifest), ({ node }) =>
        Effect.whenEffect(
          forEachReply(manifest, node, (key) =>
            Effect.flatMap(
              attempt(() => locationsOf(index, key), indexError),
              (places) =>
                visit(
                  key,
                  places.map(({ segment }) => segment),
                ),
            ),
          ),
          allSound([node.output]),
        ),
      );

    for (const { manifest } of own) {
      yield* visitRequests(manifest, (_, holders) =>
        Effect.sync(() => {
          for (const holder of holders) if (!doomed.has(holder)) sharers.add(owners.get(holder) ?? holder);
        }),
      );
    }
    for (const manifest of others) {
      const { name: benchmark, access } = manifest.benchmark;
      yield* visitRequests(manifest, (key, holders) =>
        Effect.gen(function* () {
          const first = holders.some((holder) => doomed.has(holder)) ? yield* ledger.find(key) : undefined;
          if (first) sharers.add(benchmark);
          if (first && doomed.has(holders[0] ?? "")) yield* ledger.record({ benchmark, access }, first);
        }),
      );
    }
    return [...sharers];
  });

const erase = (project: Project, benchmark: string, heirs: readonly string[]): Step<Purged> =>
  Effect.gen(function* () {
    const [folder, index, writer] = yield* Effect.all([StoreFolder, Index, Writer]);
    const { own, others, all, segments, nameless, owners, kept } = yield* holdingsOf(project, benchmark, true);
    const cited = own.flatMap(({ manifest }) => citedBy(manifest));
    const erased = yield* attempt(
      () =>
        writer.whenAlone(() => {
          // A run that ended a moment ago may cite what is about to go.
          if (manifestPathsIn(folder.manifests).length !== kept) return undefined;
          if (segmentsOf(folder).length !== owners.size) return undefined;
          // Cited wording is published text, which other benchmarks share.
          const wording = new Set(own.flatMap(({ manifest }) => manifest.wording ?? []).map(({ digest }) => digest));
          for (const { digest } of cited) if (!wording.has(digest)) forgetAdded(folder, digest);
          for (const { id } of own) markPurged(folder, id);
          forgetTrails(
            index,
            own.map(({ manifest }) => manifest.name),
          );
          notePurge(folder, index, { benchmark, segments: segments.map(({ name }) => name) });
          receiptsFor(folder, benchmark).forgetAll();
          const keep = [...others.flatMap(citedBy), ...all.flatMap(citedBy).filter(({ holdsText }) => !holdsText)].map(
            ({ digest }) => digest,
          );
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

    // Templates and lists of options such as "yes" and "no" are often shared, and tell nothing of a patient.
    const ofRows = new Set(
      cited
        .filter(({ kind }) =>
          ["data", "instances", "examples", "media", "prompts", "replies", "verdicts"].includes(kind),
        )
        .map(({ digest }) => digest),
    );
    const sharers = others
      .filter((other) => citedBy(other).some(({ digest }) => ofRows.has(digest)))
      .map((other) => other.benchmark.name);
    const keepers = [...new Set([...heirs, ...sharers])].sort();
    const left = [
      ...(keepers.length > 0
        ? [`Some of the same text stays for ${listed(keepers)}. Purge that too to be rid of it.`]
        : []),
      ...(nameless.length > 0
        ? [`These ledger segments have a damaged header, and may be its: ${listed(nameless)}.`]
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
    const isKnown = remote !== undefined && (yield* remote.list(folderOf(benchmark))).length > 0;
    const { replies, elsewhere } = yield* inExistingStore(project, holdingsOf(project, benchmark, isKnown));
    if (elsewhere > 0)
      yield* warn(
        `${benchmark} has ${counted(elsewhere, "result")} in this store that this project lacks. If another project shares the store, its ${benchmark} is purged too.`,
      );
    yield* confirm(
      `This deletes the stored data, prompts and verdicts of ${benchmark}, and ${counted(replies, "paid reply", "paid replies")}, for good.${remote ? ` It also deletes everyone's replies for it from ${remote.shown}.` : ""}`,
    );
    // The store is closed in between, so that the copies reach the disk before the originals go.
    const heirs = yield* inExistingStore(project, Effect.flatMap(holdingsOf(project, benchmark, true), handOver));
    const purged = yield* inExistingStore(project, erase(project, benchmark, heirs));
    if (project.file?.value.remote === undefined) return purged;
    if (remote) yield* purgeRemote(remote, benchmark, yield* Clock.currentTimeMillis);
    const left = [...purged.left, ...(yield* leftAtRemote(project, benchmark))];
    return { ...purged, left, ...(remote && { remote: remote.shown }) };
  }).pipe(Effect.scoped);
