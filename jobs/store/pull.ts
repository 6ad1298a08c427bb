// `titer store pull`: fetches every reply that the remote store has for this project, and that this store lacks or has
// lost.
import * as Effect from "effect/Effect";
import { isPrivate } from "../../base/access.ts";
import { attempt } from "../../base/attempt.ts";
import { inputError } from "../../base/errors.ts";
import { warn } from "../../base/warnings.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import { ledgerReadError } from "../../cache/errors.ts";
import { type Folder, StoreFolder } from "../../cache/folder.ts";
import { type StoredSegment, segmentsOf } from "../../cache/inventory.ts";
import { checksumIn, decodeEntry } from "../../cache/segment.ts";
import { withStore } from "../../cache/store.ts";
import { LOOPBACK } from "../../models/remote-subfolder.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { contentsIn, labelOf, labelsIn, nameIn, REPLIES, type RemoteSegment } from "../remote/layout.ts";
import { openRemote } from "../remote/open.ts";
import { linesIn } from "../remote/outgoing.ts";
import { damagedObject, pullObjects } from "../remote/pull.ts";
import { receiptsFor } from "../remote/receipts.ts";
import { remoteOf } from "../remote/settings.ts";
import { exposureWarnings } from "../remote/withheld.ts";
import { declaredBenchmarks } from "./declared-benchmarks.ts";
import type { Transferred } from "./push.ts";

export interface Pulled extends Transferred {
  readonly damage: readonly string[];
  /** Benchmarks that the remote store has, and that were not asked for. */
  readonly others: readonly string[];
}

/**
 * Gives the objects to fetch. A receipt counts only while all its lines are undamaged here, so a pull also repairs the
 * ledger. It throws.
 */
const objectsToFetch = (
  folder: Folder,
  segments: readonly StoredSegment[],
  benchmark: string,
  objects: readonly RemoteSegment[],
): RemoteSegment[] => {
  const sound = new Set<string>();
  for (const { line } of linesIn(segments.filter(({ header }) => header?.benchmark === benchmark)))
    if (decodeEntry(line)) sound.add(checksumIn(line));
  const { linesOf } = receiptsFor(folder, benchmark);
  return objects.filter(
    ({ subfolder, hex }) => subfolder !== LOOPBACK && !linesOf(hex)?.every((line) => sound.has(line)),
  );
};

/**
 * With no names, it pulls the project's benchmarks and the catalog's public ones. No other patient text is fetched
 * unless it is asked for.
 */
export const pull = (project: Project, named: readonly string[]): Job<Pulled> =>
  Effect.gen(function* () {
    const remote = yield* openRemote(yield* remoteOf(project), project.env, "read");
    const listing = yield* remote.list(REPLIES);
    const labels = labelsIn(listing).sort();
    const isThere = (name: string): boolean => labels.includes(labelOf(name));
    const unknown = named.find((name) => !isThere(name));
    if (unknown !== undefined) {
      const fix = labels.length > 0 ? suggestion(unknown, labels.map(nameIn)) : "Push it first.";
      return yield* inputError({ file: remote.shown }, `the remote store has no benchmark ${quoted(unknown)}.`, fix);
    }
    const declared = yield* declaredBenchmarks(project, isThere);
    const byDefault = [...declared].filter(
      ([name, { access, inUse }]) => isThere(name) && (inUse || !isPrivate(access)),
    );
    const names = named.length > 0 ? [...new Set(named)] : byDefault.map(([name]) => name).sort();

    const pulling = Effect.gen(function* () {
      const folder = yield* StoreFolder;
      const segments = yield* attempt(() => segmentsOf(folder), ledgerReadError);
      return yield* Effect.forEach(names, (benchmark) =>
        Effect.gen(function* () {
          const remoteContents = contentsIn(listing, benchmark);
          yield* Effect.forEach(
            exposureWarnings(remote, { name: benchmark, access: declared.get(benchmark)?.access }, remoteContents),
            warn,
          );
          const objects = yield* attempt(
            () => objectsToFetch(folder, segments, benchmark, remoteContents.objects),
            ledgerReadError,
          );
          return yield* pullObjects(remote, { ...remoteContents, benchmark, objects, restore: named.length > 0 });
        }),
      );
    });
    const fetched = yield* withStore(project.store, pulling);
    return {
      remote: remote.shown,
      replies: fetched.reduce((sum, { replies }) => sum + replies, 0),
      bytes: fetched.reduce((sum, { bytes }) => sum + bytes, 0),
      damage: fetched.flatMap(({ damaged }) => damaged.map((name) => damagedObject(remote, name).message)),
      others: named.length > 0 ? [] : labels.filter((label) => !names.map(labelOf).includes(label)).map(nameIn),
    };
  }).pipe(Effect.scoped);
