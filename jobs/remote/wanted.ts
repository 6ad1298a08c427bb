// Works out which benchmarks and subfolders of a remote store a set of runs needs, and pulls only those.
import * as Effect from "effect/Effect";
import { type Warnings, warn } from "../../base/warnings.ts";
import { StoreFolder } from "../../cache/folder.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import { VALUES_SUBFOLDER } from "../../cache/ledger-entry.ts";
import type { Store } from "../../cache/store.ts";
import { LOOPBACK, remoteSubfolderOf } from "../../models/remote-subfolder.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import { benchmarkFolder, contentsIn } from "./layout.ts";
import type { Remote } from "./open.ts";
import { damagedObject, pullObjects } from "./pull.ts";
import type { SharedBenchmark } from "./push.ts";
import { receiptsFor } from "./receipts.ts";
import { exposureWarnings, isRestricted, whyWithheld } from "./withheld.ts";

export const BENCHMARKS_AT_ONCE = 4;

export interface WantedBenchmark extends SharedBenchmark {
  readonly subfolders: ReadonlySet<string>;
}

export const wantedBy = (runs: readonly PlannedRun[]): WantedBenchmark[] => {
  const byName = new Map<string, WantedBenchmark>();
  for (const { benchmark, participants } of runs) {
    const { name } = benchmark;
    const before = byName.get(name);
    const subfolders = participants.flatMap(({ model: { endpoint, wireName } }) => [
      remoteSubfolderOf(endpoint, wireName),
      remoteSubfolderOf(endpoint),
    ]);
    const access = isRestricted(before?.access) ? before.access : benchmark.access;
    byName.set(name, {
      name,
      access,
      subfolders: new Set([...(before?.subfolders ?? [VALUES_SUBFOLDER]), ...subfolders]),
    });
  }
  return [...byName.values()];
};

export const pullWanted = (
  remote: Remote,
  wanted: readonly WantedBenchmark[],
): Effect.Effect<void, LedgerError, Store | Warnings> =>
  Effect.gen(function* () {
    const folder = yield* StoreFolder;
    const listings = yield* Effect.forEach(wanted, ({ name }) => remote.list(benchmarkFolder(name)), {
      concurrency: BENCHMARKS_AT_ONCE,
    });
    for (const [at, each] of wanted.entries()) {
      const { name: benchmark, access, subfolders } = each;
      const remoteContents = contentsIn(listings[at] ?? [], benchmark);
      yield* Effect.forEach(exposureWarnings(remote, each, remoteContents), warn);
      if (isRestricted(access) && !remote.allowPrivate && !remote.readOnly)
        yield* warn(whyWithheld("private", benchmark, remote.shown));
      else if (subfolders.has(LOOPBACK)) yield* warn(whyWithheld("loopback", benchmark, remote.shown));
      const { has } = receiptsFor(folder, benchmark);
      const objects = remoteContents.objects.filter(
        ({ subfolder, hex }) => subfolder !== LOOPBACK && subfolders.has(subfolder) && !has(hex),
      );
      const [damaged] = (yield* pullObjects(remote, { ...remoteContents, benchmark, objects })).damaged;
      if (damaged !== undefined) return yield* damagedObject(remote, damaged);
    }
  });
