// Prepares plain text for a terminal or a pipe: it replaces control characters and aligns columns.

/** Replaces control characters, so that text from a user's file or a server can't move the cursor or change colours. */
export const printable = (text: string): string =>
  text.replace(/(?!\r\n)[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

export type Alignment = "left" | "right";

/**
 * Returns a function that formats one row with aligned columns, so that the caller can print other lines between rows.
 */
export const rowFormatter = (
  rows: readonly (readonly string[])[],
  alignments: readonly Alignment[],
): ((row: readonly string[]) => string) => {
  const widths = alignments.map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return (row: readonly string[]): string =>
    row
      .map((cell, column) =>
        alignments[column] === "right" ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
      )
      .join("  ")
      .trimEnd();
};
