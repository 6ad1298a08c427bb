// A run's push, which must cost little when there is little to send.
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { digestOf } from "../../cache/digest.ts";
import { indexError, ledgerReadError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { segmentsOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { manifestPathsIn } from "../../cache/roots.ts";
import { writerOf } from "../../cache/segment.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Store } from "../../cache/store.ts";
import { Writer } from "../../cache/writer.ts";
import { FROM_REMOTE } from "./layout.ts";
import type { Remote } from "./open.ts";
import { resultsIn } from "./outgoing.ts";
import { pushBenchmark, type Stock } from "./push.ts";
import { BENCHMARKS_AT_ONCE, type Wanted } from "./wanted.ts";
import { whyWithheld } from "./withheld.ts";

/** The index notes how things stood at each push, so that the next reads only what is new, or does nothing. */
export const pushNew = (
  reach: Effect.Effect<Remote, InputError, Notes>,
  wanted: readonly Wanted[],
  scope: string,
): Effect.Effect<void, Error, Store | Notes> =>
  Effect.gen(function* () {
    const [folder, index, ledger, writer] = yield* Effect.all([StoreFolder, Index, Ledger, Writer]);
    const noteOn = (subject: string): string => digestOf(`${scope} ${subject}`);
    const isNoted = (subject: string): boolean =>
      index.one("SELECT 1 FROM pushes WHERE note = ?", noteOn(subject)) !== undefined;
    const state = yield* attempt(
      () =>
        JSON.stringify([
          wanted.map(({ name, access }) => [name, access]),
          index.one("SELECT MAX(rowid) FROM replies"),
          manifestPathsIn(folder.manifests).length,
        ]),
      indexError,
    );
    if (yield* attempt(() => isNoted(state), indexError)) return;

    // A reply that could not be flushed here is all the more worth pushing.
    yield* Effect.ignore(ledger.flush);
    const remote = yield* reach;
    const [segments, results] = yield* attempt(() => [segmentsOf(folder), resultsIn(folder)] as const, ledgerReadError);
    // A live command pushes its own.
    const isOthers = (segment: string): boolean => writerOf(segment) !== writer.id && writer.isAlive(writerOf(segment));
    const isDue: Stock["isDue"] = (source) =>
      "header" in source
        ? source.header?.store !== FROM_REMOTE && !isOthers(source.name)
        : !isNoted(basename(source.path));
    yield* Effect.forEach(
      wanted,
      (each) =>
        Effect.tap(pushBenchmark(remote, each, { segments, results, isDue }), ({ withheld }) =>
          Effect.forEach(
            // Earlier replies from loopback, or with no result, are of no use to this run's colleagues.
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
            index.run("INSERT OR IGNORE INTO pushes VALUES (?)", noteOn(subject));
        }),
      indexError,
    );
  });
