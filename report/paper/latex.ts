// Writes a leaderboard as LaTeX tables. Each fits on a page and can be copied into a paper on its own.
import * as Arr from "effect/Array";
import { latexText } from "../../base/escaping.ts";
import type { Board } from "../leaderboard/board.ts";
import { caveatsOf, type Entry, type Sheet, sheetsOf } from "./sheets.ts";

const MODELS_ACROSS = 4;
const ROWS_DOWN = { scores: 12, standings: 30 };

/** Replacements for the symbols in Titer's own sentences that pdfLaTeX cannot print. */
const SYMBOLS: Readonly<Record<string, string>> = {
  "−": "$-$",
  "≥": "$\\geq$",
  "≤": "$\\leq$",
  '"': "\\texttt{\\char34}",
};

const set = (text: string): string => latexText(text).replace(/[−≥≤"]/g, (sign) => SYMBOLS[sign] ?? sign);

const stacked = (lines: readonly string[], side: string): string =>
  lines.length > 1 ? `\\begin{tabular}[t]{@{}${side}@{}}${lines.join("\\\\{}")}\\end{tabular}` : lines.join("");

const entryText = ({ text, isBold, details = [] }: Entry, side: string): string =>
  stacked(
    [isBold ? `\\textbf{${set(text)}}` : set(text), ...details.map((each) => `{\\scriptsize ${set(each)}}`)],
    side,
  );

const floatOf = ({ kind, title, legend, headings, rows }: Sheet): string[] => {
  const sides = headings.map((_, index) => (kind === "scores" ? (index > 0 ? "c" : "l") : index < 4 ? "l" : "r"));
  // Without the braces, LaTeX would read a row that starts with "[" as an option to the line break before it.
  const line = (cells: readonly string[]): string => `{}${cells.join(" & ")} \\\\`;
  const heads = headings.map((heading, index) => stacked(heading.split(/(?<=\/)/).map(set), sides[index] ?? "l"));
  return [
    "\\begin{table}[htbp]",
    "\\centering\\small",
    `\\caption{${set(`${title}: ${kind}. ${legend}`)}}`,
    "\\smallskip\\sbox0{%",
    `\\begin{tabular}{${sides.join("")}}`,
    "\\toprule",
    line(heads),
    "\\midrule",
    rows
      .map((row) => line(row.map((entry, index) => entryText(entry, sides[index] ?? "l"))))
      .join(kind === "scores" ? "\n\\addlinespace\n" : "\n"),
    "\\bottomrule",
    "\\end{tabular}}",
    "\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\usebox0}\\else\\usebox0\\fi",
  ];
};

/** Splits a table into parts that fit on a page. Each part repeats the first column. */
const pagesOf = (sheet: Sheet): Sheet[] => {
  const others = sheet.headings.map((_, index) => index).slice(1);
  const across = sheet.kind === "scores" ? Arr.chunksOf(others, MODELS_ACROSS) : [others];
  return Arr.chunksOf(sheet.rows, ROWS_DOWN[sheet.kind]).flatMap((rows) =>
    across.map((shown) => {
      const picked = <A>(cells: readonly A[]): A[] => cells.filter((_, index) => index === 0 || shown.includes(index));
      return { ...sheet, headings: picked(sheet.headings), rows: rows.map(picked) };
    }),
  );
};

const floatsOf = (sheet: Sheet): string[] =>
  pagesOf(sheet).map((page, index, { length }) => {
    const notes = index === length - 1 ? sheet.notes.map(set) : [];
    const footer = notes.length > 0 ? ["\\par\\smallskip\\raggedright\\footnotesize", ...notes, "\\par"] : [];
    return [...floatOf(page), ...footer, "\\end{table}"].join("\n");
  });

const paragraph = (title: string, sentences: readonly string[]): string[] =>
  sentences.length > 0 ? [[`\\paragraph{${title}}`, ...sentences.map(set)].join("\n")] : [];

export const leaderboardLatex = (board: Board): string =>
  `${[
    `% Titer's leaderboard ${board.manifest}\n% It needs \\usepackage{booktabs,graphicx}.`,
    ...sheetsOf(board).flatMap(floatsOf),
    ...paragraph("Caveats", caveatsOf(board)),
    ...paragraph("Methods", board.methods),
  ].join("\n\n")}\n`;
