// Checksums for the small facts that the store remembers. A fact that fails its check is treated as if it were absent.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { digestOf, hexOf } from "./digest.ts";
import { writeDurably } from "./durable-file.ts";

export const CHECKSUM_LENGTH = 16;

export const checksumOf = (content: string | Uint8Array): string => hexOf(digestOf(content)).slice(0, CHECKSUM_LENGTH);

/** Puts a checksum before the text. It also covers `subject`, so the text can't be taken for a fact about another. */
export const withChecksum = (subject: string, text: string): string => `${checksumOf(`${subject}\n${text}`)} ${text}`;

/** Gives back the text that `withChecksum` was given, or undefined if it or its subject has changed. */
export const checkedText = (subject: string, stored: string): string | undefined => {
  const text = stored.slice(CHECKSUM_LENGTH + 1);
  return withChecksum(subject, text) === stored ? text : undefined;
};

/** Gives undefined if the file is missing or damaged. It throws if the file can't be read. */
export const readChecked = (path: string): string | undefined =>
  existsSync(path) ? checkedText(basename(path), readFileSync(path, "utf8")) : undefined;

export const writeChecked = (path: string, text: string): void =>
  writeDurably(path, withChecksum(basename(path), text));
