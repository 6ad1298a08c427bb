// Appends entries to one segment. Each is handed to the operating system at once, so it survives a kill. It is flushed
// to the disk a moment later, and then it also survives a power cut. The methods throw.
import { closeSync, fdatasync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { syncFolder } from "./durable-file.ts";
import { type LedgerEntry, toStored } from "./ledger-entry.ts";
import { encodeLine, type Header } from "./segment.ts";

const flush = promisify(fdatasync);

/** Entries that are appended within this time of each other share one flush. */
const FLUSH_MILLIS = 20;

export class SegmentWriter {
  readonly #file: number;
  #size = 0;
  #flushed: Promise<unknown> = Promise.resolve();
  #due: NodeJS.Timeout | undefined;
  #failure: unknown;

  constructor(path: string, header: Header) {
    this.#file = openSync(path, "ax");
    this.#write(encodeLine(header));
    syncFolder(dirname(path));
  }

  append(entry: LedgerEntry): { readonly start: number; readonly length: number } {
    const start = this.#size;
    this.#write(encodeLine(toStored(entry)));
    this.#due ??= setTimeout(() => this.#flushed.then(() => this.#flushNow()), FLUSH_MILLIS);
    return { start, length: this.#size - start };
  }

  /** Resolves once all that was appended is on the disk. */
  async flush(): Promise<void> {
    await this.#flushNow();
    if (this.#failure !== undefined) throw this.#failure;
  }

  async close(): Promise<void> {
    await this.#flushNow();
    closeSync(this.#file);
  }

  #write(line: Buffer): void {
    // After a failed write the file may end in half a line, which would spoil the next one.
    if (this.#failure !== undefined) throw this.#failure;
    try {
      writeFileSync(this.#file, line);
      this.#size += line.length;
    } catch (cause) {
      this.#failure = cause;
      throw cause;
    }
  }

  #flushNow(): Promise<unknown> {
    if (this.#due === undefined) return this.#flushed;
    clearTimeout(this.#due);
    this.#due = undefined;
    this.#flushed = this.#flushed
      .then(() => flush(this.#file))
      .catch((cause: unknown) => {
        this.#failure = cause;
      });
    return this.#flushed;
  }
}
