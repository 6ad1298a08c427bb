// A fetcher gets one kind of remote source, from the network or from a mirror. This says what it is given, and what it
// gives back.
import type * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import type { FinalResponse, GetRequest, Getter } from "../../base/http/get.ts";
import type { Warnings } from "../../base/warnings.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Store } from "../../cache/store.ts";
import type { Obtained, Remote } from "./source.ts";

export type Fetching<A> = Effect.Effect<A, CallFailed | InputError | ReadError, Store | Warnings>;

export interface Download extends GetRequest {
  /** The name under which an unfinished download is kept, if the URL differs each time and so can't be that name. */
  readonly resumeAs?: string;
  /** Tests the bytes against a hash that the service gave. */
  readonly matchesHash?: (blob: Blob, path: string) => boolean;
}

export type Downloader = (download: Download) => Fetching<{ readonly blob: Blob; readonly response: FinalResponse }>;

export interface Network {
  readonly env: Environment;
  readonly getter: Getter;
  readonly download: Downloader;
}

/** What the lock file or the benchmark file says of the source. */
export interface Expected {
  readonly digest: string | undefined;
  readonly commit: string | undefined;
}

export type RemoteOf<Kind extends Remote["kind"]> = Extract<Remote, { readonly kind: Kind }>;

export interface Fetcher<Kind extends Remote["kind"]> {
  readonly fromNetwork: (remote: RemoteOf<Kind>, network: Network, expected: Expected) => Fetching<Obtained>;
  /** It must give the same bytes as `fromNetwork` would, so that one pin serves both. */
  readonly fromMirror: (remote: RemoteOf<Kind>, mirror: string, expected: Expected) => Fetching<Obtained>;
}

export const notFetched = (place: Place, name: string, failures: readonly CallFailed[]): InputError =>
  inputError(
    place,
    `${name} could not be fetched: ${failures.map(({ summary }) => summary).join("; ")}.`,
    `${failures.find(({ advice }) => advice)?.advice ?? "Check its address and the network, then run again"}.`,
  );
