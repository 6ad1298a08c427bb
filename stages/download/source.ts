// Where a benchmark's data comes from, and what a source is called. Whatever its kind, a source becomes one blob: a
// file, or a tar of several.
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { InputError, Place } from "../../base/errors.ts";
import type { UserFile } from "../../base/user-file.ts";
import type { Blob } from "../../cache/blobs.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import type { ReadError } from "../../cache/records.ts";

export type Local =
  /** Written in the benchmark file itself. */
  | { readonly kind: "inline"; readonly text: string }
  | { readonly kind: "file"; readonly file: UserFile }
  /** Each file is named in the tar by its path from the folder. */
  | { readonly kind: "files"; readonly folder: UserFile; readonly glob: string };

export type Remote =
  /** The URLs after the first are fallbacks. */
  | { readonly kind: "url"; readonly urls: readonly [string, ...string[]] }
  /** `path` is a file or a folder, and is empty for the whole repository. `files` is a glob within a folder. */
  | {
      readonly kind: "github";
      readonly repository: string;
      readonly revision: string | undefined;
      readonly path: string;
      readonly files: string | undefined;
    }
  | {
      readonly kind: "huggingface";
      readonly repository: string;
      readonly revision: string | undefined;
      readonly config: string | undefined;
      readonly split: string;
    }
  | { readonly kind: "google_drive"; readonly id: string }
  /** `path` is empty for the whole bundle. */
  | { readonly kind: "codalab"; readonly bundle: string; readonly path: string };

export interface Source {
  readonly origin: Local | Remote;
  /** The digest that the benchmark file demands, as "sha256:…". */
  readonly digest: string | undefined;
  /** Its name in messages. */
  readonly shown: string;
  /** Its name in manifests, which is the same on any machine and holds no secret. */
  readonly cited: string;
  /** Where it is declared. */
  readonly place: Place;
}

export const isRemote = (source: Source): source is Source & { readonly origin: Remote } =>
  !["inline", "file", "files"].includes(source.origin.kind);

export interface Obtained {
  readonly blob: Blob;
  /** The commit that a repository's files are from. */
  readonly commit?: string;
}

export class Sources extends Context.Tag("Sources")<
  Sources,
  { readonly obtain: (source: Source) => Effect.Effect<Obtained, InputError | ReadError> }
>() {}

/** A URL's query may hold a secret signature, so the name has only its digest. */
const nameOfUrl = (url: string): string => {
  const { origin, pathname, search } = new URL(url);
  return `${origin}${pathname}${search === "" ? "" : `?${shortId(digestOf(search))}`}`;
};

const at = (revision: string | undefined): string => (revision === undefined ? "" : `@${revision}`);

const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("/");

export const nameOf = (remote: Remote): string => {
  switch (remote.kind) {
    case "url":
      return nameOfUrl(remote.urls[0]);
    case "github":
      return `github:${joined(remote.repository + at(remote.revision), remote.path, remote.files)}`;
    case "huggingface":
      return `huggingface:${joined(remote.repository + at(remote.revision), remote.config, remote.split)}`;
    case "google_drive":
      return `google_drive:${remote.id}`;
    case "codalab":
      return `codalab:${joined(remote.bundle, remote.path)}`;
  }
};

/** One file at a URL, which must have this SHA-256. */
export const pinnedUrl = ({ url, sha256 }: { readonly url: string; readonly sha256: string }, place: Place): Source => {
  const cited = nameOfUrl(url);
  return { origin: { kind: "url", urls: [url] }, digest: `sha256:${sha256}`, shown: cited, cited, place };
};
