// Keeps each remote source at the bytes that were pinned for it. The store is tried first, and then the mirror or the
// network. A source is pinned when it is first fetched, and other bytes are accepted only when the user asks.
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { inputError } from "../../base/errors.ts";
import { warn } from "../../base/warnings.ts";
import { formatBytes } from "../../base/wording.ts";
import { findBlob } from "../../cache/by-digest.ts";
import { withShortDigests } from "../../cache/digest.ts";
import { alternativesOf, openRemotes, sourceChanged } from "./remote.ts";
import { atCommit, commitIn } from "./repository.ts";
import type { Obtained, Remote, Source } from "./source.ts";
import { nameOf } from "./source.ts";
import type { Obtaining, Pin, SourceSettings } from "./sources-layer.ts";

export const openPinnedRemotes = (
  settings: SourceSettings,
): Effect.Effect<(remote: Remote, source: Source) => Obtaining<Obtained>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { lock } = settings;
    const { locked, updateSources, shard } = settings.flags;
    const fetch = yield* openRemotes(settings);
    /** The sources that this command has pinned. `--update-sources` fetches each of them only once. */
    const updated = new Set<string>();

    /**
     * A source with fallbacks has several names. This gives the first pin under any of them, and the names whose pins
     * must be updated together.
     */
    const pinOf = (remote: Remote): Obtaining<{ readonly pin: Pin | undefined; readonly names: string[] }> =>
      Effect.map(lock.read, (pins) => {
        const names = alternativesOf(remote).map(nameOf);
        const pin = names.map((name) => pins[name]).find(Boolean);
        return { pin, names: names.filter((name, index) => index === 0 || (pin && pins[name]?.digest === pin.digest)) };
      });

    /**
     * A URL with a new query is a new source. The query may choose another file, or it may only be a renewed signature
     * for a file that has changed, so the user is warned.
     */
    const warnOfOtherQuery = (name: string, digest: string): Obtaining<void> =>
      Effect.flatMap(lock.read, (pins) => {
        const samePath = Object.entries(pins).filter(([other]) => other.split("?")[0] === name.split("?")[0]);
        return samePath.length > 0 && samePath.every(([, pin]) => pin.digest !== digest)
          ? warn(
              `${name} has other bytes than are pinned for that URL with another query. If it is the same file, it has changed.`,
            )
          : Effect.void;
      });

    return (remote: Remote, source: Source): Obtaining<Obtained> =>
      Effect.gen(function* () {
        const name = nameOf(remote);
        if (locked && updateSources)
          return yield* inputError(
            { file: "--update-sources" },
            "--locked forbids new pins.",
            "Leave out one of them.",
          );
        const { pin, names } = yield* pinOf(remote);
        if (locked && pin === undefined && source.digest === undefined) {
          const fix = "Run once without --locked, and commit it.";
          return yield* inputError({ file: lock.shown }, `${name} is not pinned.`, fix);
        }
        const isUpdating = updateSources && !updated.has(name);
        const digest = source.digest ?? (isUpdating ? undefined : pin?.digest);
        const expected = { digest, commit: digest === pin?.digest ? pin?.commit : undefined };
        const stored = digest === undefined ? undefined : yield* findBlob(digest);
        const got: Obtained = stored ? { blob: stored } : yield* fetch(remote, source, expected);
        const { blob } = got;
        const commit =
          expected.commit ??
          got.commit ??
          (blob.digest === pin?.digest ? pin.commit : commitIn("revision" in remote ? remote.revision : undefined));
        // If this benchmark declares other bytes than are pinned, the pin is left alone, because another benchmark may
        // depend on it.
        if (locked || shard || (source.digest !== undefined && pin !== undefined && pin.digest !== blob.digest))
          return { blob, ...atCommit(commit) };

        // Another command may have pinned it during the download.
        const pinnedMeanwhile = pin === undefined && digest === undefined ? (yield* pinOf(remote)).pin : undefined;
        if (pinnedMeanwhile && pinnedMeanwhile.digest !== blob.digest && !isUpdating)
          return yield* sourceChanged(remote, source, pinnedMeanwhile.digest, got);
        if (pin !== undefined && pin.digest !== blob.digest) {
          const change = `from ${pin.digest} (${formatBytes(pin.bytes)}) to ${blob.digest} (${formatBytes(blob.bytes)})`;
          yield* warn(withShortDigests(`${name} changed ${change}, and is pinned anew.`));
        }
        if (pin === undefined) yield* warnOfOtherQuery(name, blob.digest);
        const now = { digest: blob.digest, bytes: blob.bytes, ...atCommit(commit) };
        yield* lock.write(Object.fromEntries(names.map((each) => [each, now])));
        updated.add(name);
        return { blob, ...atCommit(commit) };
      });
  });
