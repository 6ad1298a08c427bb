// Writes a leaderboard as LaTeX tables. Each fits on a page and can be copied into a paper on its own.
import * as Arr from "effect/Array";
import { latexText } from "../../base/escaping.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { caveatLines, type TextCell, type TextTable, textTablesOf } from "./text-tables.ts";

const MODELS_PER_PAGE = 4;
const ROWS_PER_PAGE = {
  scores: 12,
  standings: 30,
  variants: 30,
  pairs: 30,
  "corrected scores": 15,
  "corrected differences": 15,
};

/** Replacements for the symbols in Titer's own sentences that pdfLaTeX cannot print. */
const SYMBOLS: Readonly<Record<string, string>> = {
  "−": "$-$",
  "≥": "$\\geq$",
  "≤": "$\\leq$",
  '"': "\\texttt{\\char34}",
};

const escapeLatex = (text: string): string => latexText(text).replace(/[−≥≤"]/g, (sign) => SYMBOLS[sign] ?? sign);

const stacked = (lines: readonly string[], alignment: string): string =>
  lines.length > 1 ? `\\begin{tabular}[t]{@{}${alignment}@{}}${lines.join("\\\\{}")}\\end{tabular}` : lines.join("");

const cellText = ({ text, isBold, details = [] }: TextCell, alignment: string): string =>
  stacked(
    [
      isBold ? `\\textbf{${escapeLatex(text)}}` : escapeLatex(text),
      ...details.map((each) => `{\\scriptsize ${escapeLatex(each)}}`),
    ],
    alignment,
  );

const floatOf = ({ kind, title, legend, headings, rows }: TextTable): string[] => {
  const alignments = headings.map((_, index) => (kind === "scores" ? (index > 0 ? "c" : "l") : index < 4 ? "l" : "r"));
  // Without the braces, LaTeX would read a row that starts with "[" as an option to the line break before it.
  const line = (cells: readonly string[]): string => `{}${cells.join(" & ")} \\\\`;
  const heads = headings.map((heading, index) =>
    stacked(heading.split(/(?<=\/)/).map(escapeLatex), alignments[index] ?? "l"),
  );
  return [
    "\\begin{table}[htbp]",
    "\\centering\\small",
    `\\caption{${escapeLatex(`${title}: ${kind}. ${legend}`)}}`,
    "\\smallskip\\sbox0{%",
    `\\begin{tabular}{${alignments.join("")}}`,
    "\\toprule",
    line(heads),
    "\\midrule",
    rows
      .map((row) => line(row.map((cell, index) => cellText(cell, alignments[index] ?? "l"))))
      .join(kind === "scores" ? "\n\\addlinespace\n" : "\n"),
    "\\bottomrule",
    "\\end{tabular}}",
    "\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\usebox0}\\else\\usebox0\\fi",
  ];
};

/** Splits a table into parts that fit on a page. Each part repeats the first column. */
const pagesOf = (table: TextTable): TextTable[] => {
  const others = table.headings.map((_, index) => index).slice(1);
  const across = table.kind === "scores" ? Arr.chunksOf(others, MODELS_PER_PAGE) : [others];
  return Arr.chunksOf(table.rows, ROWS_PER_PAGE[table.kind]).flatMap((rows) =>
    across.map((shown) => {
      const picked = <A>(cells: readonly A[]): A[] => cells.filter((_, index) => index === 0 || shown.includes(index));
      return { ...table, headings: picked(table.headings), rows: rows.map(picked) };
    }),
  );
};

const floatsOf = (table: TextTable): string[] =>
  pagesOf(table).map((page, index, { length }) => {
    const notes = index === length - 1 ? table.notes.map(escapeLatex) : [];
    const footer = notes.length > 0 ? ["\\par\\smallskip\\raggedright\\footnotesize", ...notes, "\\par"] : [];
    return [...floatOf(page), ...footer, "\\end{table}"].join("\n");
  });

const paragraph = (title: string, sentences: readonly string[]): string[] =>
  sentences.length > 0 ? [[`\\paragraph{${title}}`, ...sentences.map(escapeLatex)].join("\n")] : [];

export const leaderboardLatex = (board: Leaderboard): string =>
  `${[
    `% Titer's leaderboard ${board.manifest}\n% It needs \\usepackage{booktabs,graphicx}.`,
    ...textTablesOf(board).flatMap(floatsOf),
    ...paragraph("Caveats", caveatLines(board)),
    ...paragraph("Methods", board.methods),
  ].join("\n\n")}\n`;
