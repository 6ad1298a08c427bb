// When a file may be taken as unchanged without reading it.
import type { BigIntStats } from "node:fs";

/** Some file systems record times in steps of two seconds, so an edit within that time may not change them. */
const SETTLING_MILLIS = 2000;

/** Whether the last change is old enough that any further edit will change the file's signature. */
export const hasSettled = ({ mtimeMs, ctimeMs }: BigIntStats, now: number): boolean =>
  now - Math.max(Number(mtimeMs), Number(ctimeMs)) > SETTLING_MILLIS;

/** If a file had settled and its signature is still the same, its content is taken to be unchanged. */
export const signatureOf = ({ size, mtimeNs, ctimeNs, ino }: BigIntStats): string =>
  [size, mtimeNs, ctimeNs, ino].join(" ");
