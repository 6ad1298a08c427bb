// Lays out lines of terminal text: trees drawn with box characters, indented text and indented tables.
import { type Alignment, rowFormatter } from "../../base/terminal-text.ts";

export type Tree = string | { readonly text: string; readonly children: readonly Tree[] };

export const branch = (text: string, children: readonly Tree[]): Tree => ({ text, children });

export const treeLines = (tree: Tree): string[] =>
  typeof tree === "string"
    ? [tree]
    : [
        tree.text,
        ...tree.children.flatMap((child, index) => {
          const [head, tail] = index === tree.children.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
          return treeLines(child).map((line, row) => (row === 0 ? head : tail) + line);
        }),
      ];

export const indented = (text: string, margin: string): string[] =>
  text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => margin + line);

export const indentedTable = (rows: readonly (readonly string[])[], alignments: readonly Alignment[]): string[] =>
  rows.map(rowFormatter(rows, alignments)).map((line) => `  ${line}`);
