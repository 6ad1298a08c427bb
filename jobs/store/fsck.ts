// `titer store fsck`: checks every blob, ledger entry, index row and stored manifest for damage, and removes damaged
// blobs and rows.
import { rmSync } from "node:fs";
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { counted } from "../../base/wording.ts";
import { removeDamagedRows } from "../../cache/blob-rows.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { indexError, inspectionError } from "../../cache/errors.ts";
import { type Folder, StoreFolder } from "../../cache/folder.ts";
import { manifestName, manifestPathsIn } from "../../cache/gc-roots.ts";
import { blobsOf, segmentsOf } from "../../cache/inventory.ts";
import { entriesBySegment } from "../../cache/ledger-index.ts";
import { ledgerRefresh } from "../../cache/ledger-refresh.ts";
import { scan, writerOf } from "../../cache/segment.ts";
import { Index } from "../../cache/sqlite-index.ts";
import { Writer } from "../../cache/writer.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { inExistingStore } from "./existing.ts";

export interface FsckReport {
  readonly ok: boolean;
  readonly blobs: number;
  readonly replies: number;
  readonly damage: readonly string[];
}

const ledgerDamage = (
  folder: Folder,
  indexed: ReadonlyMap<string, number>,
  isAlive: (writer: string) => boolean,
): { replies: number; damage: string[] } => {
  const found = new Map(
    segmentsOf(folder).map((segment) => [
      segment.name,
      { ...segment, ...scan(segment.path, 0, () => isAlive(writerOf(segment.name))) },
    ]),
  );
  const lost = [...indexed].flatMap(([segment, count]) => {
    const gone = count - (found.get(segment)?.entries.length ?? 0);
    return gone > 0 ? [`Ledger segment ${segment} has lost ${counted(gone, "reply", "replies")}.`] : [];
  });
  const damagedLines = [...found.values()].flatMap(({ name, header, damaged, end }) => {
    // A segment with no whole line is not damaged: its writer was killed just as it began.
    const lines = damaged + (header === undefined && end > 0 ? 1 : 0);
    return lines > 0 ? [`Ledger segment ${name} has ${counted(lines, "damaged line")}.`] : [];
  });
  const advice =
    lost.length + damagedLines.length > 0
      ? ["Restore those segments from a backup, or their calls are paid for again when needed."]
      : [];
  return {
    replies: [...found.values()].reduce((sum, { entries }) => sum + entries.length, 0),
    damage: [...damagedLines, ...lost, ...advice],
  };
};

export const fsck = (project: Project): Job<FsckReport> =>
  inExistingStore(
    project,
    Effect.gen(function* () {
      const [folder, index, writer] = yield* Effect.all([StoreFolder, Index, Writer]);
      // The index is counted first: other commands may be adding entries, and a repair forgets the lost ones.
      const indexed = yield* attempt(() => entriesBySegment(index), indexError);
      const misindexed = yield* (yield* ledgerRefresh).repair;
      const damagedRows = yield* attempt(() => removeDamagedRows(index), indexError);
      return yield* attempt(() => {
        const blobs = blobsOf(folder);
        const damaged = blobs.filter(({ path, digest }) => digestOfFile(path) !== digest);
        const isWritable = folder.overlay === undefined;
        if (isWritable) for (const { path } of damaged) rmSync(path, { force: true });
        const ledger = ledgerDamage(folder, indexed, writer.isAlive);
        const damage = [
          ...damaged.map(
            ({ digest }) =>
              `Blob ${shortId(digest)} ${isWritable ? "was damaged, and is removed" : "is damaged"}. "titer run" makes it again if the files are as they were.`,
          ),
          ...manifestPathsIn(folder.manifests).flatMap((path) =>
            manifestName(digestOfFile(path)) === basename(path)
              ? []
              : [`The store's copy of manifest ${basename(path)} is damaged. Copy it again from results/.`],
          ),
          ...(damagedRows > 0
            ? [
                `The index had ${counted(damagedRows, "damaged cache entry", "damaged cache entries")}. "titer run" makes what is missing again, with no call.`,
              ]
            : []),
          ...misindexed.map((name) => `The index of ledger segment ${name} was damaged, and is rebuilt.`),
          ...ledger.damage,
        ];
        return { ok: damage.length === 0, blobs: blobs.length, replies: ledger.replies, damage };
      }, inspectionError);
    }),
  );
