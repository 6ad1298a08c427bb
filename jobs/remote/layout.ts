// The layout of a remote store. Each object is a ledger segment that is named by its digest, and never changes.
//   titer-remote.json
//   replies/<benchmark>/<subfolder>/<digest>.segment
//   replies/<benchmark>/purged-<time>
import { digestOf, hexOf } from "../../cache/digest.ts";
import type { ListedObject } from "./storage.ts";

export const REMOTE_FORMAT = 1;
export const MARKER = "titer-remote.json";
export const REPLIES = "replies";

/**
 * The `store` in the header of an object, and of each segment that a pull writes. It takes the place of a store's id.
 */
export const FROM_REMOTE = "remote";

/**
 * A benchmark's folder name. The digest separates names that a file system would confuse, such as those that differ
 * only in case.
 */
export const labelOf = (benchmark: string): string =>
  `${benchmark.replace(/[^\w-]+/g, "_").slice(0, 60)}-${hexOf(digestOf(benchmark)).slice(0, 12)}`;

export const benchmarkFolder = (benchmark: string): string => `${REPLIES}/${labelOf(benchmark)}`;

export const isSubfolder = (name: string): boolean => /^[a-z0-9]{1,32}$/.test(name);

export const objectName = (benchmark: string, subfolder: string, hex: string): string =>
  `${benchmarkFolder(benchmark)}/${subfolder}/${hex}.segment`;

export const purgeName = (benchmark: string, at: number): string => `${benchmarkFolder(benchmark)}/purged-${at}`;

/** A ledger segment in a remote store. `hex` is its digest. */
export interface RemoteSegment extends ListedObject {
  readonly subfolder: string;
  readonly hex: string;
}

/** What a remote store holds for one benchmark. */
export interface RemoteContents {
  /** In the order in which they reached the remote store. */
  readonly objects: readonly RemoteSegment[];
  /** When the benchmark was last purged from the remote store, or 0. Replies up to that time must not come back. */
  readonly purgedAt: number;
}

/** It ignores any other name, such as that of a file that is still being written. */
export const contentsIn = (listing: readonly ListedObject[], benchmark: string): RemoteContents => {
  const folder = `${benchmarkFolder(benchmark)}/`;
  const objects: RemoteSegment[] = [];
  let purgedAt = 0;
  for (const listed of listing.filter(({ name }) => name.startsWith(folder))) {
    const rest = listed.name.slice(folder.length);
    const [, subfolder, hex] = /^([a-z0-9]+)\/([0-9a-f]{64})\.segment$/.exec(rest) ?? [];
    if (subfolder && hex) objects.push({ ...listed, subfolder, hex });
    purgedAt = Math.max(purgedAt, Number(/^purged-(\d{1,15})$/.exec(rest)?.[1] ?? 0));
  }
  return { objects: objects.sort((a, b) => a.at - b.at || (a.name < b.name ? -1 : 1)), purgedAt };
};

/** The labels of the benchmarks that have segments in a listing. */
export const labelsIn = (listing: readonly ListedObject[]): string[] => [
  ...new Set(listing.flatMap(({ name }) => /^replies\/([\w-]+)\/.+\.segment$/.exec(name)?.[1] ?? [])),
];

/** The readable part of a label. It may differ from the benchmark's name, so it is only for messages. */
export const nameIn = (label: string): string => label.slice(0, label.lastIndexOf("-"));
