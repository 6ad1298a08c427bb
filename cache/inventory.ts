// Lists the blobs and ledger segments in a store. These functions throw, so call them inside `attempt`.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Blob } from "./blobs.ts";
import type { BlobDigest } from "./digest.ts";
import type { Folder } from "./folder.ts";
import { type Header, headerOf, SEGMENT_SUFFIX } from "./segment.ts";

export interface StoredBlob extends Blob {
  readonly path: string;
}

export const blobsOf = ({ blobs }: Folder): StoredBlob[] =>
  readdirSync(blobs, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /^[0-9a-f]{64}$/.test(entry.name))
    .map(({ parentPath, name }) => {
      const path = join(parentPath, name);
      return { path, digest: `sha256:${name}` as BlobDigest, bytes: statSync(path).size };
    });

export interface StoredSegment {
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
  /** Undefined if the header line is damaged. */
  readonly header: Header | undefined;
}

export const segmentsOf = ({ ledger }: Folder): StoredSegment[] =>
  readdirSync(ledger)
    .filter((name) => name.endsWith(SEGMENT_SUFFIX))
    .sort()
    .map((name) => {
      const path = join(ledger, name);
      return { name, path, bytes: statSync(path).size, header: headerOf(path) };
    });

export const totalOf = (items: readonly { readonly bytes: number }[]): { count: number; bytes: number } => ({
  count: items.length,
  bytes: items.reduce((sum, { bytes }) => sum + bytes, 0),
});

export interface Total {
  readonly count: number;
  readonly bytes: number;
}
