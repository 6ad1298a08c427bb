// Collects ledger lines into objects for a remote store, within a limit on memory. All the lines of one object have the
// same subfolder and access.
import { getOrCreate } from "../../base/collections.ts";

const MAX_BYTES = 16 << 20;

interface Upload {
  readonly subfolder: string;
  readonly access: string | null;
  readonly lines: string[];
  bytes: number;
}

export class UploadBuffer {
  readonly #open = new Map<string, Upload>();
  #bytes = 0;

  get isFull(): boolean {
    return this.#bytes >= MAX_BYTES;
  }

  add(subfolder: string, access: string | null, line: Buffer): void {
    const upload = getOrCreate(
      this.#open,
      `${subfolder} ${access}`,
      (): Upload => ({ subfolder, access, lines: [], bytes: 0 }),
    );
    upload.lines.push(line.toString());
    upload.bytes += line.length;
    this.#bytes += line.length;
  }

  takeLargest(): Upload | undefined {
    const [[id, upload] = []] = [...this.#open].sort(([, a], [, b]) => b.bytes - a.bytes);
    if (id === undefined || upload === undefined) return undefined;
    this.#open.delete(id);
    this.#bytes -= upload.bytes;
    return upload;
  }
}
