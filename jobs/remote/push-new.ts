// The push that a run makes. It sends only what is new, and needs no network when nothing is.
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { digestOf } from "../../cache/digest.ts";
import { indexError, ledgerReadError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { manifestPathsIn } from "../../cache/gc-roots.ts";
import { segmentsOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { writerOf } from "../../cache/segment.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Store } from "../../cache/store.ts";
import { Writer } from "../../cache/writer.ts";
import { FROM_REMOTE } from "./layout.ts";
import type { Remote } from "./open.ts";
import { resultsIn } from "./outgoing.ts";
import { type PushSources, pushBenchmark } from "./push.ts";
import { BENCHMARKS_AT_ONCE, type WantedBenchmark } from "./wanted.ts";
import { whyWithheld } from "./withheld.ts";

/**
 * The index records the store's state at each push, and the results that were pushed. The next push skips those
 * results, and does nothing if the state is the same. `scope` identifies the remote store and its settings.
 */
export const pushNew = (
  connect: Effect.Effect<Remote, InputError, Warnings>,
  wanted: readonly WantedBenchmark[],
  scope: string,
): Effect.Effect<void, Error, Store | Warnings> =>
  Effect.gen(function* () {
    const [folder, index, ledger, writer] = yield* Effect.all([StoreFolder, Index, Ledger, Writer]);
    const markFor = (subject: string): string => digestOf(`${scope} ${subject}`);
    const wasPushed = (subject: string): boolean =>
      index.one("SELECT 1 FROM pushes WHERE note = ?", markFor(subject)) !== undefined;
    const state = yield* attempt(
      () =>
        JSON.stringify([
          wanted.map(({ name, access }) => [name, access]),
          index.one("SELECT MAX(rowid) FROM replies"),
          manifestPathsIn(folder.manifests).length,
        ]),
      indexError,
    );
    if (yield* attempt(() => wasPushed(state), indexError)) return;

    // A failed flush is ignored: a reply that may not have reached this disk needs the push most.
    yield* Effect.ignore(ledger.flush);
    const remote = yield* connect;
    const [segments, results] = yield* attempt(() => [segmentsOf(folder), resultsIn(folder)] as const, ledgerReadError);
    // Another command that is still running pushes its own segments.
    const isOthers = (segment: string): boolean => writerOf(segment) !== writer.id && writer.isAlive(writerOf(segment));
    const isDue: PushSources["isDue"] = (source) =>
      "header" in source
        ? source.header?.store !== FROM_REMOTE && !isOthers(source.name)
        : !wasPushed(basename(source.path));
    yield* Effect.forEach(
      wanted,
      (each) =>
        Effect.tap(pushBenchmark(remote, each, { segments, results, isDue }), ({ withheld }) =>
          Effect.forEach(
            // The other reasons are not reported, since colleagues can't use replies from a loopback URL or with no
            // result.
            (["private", "purged"] as const).filter((reason) => withheld.has(reason)),
            (reason) => warn(whyWithheld(reason, each.name, remote.shown)),
          ),
        ),
      { concurrency: BENCHMARKS_AT_ONCE },
    );
    const pushed = results.filter(({ benchmark }) => wanted.some(({ name }) => name === benchmark));
    yield* attempt(
      () =>
        index.transaction(() => {
          for (const subject of [state, ...pushed.map(({ path }) => basename(path))])
            index.run("INSERT OR IGNORE INTO pushes VALUES (?)", markFor(subject));
        }),
      indexError,
    );
  });
