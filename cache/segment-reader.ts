// Reads replies from where the index says they are, keeping a few segments open. These throw.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { LedgerEntry } from "./ledger-entry.ts";
import type { Location } from "./ledger-index.ts";
import { decodeEntry } from "./segment.ts";

const MOST_OPEN = 32;

export class SegmentReader {
  readonly #folder: string;
  readonly #files = new Map<string, number>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A network file system may show what another host appended only once the file is opened again. */
  entryAt(location: Location): LedgerEntry | undefined {
    return (this.#files.has(location.segment) ? this.#read(location) : undefined) ?? this.#reopenAndRead(location);
  }

  close(): void {
    for (const file of this.#files.values()) closeSync(file);
    this.#files.clear();
  }

  #reopenAndRead(location: Location): LedgerEntry | undefined {
    const path = join(this.#folder, location.segment);
    if (this.#files.has(location.segment) || this.#files.size === MOST_OPEN) this.close();
    if (!existsSync(path)) return undefined;
    this.#files.set(location.segment, openSync(path, "r"));
    return this.#read(location);
  }

  #read({ segment, start, length }: Location): LedgerEntry | undefined {
    const line = Buffer.allocUnsafe(length);
    return decodeEntry(line.subarray(0, readSync(this.#files.get(segment) as number, line, 0, length, start)));
  }
}
