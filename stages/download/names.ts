// What a remote source is called in messages, manifests and the lock file.
import { digestOf, shortId } from "../../cache/digest.ts";
import type { Remote } from "./source.ts";

/** A URL's query may hold a secret signature, so the name has only its digest. */
export const nameOfUrl = (url: string): string => {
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
