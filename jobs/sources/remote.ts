// Holds remote sources to their pins: the store first, then the mirror or the network, and never other bytes unasked.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { CallFailed } from "../../base/http/failure.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { size } from "../../base/wording.ts";
import { findBlob, rememberBlob } from "../../cache/by-digest.ts";
import { withShortDigests } from "../../cache/digest.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Store } from "../../cache/store.ts";
import { pinSources, readSourcePins, type SourcePin } from "../../manifests/lock.ts";
import type { Project } from "../../project/project.ts";
import { downloader } from "../../stages/download/downloader.ts";
import type { Fetching, Wanted } from "../../stages/download/kind.ts";
import { kindOf } from "../../stages/download/kinds.ts";
import { nameOf } from "../../stages/download/names.ts";
import { atCommit, commitIn } from "../../stages/download/repository.ts";
import type { Obtained, Remote, Source } from "../../stages/download/source.ts";
import { notFetched, openWeb, refusal } from "../../stages/download/web.ts";

export interface SourceFlags {
  readonly offline: boolean;
  readonly locked?: boolean | undefined;
  readonly updateSources?: boolean | undefined;
  /** A shard writes no pin: the others would be writing the same file. */
  readonly shard?: object | undefined;
}

type Step<A> = Effect.Effect<A, InputError | ReadError, Store | Notes>;

/** A source, then its fallbacks. */
const waysTo = (remote: Remote): Remote[] =>
  remote.kind === "url" ? remote.urls.map((url) => ({ kind: "url", urls: [url] })) : [remote];

const changed = (remote: Remote, { place, digest }: Source, wanted: string, { blob }: Obtained): InputError =>
  inputError(
    place,
    `${nameOf(remote)} has changed: it is ${blob.digest}, not the ${digest === undefined ? "pinned" : "declared"} ${wanted}.`,
    `To accept the change, ${digest === undefined ? "run with --update-sources" : 'edit "sha256" in the benchmark file'}.`,
  );

export const openRemotes = (
  { cwd, env, lock }: Project,
  { offline, locked, updateSources, shard }: SourceFlags,
): Effect.Effect<(remote: Remote, source: Source) => Step<Obtained>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const web = yield* openWeb(env);
    const network = { env, web, download: downloader(web, env) };
    const updated = new Set<string>();

    const fetchOne = (way: Remote, wanted: Wanted): Fetching<Obtained> => {
      const { fromMirror, fromNetwork } = kindOf(way.kind);
      if (env.TITER_MIRROR) return fromMirror(way, resolve(cwd, env.TITER_MIRROR), wanted);
      return Effect.andThen(warn(`Downloading ${nameOf(way)}.`), fromNetwork(way, network, wanted));
    };

    const fetch = (remote: Remote, source: Source, wanted: Wanted): Step<Obtained> =>
      Effect.gen(function* () {
        if (offline && !env.TITER_MIRROR) {
          const problem = `${nameOf(remote)} must be downloaded, which --offline forbids.`;
          return yield* inputError(source.place, problem, "Run once without --offline, or set TITER_MIRROR.");
        }
        const [ways, failures, changes] = [waysTo(remote), [] as CallFailed[], [] as InputError[]];
        for (const way of ways) {
          const got = yield* Effect.catchTag(fetchOne(way, wanted), "CallFailed", Effect.succeed);
          if (got instanceof CallFailed)
            failures.push(way === ways[0] ? got : refusal(`${nameOf(way)}: ${got.summary}`, got.advice));
          else if (wanted.digest === undefined || wanted.digest === got.blob.digest)
            return yield* Effect.as(rememberBlob(got.blob), got);
          else changes.push(changed(way, source, wanted.digest, got));
        }
        return yield* changes[0] ?? notFetched(source.place, nameOf(remote), failures);
      });

    /** The pin under the first of its names that has one, and all the names to keep in step. */
    const pinOf = (remote: Remote): Step<{ readonly pin: SourcePin | undefined; readonly names: string[] }> =>
      Effect.map(readSourcePins(lock), (pins) => {
        const names = waysTo(remote).map(nameOf);
        const pin = names.map((name) => pins[name]).find(Boolean);
        return { pin, names: names.filter((name, index) => index === 0 || (pin && pins[name]?.digest === pin.digest)) };
      });

    /** A query may pick the file, or be a signature that was renewed. */
    const warnOfOtherQuery = (name: string, digest: string): Step<void> =>
      Effect.flatMap(readSourcePins(lock), (pins) => {
        const kin = Object.entries(pins).filter(([other]) => other.split("?")[0] === name.split("?")[0]);
        return kin.length > 0 && kin.every(([, pin]) => pin.digest !== digest)
          ? warn(
              `${name} has other bytes than are pinned for that URL with another query. If it is the same file, it has changed.`,
            )
          : Effect.void;
      });

    return (remote: Remote, source: Source): Step<Obtained> =>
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
        const wanted = { digest, commit: digest === pin?.digest ? pin?.commit : undefined };
        const stored = digest === undefined ? undefined : yield* findBlob(digest);
        const got: Obtained = stored ? { blob: stored } : yield* fetch(remote, source, wanted);
        const { blob } = got;
        const commit =
          wanted.commit ??
          got.commit ??
          (blob.digest === pin?.digest ? pin.commit : commitIn("revision" in remote ? remote.revision : undefined));
        // A benchmark with no digest of its own may go by that pin.
        if (locked || shard || (source.digest !== undefined && pin !== undefined && pin.digest !== blob.digest))
          return { blob, ...atCommit(commit) };

        // Another command may have pinned it during the download.
        const rival = pin === undefined && digest === undefined ? (yield* pinOf(remote)).pin : undefined;
        if (rival && rival.digest !== blob.digest && !isUpdating)
          return yield* changed(remote, source, rival.digest, got);
        if (pin !== undefined && pin.digest !== blob.digest) {
          const change = `from ${pin.digest} (${size(pin.bytes)}) to ${blob.digest} (${size(blob.bytes)})`;
          yield* warn(withShortDigests(`${name} changed ${change}, and is pinned anew.`));
        }
        if (pin === undefined) yield* warnOfOtherQuery(name, blob.digest);
        const now = { digest: blob.digest, bytes: blob.bytes, ...atCommit(commit) };
        yield* pinSources(lock, Object.fromEntries(names.map((each) => [each, now])));
        updated.add(name);
        return { blob, ...atCommit(commit) };
      });
  });
