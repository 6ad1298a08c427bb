// The names in a remote store. Each object is a ledger segment that is named by its digest, and never changes.
//   titer-remote.json
//   replies/<benchmark>/<shelf>/<digest>.segment
//   replies/<benchmark>/purged-<time>
import { digestOf, hexOf } from "../../cache/digest.ts";
import type { Listed } from "./objects.ts";

export const REMOTE_FORMAT = 1;
export const MARKER = "titer-remote.json";
export const REPLIES = "replies";

/** Stands for the store in an object's header, and in that of each segment that a pull writes. */
export const FROM_REMOTE = "remote";

/** The digest keeps apart the names that a file system would confuse. */
export const labelOf = (benchmark: string): string =>
  `${benchmark.replace(/[^\w-]+/g, "_").slice(0, 60)}-${hexOf(digestOf(benchmark)).slice(0, 12)}`;

export const folderOf = (benchmark: string): string => `${REPLIES}/${labelOf(benchmark)}`;

export const isShelf = (name: string): boolean => /^[a-z0-9]{1,32}$/.test(name);

export const objectName = (benchmark: string, shelf: string, hex: string): string =>
  `${folderOf(benchmark)}/${shelf}/${hex}.segment`;

export const purgeName = (benchmark: string, at: number): string => `${folderOf(benchmark)}/purged-${at}`;

export interface Held extends Listed {
  readonly shelf: string;
  readonly hex: string;
}

export interface Holding {
  /** In the order in which they reached the remote store. */
  readonly objects: readonly Held[];
  /** Replies up to this time were purged from it. */
  readonly purgedAt: number;
}

/** Passes over any other name, such as a file that is still being written. */
export const holdingIn = (listing: readonly Listed[], benchmark: string): Holding => {
  const folder = `${folderOf(benchmark)}/`;
  const objects: Held[] = [];
  let purgedAt = 0;
  for (const listed of listing.filter(({ name }) => name.startsWith(folder))) {
    const rest = listed.name.slice(folder.length);
    const [, shelf, hex] = /^([a-z0-9]+)\/([0-9a-f]{64})\.segment$/.exec(rest) ?? [];
    if (shelf && hex) objects.push({ ...listed, shelf, hex });
    purgedAt = Math.max(purgedAt, Number(/^purged-(\d{1,15})$/.exec(rest)?.[1] ?? 0));
  }
  return { objects: objects.sort((a, b) => a.at - b.at || (a.name < b.name ? -1 : 1)), purgedAt };
};

/** The benchmarks in a listing, as far as their labels tell. */
export const labelsIn = (listing: readonly Listed[]): string[] => [
  ...new Set(listing.flatMap(({ name }) => /^replies\/([\w-]+)\/.+\.segment$/.exec(name)?.[1] ?? [])),
];

export const nameIn = (label: string): string => label.slice(0, label.lastIndexOf("-"));
