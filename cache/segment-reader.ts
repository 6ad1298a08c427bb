// Reads ledger entries at the places that the index gives, and keeps a few segments open. The methods throw.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { LedgerEntry } from "./ledger-entry.ts";
import type { Location } from "./ledger-index.ts";
import { decodeEntry } from "./segment.ts";

const MAX_OPEN_FILES = 32;

export class SegmentReader {
  readonly #folder: string;
  readonly #files = new Map<string, number>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** If a read fails, it opens the file again: a network file system may show what another host appended only then. */
  entryAt(location: Location): LedgerEntry | undefined {
    return (this.#files.has(location.segment) ? this.#read(location) : undefined) ?? this.#reopenAndRead(location);
  }

  close(): void {
    for (const file of this.#files.values()) closeSync(file);
    this.#files.clear();
  }

  #reopenAndRead(location: Location): LedgerEntry | undefined {
    const path = join(this.#folder, location.segment);
    if (this.#files.has(location.segment) || this.#files.size === MAX_OPEN_FILES) this.close();
    if (!existsSync(path)) return undefined;
    this.#files.set(location.segment, openSync(path, "r"));
    return this.#read(location);
  }

  #read({ segment, start, length }: Location): LedgerEntry | undefined {
    const line = Buffer.allocUnsafe(length);
    return decodeEntry(line.subarray(0, readSync(this.#files.get(segment) as number, line, 0, length, start)));
  }
}
