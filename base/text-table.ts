// Plain text for a terminal or a pipe.

/** Names come from users' files and from servers. None may move the cursor or recolour the screen. */
export const printable = (text: string): string =>
  text.replace(/(?!\r\n)[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

export type Alignment = "left" | "right";

/** Gives a function that lays out any of the rows, so that other lines can stand between them. */
export const columnsFor = (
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
