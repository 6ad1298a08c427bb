// The ways in which the store can fail, and the converters that `attempt` takes to report them.
import * as Data from "effect/Data";
import { codeOf, messageOf } from "../base/errors.ts";
import type { BlobDigest } from "./digest.ts";

/** A file operation or an SQLite statement failed. */
export class StoreError extends Data.TaggedError("StoreError")<{ readonly doing: string; readonly cause: unknown }> {
  override get message(): string {
    // SQLite is compiled for one major version of Node, so this is what users meet after they change it.
    if (codeOf(this.cause) === "ERR_DLOPEN_FAILED")
      return `could not load SQLite under Node ${process.version} (${messageOf(this.cause).split("\n", 2).join(" ")}). Install Titer again with this Node: recorded replies are kept.`;
    return `could not ${this.doing} (${messageOf(this.cause)}). Check the disk's space and permissions, then run again: recorded replies are kept.`;
  }

  /** Damage to the file's header or to a table's definition shows as an ordinary error, such as "no such column". */
  get indexIsDamaged(): boolean {
    return /^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ|(ERROR|READONLY|NOMEM|TOOBIG|MISMATCH)$)/.test(
      codeOf(this.cause) ?? "",
    );
  }
}

/** A blob was missing or did not match its digest. It has been removed, so the stage that made it will run again. */
export class DamagedBlob extends Data.TaggedError("DamagedBlob")<{ readonly digest: BlobDigest }> {
  override get message(): string {
    return `the stored output ${this.digest} is damaged each time it is written. Check the disk.`;
  }
}

/** `doing` completes the sentence "could not ...", as in `attempt(action, storeError("record a reply"))`. */
export const storeError =
  (doing: string) =>
  (cause: unknown): StoreError =>
    new StoreError({ doing, cause });

export const storeReadError: (cause: unknown) => StoreError = storeError("read from the store");
export const storeWriteError: (cause: unknown) => StoreError = storeError("write to the store");
export const indexError: (cause: unknown) => StoreError = storeError("use the store's index");
export const inspectionError: (cause: unknown) => StoreError = storeError("read the store");
export const ledgerReadError: (cause: unknown) => StoreError = storeError("read the reply ledger");

/** Whether SQLite failed because another connection holds the lock. */
export const isBusy = (cause: unknown): boolean => codeOf(cause)?.startsWith("SQLITE_BUSY") === true;
