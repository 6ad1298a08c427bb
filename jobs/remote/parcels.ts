// Gathers lines into objects, one shelf to each, in bounded memory.
import { getOrMake } from "../../base/memo.ts";

const MOST_BYTES = 16 << 20;

interface Parcel {
  readonly shelf: string;
  readonly access: string | null;
  readonly lines: string[];
  bytes: number;
}

export class Parcels {
  readonly #open = new Map<string, Parcel>();
  #bytes = 0;

  get isFull(): boolean {
    return this.#bytes >= MOST_BYTES;
  }

  add(shelf: string, access: string | null, line: Buffer): void {
    const parcel = getOrMake(this.#open, `${shelf} ${access}`, (): Parcel => ({ shelf, access, lines: [], bytes: 0 }));
    parcel.lines.push(line.toString());
    parcel.bytes += line.length;
    this.#bytes += line.length;
  }

  takeLargest(): Parcel | undefined {
    const [[id, parcel] = []] = [...this.#open].sort(([, a], [, b]) => b.bytes - a.bytes);
    if (id === undefined || parcel === undefined) return undefined;
    this.#open.delete(id);
    this.#bytes -= parcel.bytes;
    return parcel;
  }
}
