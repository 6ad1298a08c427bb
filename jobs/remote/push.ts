// Sends one benchmark's replies that a remote store lacks and is allowed to hold.
import * as Effect from "effect/Effect";
import type { Access } from "../../base/access.ts";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { digestOf, hexOf } from "../../cache/digest.ts";
import { ledgerReadError, storeWriteError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import type { StoredSegment } from "../../cache/inventory.ts";
import { toStored } from "../../cache/ledger-entry.ts";
import { checksumIn, decodeEntry, encodeLine, SEGMENT_FORMAT } from "../../cache/segment.ts";
import type { Store } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { LOOPBACK } from "../../models/remote-subfolder.ts";
import { benchmarkFolder, contentsIn, FROM_REMOTE, isSubfolder, objectName } from "./layout.ts";
import type { Remote } from "./open.ts";
import { linesAt, linesIn, type OutgoingLine, repliesUsedBy, type StoredResult } from "./outgoing.ts";
import { receiptsFor } from "./receipts.ts";
import { UploadBuffer } from "./upload-buffer.ts";
import { exposureWarnings, isRestricted, type WithheldReason } from "./withheld.ts";

export interface SharedBenchmark {
  readonly name: string;
  /** The access that the benchmark is declared to have today. */
  readonly access: Access | null;
}

/** Where a push looks for replies. */
export interface PushSources {
  readonly segments: readonly StoredSegment[];
  readonly results: readonly StoredResult[];
  /** Whether a segment or result needs to be read. By default all are. */
  readonly isDue?: (source: StoredSegment | StoredResult) => boolean;
}

interface Sent {
  readonly replies: number;
  readonly bytes: number;
  readonly withheld: ReadonlyMap<WithheldReason, number>;
}

type Step<A> = Effect.Effect<A, AuditError | InputError, Store | Warnings>;

export const pushBenchmark = (
  remote: Remote,
  shared: SharedBenchmark,
  { segments, results, isDue = (): boolean => true }: PushSources,
): Step<Sent> =>
  Effect.gen(function* () {
    const { name: benchmark } = shared;
    const folder = yield* StoreFolder;
    const own = results.filter((result) => result.benchmark === benchmark);
    // The results' access counts too, since another project that uses this store may have made the benchmark private.
    const restricted = [shared, ...own].map(({ access }) => access).find(isRestricted);
    const remoteContents = contentsIn(yield* remote.list(benchmarkFolder(benchmark)), benchmark);
    yield* Effect.forEach(exposureWarnings(remote, shared, remoteContents), warn);

    const receipts = receiptsFor(folder, benchmark);
    const alreadySent = yield* attempt(
      () => new Set(remoteContents.objects.flatMap(({ hex }) => receipts.linesOf(hex) ?? [])),
      ledgerReadError,
    );
    const [uploads, withheld, sent] = [new UploadBuffer(), new Map<string, WithheldReason>(), { replies: 0, bytes: 0 }];

    const consider = ({ line, ...given }: OutgoingLine): void => {
      const checksum = checksumIn(line);
      const entry = alreadySent.has(checksum) ? undefined : decodeEntry(line);
      if (entry === undefined) return;
      const [subfolder = "", access] = [toStored(entry).shelf ?? given.subfolder, restricted ?? given.access];
      if (isRestricted(access) && !remote.allowPrivate) withheld.set(checksum, "private");
      else if (entry.at <= remoteContents.purgedAt) withheld.set(checksum, "purged");
      else if (subfolder === LOOPBACK) withheld.set(checksum, "loopback");
      else if (!isSubfolder(subfolder)) withheld.set(checksum, "untraced");
      else {
        uploads.add(subfolder, access, line);
        alreadySent.add(checksum);
        withheld.delete(checksum);
      }
    };

    const sendLargest: Step<boolean> = Effect.gen(function* () {
      const upload = uploads.takeLargest();
      if (upload === undefined) return false;
      const { subfolder, access, lines, bytes } = upload;
      const content = encodeLine({ format: SEGMENT_FORMAT, store: FROM_REMOTE, benchmark, access }) + lines.join("");
      const hex = hexOf(digestOf(content));
      yield* remote.put(objectName(benchmark, subfolder, hex), content);
      yield* attempt(() => receipts.keep(hex, lines.map(checksumIn)), storeWriteError);
      sent.replies += lines.length;
      sent.bytes += bytes;
      return true;
    });

    const sendLines = (lines: Generator<OutgoingLine>): Step<void> => {
      const fill = attempt(() => {
        while (!uploads.isFull) {
          const next = lines.next();
          if (next.done) break;
          consider(next.value);
        }
        return uploads.isFull;
      }, ledgerReadError);
      const all = Effect.gen(function* () {
        while (yield* fill) yield* sendLargest;
      });
      return Effect.ensuring(
        all,
        Effect.sync(() => lines.return(undefined)),
      );
    };

    yield* sendLines(linesIn(segments.filter((segment) => segment.header?.benchmark === benchmark && isDue(segment))));
    for (const result of own.filter(isDue)) {
      const used = yield* Effect.catchTag(repliesUsedBy(result), "CheckFailed", ({ message }) =>
        Effect.as(warn(message), []),
      );
      yield* sendLines(linesAt(folder, segments, used));
    }
    yield* Effect.repeat(sendLargest, { while: (more) => more });

    const counts = new Map<WithheldReason, number>();
    for (const reason of withheld.values()) counts.set(reason, (counts.get(reason) ?? 0) + 1);
    return { ...sent, withheld: counts };
  });
