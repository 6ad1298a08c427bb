// Every limit on a data file. Each is well above real use, and stops a broken file before memory runs out.
import { type InputError, inputError } from "../errors.ts";
import { formatBytes, withCommas } from "../wording.ts";

export const LIMITS = {
  /** One row of CSV or JSON, one cell of a sheet, or one whole file read as text. */
  rowMegabytes: 64,
  columns: 16_384,
  nesting: 200,
  archiveEntries: 1_000_000,
  /** How many times an archive may expand. Text expands about 10 times, and Deflate can reach about 1,030. */
  expansion: 200,
  alwaysAllowedBytes: 1_000_000_000,
  /** A workbook's shared strings are held in memory, as is one row group of a Parquet file. */
  sharedStringsBytes: 1_000_000_000,
  rowGroupBytes: 2_000_000_000,
  rowGroupRows: 10_000_000,
} as const;

export const MAX_ROW_LENGTH = LIMITS.rowMegabytes * 2 ** 20;

export const rowTooLong = (line: number): InputError =>
  inputError({ line }, `this row is over ${LIMITS.rowMegabytes} MB.`, "Check that it is one row, or split it.");

export const checkExpansion = (packedBytes: number, expandedBytes: number): void => {
  if (expandedBytes <= Math.max(LIMITS.alwaysAllowedBytes, LIMITS.expansion * packedBytes)) return;
  const problem = `it expands to over ${formatBytes(LIMITS.alwaysAllowedBytes)} and over ${LIMITS.expansion} times its size.`;
  throw inputError({}, problem, "If you trust it, unpack it yourself and use what is in it.");
};

export const checkEntries = (count: number): void => {
  if (count <= LIMITS.archiveEntries) return;
  const problem = `it has over ${withCommas(LIMITS.archiveEntries)} entries.`;
  throw inputError({}, problem, "Pack only the files that the benchmark needs.");
};
