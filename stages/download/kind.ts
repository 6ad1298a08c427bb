// What a kind of remote source is given, and what it gives back.
import type * as Effect from "effect/Effect";
import type { Environment } from "../../base/http/client.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import type { Followed } from "../../base/http/get.ts";
import type { InputError } from "../../base/input-error.ts";
import type { Notes } from "../../base/notes.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Store } from "../../cache/store.ts";
import type { Obtained, Remote } from "./source.ts";
import type { Get, Web } from "./web.ts";

export type Fetching<A> = Effect.Effect<A, CallFailed | InputError | ReadError, Store | Notes>;

export interface Download extends Get {
  /** Names the unfinished file, where the URL differs each time. */
  readonly resumeAs?: string;
  /** Tests the bytes against a hash that the service gave. */
  readonly isSound?: (blob: Blob, path: string) => boolean;
}

export type Downloader = (download: Download) => Fetching<{ readonly blob: Blob; readonly response: Followed }>;

export interface Network {
  readonly env: Environment;
  readonly web: Web;
  readonly download: Downloader;
}

/** What the lock file or the benchmark file says of the source. */
export interface Wanted {
  readonly digest: string | undefined;
  readonly commit: string | undefined;
}

export type RemoteOf<Name extends Remote["kind"]> = Extract<Remote, { readonly kind: Name }>;

export interface Kind<Name extends Remote["kind"]> {
  readonly fromNetwork: (remote: RemoteOf<Name>, network: Network, wanted: Wanted) => Fetching<Obtained>;
  /** It must give the bytes that the network would. */
  readonly fromMirror: (remote: RemoteOf<Name>, mirror: string, wanted: Wanted) => Fetching<Obtained>;
}
