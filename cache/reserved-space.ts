// Reserves disk space with a filler file. If the disk fills up, deleting it makes room for the replies in flight.
import { randomBytes } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { codeOf } from "../base/errors.ts";

const BYTES = 2 * 2 ** 20;

interface ReservedSpace {
  /** Writes the file, unless it has been written before. Throws if the disk is already too full. */
  readonly reserve: () => void;
  readonly release: () => void;
}

export const reservedSpaceAt = (path: string): ReservedSpace => {
  let isReserved = false;
  const release = (): void => rmSync(path, { force: true });
  const reserve = (): void => {
    try {
      // The bytes are random, because a file system that compresses would store zeros in no space.
      if (!isReserved) writeFileSync(path, randomBytes(BYTES));
    } catch (cause) {
      // EFBIG means a limit on the size of one file. The disk still has room for other files.
      if (codeOf(cause) !== "EFBIG") {
        release();
        throw cause;
      }
    }
    isReserved = true;
  };
  return { reserve, release };
};
