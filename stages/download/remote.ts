// Fetches a remote source from the mirror or the network, trying each of its fallback URLs in turn.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type InputError, inputError } from "../../base/errors.ts";
import { CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { openGetter } from "../../base/http/get.ts";
import { warn } from "../../base/warnings.ts";
import { rememberBlob } from "../../cache/by-digest.ts";
import { codalab, copiesOf } from "./codalab.ts";
import { downloader } from "./downloader.ts";
import { readFetched } from "./fetched.ts";
import { type Expected, type Fetcher, type Fetching, notFetched } from "./fetcher.ts";
import { github } from "./github.ts";
import { googleDrive } from "./google-drive.ts";
import { huggingface } from "./hub-dataset.ts";
import type { Obtained, Remote, Source } from "./source.ts";
import { nameOf } from "./source.ts";
import type { Obtaining, SourceSettings } from "./sources-layer.ts";
import { url } from "./url.ts";

/** Every kind of remote source. */
const FETCHERS: { readonly [Kind in Remote["kind"]]: Fetcher<Kind> } = {
  url,
  github,
  huggingface,
  google_drive: googleDrive,
  codalab,
};

const fetcherFor = <Kind extends Remote["kind"]>(kind: Kind): Fetcher<Kind> => FETCHERS[kind];

/** The source itself, and then each of its fallbacks as a source of its own. */
export const alternativesOf = (remote: Remote): Remote[] => {
  const at = (each: string): Remote => ({ kind: "url", urls: [each] });
  if (remote.kind === "url") return remote.urls.map(at);
  return [remote, ...(remote.kind === "codalab" ? copiesOf(remote).map(at) : [])];
};

export const sourceChanged = (
  remote: Remote,
  { place, digest }: Source,
  expected: string,
  { blob }: Obtained,
): InputError =>
  inputError(
    place,
    `${nameOf(remote)} has changed: it is ${blob.digest}, not the ${digest === undefined ? "pinned" : "declared"} ${expected}.`,
    `To accept the change, ${digest === undefined ? "run with --update-sources" : 'edit "sha256" in the benchmark file'}.`,
  );

/** If a digest is expected, it fails rather than give other bytes. */
type FetchRemote = (remote: Remote, source: Source, expected: Expected) => Obtaining<Obtained>;

export const openRemotes = ({ cwd, env, flags }: SourceSettings): Effect.Effect<FetchRemote, never, Scope.Scope> =>
  Effect.map(openGetter(env), (getter) => {
    const network = { env, getter, download: downloader(getter, env) };

    const fetchOne = (remote: Remote, expected: Expected): Fetching<Obtained> => {
      const { fromMirror, fromNetwork } = fetcherFor(remote.kind);
      if (env.TITER_MIRROR) {
        const mirror = resolve(cwd, env.TITER_MIRROR);
        return Effect.flatMap(readFetched(mirror, remote), (fetched) =>
          fetched ? Effect.succeed(fetched) : fromMirror(remote, mirror, expected),
        );
      }
      return Effect.andThen(warn(`Downloading ${nameOf(remote)}.`), fromNetwork(remote, network, expected));
    };

    return (remote: Remote, source: Source, expected: Expected): Obtaining<Obtained> =>
      Effect.gen(function* () {
        if (flags.offline && !env.TITER_MIRROR) {
          const problem = `${nameOf(remote)} must be downloaded, which --offline forbids.`;
          return yield* inputError(source.place, problem, "Run once without --offline, or set TITER_MIRROR.");
        }
        const failures: CallFailed[] = [];
        const changes: InputError[] = [];
        for (const [index, alternative] of alternativesOf(remote).entries()) {
          const got = yield* Effect.catchTag(fetchOne(alternative, expected), "CallFailed", Effect.succeed);
          if (got instanceof CallFailed)
            failures.push(index === 0 ? got : fatalFailure(`${nameOf(alternative)}: ${got.summary}`, got.advice));
          else if (expected.digest === undefined || expected.digest === got.blob.digest) {
            if (failures[0] && expected.digest === undefined && alternative.kind !== remote.kind)
              yield* warn(
                `${nameOf(remote)} could not be fetched (${failures[0].summary}). The copy at ${nameOf(alternative)} is used, with no pin to check it against.`,
              );
            return yield* Effect.as(rememberBlob(got.blob), got);
          } else changes.push(sourceChanged(alternative, source, expected.digest, got));
        }
        return yield* changes[0] ?? notFetched(source.place, nameOf(remote), failures);
      });
  });
