// `titer store gc`: removes the blobs that no manifest, lock file or `store add` refers to.
import { rmSync } from "node:fs";
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { attempt } from "../../base/attempt.ts";
import { inspectionError, storeError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { addedDigests, manifestPathsIn } from "../../cache/gc-roots.ts";
import type { Total } from "../../cache/inventory.ts";
import { totalOf } from "../../cache/inventory.ts";
import { Index } from "../../cache/sqlite-index.ts";
import { digestsIn, sweepBlobs } from "../../cache/sweep.ts";
import { Writer } from "../../cache/writer.ts";
import { readSourcePins } from "../../manifests/lock.ts";
import { manifestsUnder } from "../../manifests/lookup.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";
import { inExistingStore } from "./existing.ts";

export interface GcReport {
  /** Whether nothing was removed because another command was using the store. */
  readonly busy: boolean;
  readonly removed: Total;
}

export const gc = (project: Project, forgetDeleted: boolean): Job<GcReport> =>
  inExistingStore(
    project,
    Effect.gen(function* () {
      const [folder, index, writer] = yield* Effect.all([StoreFolder, Index, Writer]);
      const before = yield* attempt(() => manifestPathsIn(folder.manifests), inspectionError);
      const own = yield* manifestsUnder(project.results);
      const pinned = Object.values(yield* readSourcePins(project.lock)).map(({ digest }) => digest);
      const names = new Set(own.map((path) => basename(path)));
      const removed = yield* attempt(
        () =>
          writer.whenAlone(() => {
            for (const path of forgetDeleted ? before : []) if (!names.has(basename(path))) rmSync(path);
            const cited = [...own, ...manifestPathsIn(folder.manifests)].flatMap(digestsIn);
            return sweepBlobs(folder, index, new Set([...cited, ...pinned, ...addedDigests(folder)]));
          }),
        storeError("clear the store"),
      );
      return { busy: Option.isNone(removed), removed: totalOf(Option.getOrElse(removed, () => [])) };
    }),
  );
