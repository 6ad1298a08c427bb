// Sends the replies for one benchmark that a remote store lacks and may have.
import * as Effect from "effect/Effect";
import type { Access } from "../../base/access.ts";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { digestOf, hexOf } from "../../cache/digest.ts";
import { ledgerReadError, storeWriteError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import type { StoredSegment } from "../../cache/inventory.ts";
import { toStored } from "../../cache/ledger-entry.ts";
import { checksumIn, decodeEntry, encodeLine, SEGMENT_FORMAT } from "../../cache/segment.ts";
import type { Store } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { LOOPBACK } from "../../models/shelf.ts";
import { FROM_REMOTE, folderOf, holdingIn, isShelf, objectName } from "./layout.ts";
import type { Remote } from "./open.ts";
import { linesAt, linesIn, type Outgoing, pinsOf, type Result } from "./outgoing.ts";
import { Parcels } from "./parcels.ts";
import { receiptsFor } from "./receipts.ts";
import { exposure, isGuarded, type Reason } from "./withheld.ts";

export interface Shared {
  readonly name: string;
  /** As it is declared today. */
  readonly access: Access | null;
}

export interface Stock {
  readonly segments: readonly StoredSegment[];
  readonly results: readonly Result[];
  /** Left out, everything is read. */
  readonly isDue?: (source: StoredSegment | Result) => boolean;
}

interface Sent {
  readonly replies: number;
  readonly bytes: number;
  readonly withheld: ReadonlyMap<Reason, number>;
}

type Step<A> = Effect.Effect<A, AuditError | InputError, Store | Notes>;

export const pushBenchmark = (
  remote: Remote,
  shared: Shared,
  { segments, results, isDue = (): boolean => true }: Stock,
): Step<Sent> =>
  Effect.gen(function* () {
    const { name: benchmark } = shared;
    const folder = yield* StoreFolder;
    const own = results.filter((result) => result.benchmark === benchmark);
    // Another project on this store may have made it private.
    const guarded = [shared, ...own].map(({ access }) => access).find(isGuarded);
    const holding = holdingIn(yield* remote.list(folderOf(benchmark)), benchmark);
    yield* Effect.forEach(exposure(remote, shared, holding), warn);

    const receipts = receiptsFor(folder, benchmark);
    const there = yield* attempt(
      () => new Set(holding.objects.flatMap(({ hex }) => receipts.linesOf(hex) ?? [])),
      ledgerReadError,
    );
    const [parcels, withheld, sent] = [new Parcels(), new Map<string, Reason>(), { replies: 0, bytes: 0 }];

    const consider = ({ line, ...given }: Outgoing): void => {
      const checksum = checksumIn(line);
      const entry = there.has(checksum) ? undefined : decodeEntry(line);
      if (entry === undefined) return;
      const [shelf = "", access] = [toStored(entry).shelf ?? given.shelf, guarded ?? given.access];
      if (isGuarded(access) && !remote.allowPrivate) withheld.set(checksum, "private");
      else if (entry.at <= holding.purgedAt) withheld.set(checksum, "purged");
      else if (shelf === LOOPBACK) withheld.set(checksum, "loopback");
      else if (!isShelf(shelf)) withheld.set(checksum, "untraced");
      else {
        parcels.add(shelf, access, line);
        there.add(checksum);
        withheld.delete(checksum);
      }
    };

    const sendLargest: Step<boolean> = Effect.gen(function* () {
      const parcel = parcels.takeLargest();
      if (parcel === undefined) return false;
      const { shelf, access, lines, bytes } = parcel;
      const content = encodeLine({ format: SEGMENT_FORMAT, store: FROM_REMOTE, benchmark, access }) + lines.join("");
      const hex = hexOf(digestOf(content));
      yield* remote.put(objectName(benchmark, shelf, hex), content);
      yield* attempt(() => receipts.keep(hex, lines.map(checksumIn)), storeWriteError);
      sent.replies += lines.length;
      sent.bytes += bytes;
      return true;
    });

    const take = (lines: Generator<Outgoing>): Step<void> => {
      const fill = attempt(() => {
        while (!parcels.isFull) {
          const next = lines.next();
          if (next.done) break;
          consider(next.value);
        }
        return parcels.isFull;
      }, ledgerReadError);
      const all = Effect.gen(function* () {
        while (yield* fill) yield* sendLargest;
      });
      return Effect.ensuring(
        all,
        Effect.sync(() => lines.return(undefined)),
      );
    };

    yield* take(linesIn(segments.filter((segment) => segment.header?.benchmark === benchmark && isDue(segment))));
    for (const result of own.filter(isDue)) {
      const pins = yield* Effect.catchTag(pinsOf(result), "CheckFailed", ({ message }) => Effect.as(warn(message), []));
      yield* take(linesAt(folder, segments, pins));
    }
    yield* Effect.repeat(sendLargest, { while: (more) => more });

    const counts = new Map<Reason, number>();
    for (const reason of withheld.values()) counts.set(reason, (counts.get(reason) ?? 0) + 1);
    return { ...sent, withheld: counts };
  });
