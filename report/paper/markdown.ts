// Writes a leaderboard as Markdown.
import { markdownText } from "../../base/escaping.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { caveatLines, type TextCell, type TextTable, textTablesOf } from "./text-tables.ts";

const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

const cellText = ({ text, isBold, details = [] }: TextCell): string =>
  [isBold ? `**${markdownText(text)}**` : markdownText(text), ...details.map(markdownText)].join("<br>");

const list = (items: readonly string[]): string => items.map((item) => `- ${markdownText(item)}`).join("\n");

const blocksOf = ({ kind, title, legend, headings, rows, notes }: TextTable): string[] => [
  `## ${markdownText(title)}: ${kind}`,
  [
    line(headings.map(markdownText)),
    line(headings.map(() => "---")),
    ...rows.map((row) => line(row.map(cellText))),
  ].join("\n"),
  markdownText(legend),
  list(notes),
];

export const leaderboardMarkdown = (board: Leaderboard): string => {
  const caveats = caveatLines(board);
  const blocks = [
    `# Leaderboard of the suite ${markdownText(board.suite)}`,
    `Manifest ${board.manifest}`,
    ...textTablesOf(board).flatMap(blocksOf),
    ...(caveats.length > 0 ? ["## Caveats", list(caveats)] : []),
    "## Methods",
    list(board.methods),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
};
