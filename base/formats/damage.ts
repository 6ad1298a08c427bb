// The error for a binary file that a library could not read.
import { InputError, inputError } from "../input-error.ts";

/** A library's own message may quote the data, so it is left out. A failure of the disk is passed on as it is. */
export const damaged = (kind: string, cause: unknown): unknown =>
  cause instanceof InputError || (cause instanceof Error && "syscall" in cause)
    ? cause
    : inputError({}, `this ${kind} file is damaged or cut short.`, "Download or save it again.");
