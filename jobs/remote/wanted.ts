// What a set of runs needs from a remote store, and the pull that fetches just that.
import * as Effect from "effect/Effect";
import { type Notes, warn } from "../../base/notes.ts";
import { StoreFolder } from "../../cache/folder.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import type { Store } from "../../cache/store.ts";
import { LOOPBACK, shelfOf, VALUES } from "../../models/shelf.ts";
import type { PlannedRun } from "../../project/plan.ts";
import { folderOf, holdingIn } from "./layout.ts";
import type { Remote } from "./open.ts";
import { damagedObject, pullObjects } from "./pull.ts";
import type { Shared } from "./push.ts";
import { receiptsFor } from "./receipts.ts";
import { exposure, isGuarded, whyWithheld } from "./withheld.ts";

export const BENCHMARKS_AT_ONCE = 4;

export interface Wanted extends Shared {
  readonly shelves: ReadonlySet<string>;
}

export const wantedBy = (runs: readonly PlannedRun[]): Wanted[] => {
  const byName = new Map<string, Wanted>();
  for (const { benchmark, participants } of runs) {
    const { name } = benchmark;
    const before = byName.get(name);
    const shelves = participants.flatMap(({ model: { endpoint, wireName } }) => [
      shelfOf(endpoint, wireName),
      shelfOf(endpoint),
    ]);
    const access = isGuarded(before?.access) ? before.access : benchmark.access;
    byName.set(name, { name, access, shelves: new Set([...(before?.shelves ?? [VALUES]), ...shelves]) });
  }
  return [...byName.values()];
};

export const pullWanted = (
  remote: Remote,
  wanted: readonly Wanted[],
): Effect.Effect<void, LedgerError, Store | Notes> =>
  Effect.gen(function* () {
    const folder = yield* StoreFolder;
    const listings = yield* Effect.forEach(wanted, ({ name }) => remote.list(folderOf(name)), {
      concurrency: BENCHMARKS_AT_ONCE,
    });
    for (const [at, each] of wanted.entries()) {
      const { name: benchmark, access, shelves } = each;
      const holding = holdingIn(listings[at] ?? [], benchmark);
      yield* Effect.forEach(exposure(remote, each, holding), warn);
      if (isGuarded(access) && !remote.allowPrivate && !remote.readOnly)
        yield* warn(whyWithheld("private", benchmark, remote.shown));
      else if (shelves.has(LOOPBACK)) yield* warn(whyWithheld("loopback", benchmark, remote.shown));
      const { has } = receiptsFor(folder, benchmark);
      const objects = holding.objects.filter(({ shelf, hex }) => shelf !== LOOPBACK && shelves.has(shelf) && !has(hex));
      const [damaged] = (yield* pullObjects(remote, { ...holding, benchmark, objects })).damaged;
      if (damaged !== undefined) return yield* damagedObject(remote, damaged);
    }
  });
