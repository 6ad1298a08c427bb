// What a remote source is called in messages, manifests and the lock file.
import { digestOf, shortId } from "../../cache/digest.ts";
import type { Remote } from "./source.ts";

/** A query may hold a signature, so only its digest is given. */
export const nameOfUrl = (url: string): string => {
  const { origin, pathname, search } = new URL(url);
  return `${origin}${pathname}${search === "" ? "" : `?${shortId(digestOf(search))}`}`;
};

const at = (revision: string | undefined): string => (revision === undefined ? "" : `@${revision}`);

const wayOf = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("/");

export const nameOf = (remote: Remote): string => {
  switch (remote.kind) {
    case "url":
      return nameOfUrl(remote.urls[0]);
    case "github":
      return `github:${wayOf(remote.repository + at(remote.revision), remote.path, remote.files)}`;
    case "huggingface":
      return `huggingface:${wayOf(remote.repository + at(remote.revision), remote.config, remote.split)}`;
    case "google_drive":
      return `google_drive:${remote.id}`;
    case "codalab":
      return `codalab:${wayOf(remote.bundle, remote.path)}`;
  }
};
