// `titer store stats`: counts what the store holds.
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { userFile } from "../../base/user-file.ts";
import { inspectionError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { manifestPathsIn } from "../../cache/gc-roots.ts";
import type { Total } from "../../cache/inventory.ts";
import { blobsOf, segmentsOf, totalOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { entriesBySegment } from "../../cache/ledger-index.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { inExistingStore } from "./existing.ts";

export interface Stats {
  readonly store: string;
  /**
   * `benchmark` is null for segments whose header is damaged. `replies` counts entries of every kind, as the manual
   * says.
   */
  readonly ledger: readonly {
    readonly benchmark: string | null;
    readonly access: string | null;
    readonly replies: number;
    readonly bytes: number;
  }[];
  readonly blobs: Total;
  readonly manifests: number;
}

export const stats = (project: Project): Job<Stats> =>
  inExistingStore(
    project,
    Effect.gen(function* () {
      const [folder, index, ledger] = yield* Effect.all([StoreFolder, Index, Ledger]);
      yield* ledger.refresh;
      return yield* attempt(() => {
        const counts = entriesBySegment(index);
        const owners = new Map<string, Stats["ledger"][number]>();
        for (const { name, bytes, header } of segmentsOf(folder)) {
          const owner = { benchmark: header?.benchmark ?? null, access: header?.access ?? null };
          const sum = owners.get(JSON.stringify(owner));
          owners.set(JSON.stringify(owner), {
            ...owner,
            replies: (sum?.replies ?? 0) + (counts.get(name) ?? 0),
            bytes: (sum?.bytes ?? 0) + bytes,
          });
        }
        return {
          store: userFile(project.store, project.cwd).shown,
          ledger: [...owners].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, owner]) => owner),
          blobs: totalOf(blobsOf(folder)),
          manifests: manifestPathsIn(folder.manifests).length,
        };
      }, inspectionError);
    }),
  );
