// Writes one table as a labelled LaTeX file that stays inside the page. Long names are wrapped, a long or wide table is
// continued in further floats, and whatever is still too large is scaled down. Only booktabs and graphicx are needed.
import * as Arr from "effect/Array";
import { widthOf, wrapped } from "../figures/text.ts";
import { asPrinted, pdflatexLine, pdflatexText } from "./latex-text.ts";
import type { ManuscriptFile } from "./study.ts";
import type { TextCell } from "./text-tables.ts";

export interface FloatColumn {
  readonly heading: string;
  readonly alignment: "l" | "c" | "r";
  /** In points. The heading and the cells are wrapped to it. */
  readonly width: number;
  /** The heading then reads upwards, so that the column can be narrow. */
  readonly isRotated?: boolean;
}

export interface FloatCell extends TextCell {
  /** A letter that the legend explains. */
  readonly footnote?: string;
}

export interface FloatTable {
  /** Gives the file tables/NAME.tex and the label tab:NAME. */
  readonly name: string;
  readonly caption: string;
  /** How many of the first columns are repeated if the table is too wide for one float. */
  readonly repeated: number;
  readonly columns: readonly FloatColumn[];
  /** A row with only one cell is a heading for the rows below it. */
  readonly rows: readonly (readonly FloatCell[])[];
  /** Printed under each float. */
  readonly legend: string;
  readonly notes: readonly string[];
}

/** These sizes are for the class `article` at 10 points, whose text is 345 by 550 points. */
const FONT_SIZE = 8;
const TEXT_WIDTH = 345;
const ROTATED_HEIGHT = 75;
const MAX_LINES = 46;
/** A table that is only a little too long is scaled down, and stays in one piece. */
const MAX_LINES_IF_WHOLE = 58;
const MAX_COLUMNS = 10;
const MAX_NOTE_LINES = 9;

const linesOf = (text: string, width: number): string[] =>
  wrapped(text, (width * widthOf(text)) / (widthOf(asPrinted(text)) || 1), FONT_SIZE);

const stacked = (lines: readonly string[], alignment: string, anchor: "t" | "b" | "c"): string =>
  lines.length > 1
    ? `\\begin{tabular}[${anchor}]{@{}${alignment}@{}}${lines.join("\\\\")}\\end{tabular}`
    : lines.join("");

const headingText = ({ heading, alignment, width, isRotated }: FloatColumn): string =>
  isRotated
    ? `\\rotatebox{90}{${stacked(linesOf(heading, ROTATED_HEIGHT).map(pdflatexLine), "l", "c")}}`
    : stacked(linesOf(heading, width).map(pdflatexLine), alignment, "b");

const cellLines = ({ text, isBold, footnote, details = [] }: FloatCell, width: number): string[] => [
  ...linesOf(text, width).map(
    (line, index, { length }) =>
      (isBold ? `\\textbf{${pdflatexLine(line)}}` : pdflatexLine(line)) +
      (footnote && index === length - 1 ? `\\textsuperscript{${footnote}}` : ""),
  ),
  ...details.map((detail) => `{\\scriptsize ${pdflatexLine(detail)}}`),
];

const rowOf = (cells: readonly FloatCell[], columns: readonly FloatColumn[]): { text: string; lines: number } => {
  const [first, second] = cells;
  if (first && !second) {
    const lines = cellLines(first, TEXT_WIDTH - 20).map((line) => `\\textit{${line}}`);
    const text = `\\addlinespace[2pt]\\multicolumn{${columns.length}}{@{}l}{${stacked(lines, "l", "t")}}`;
    return { text, lines: lines.length };
  }
  const all = Arr.zipWith(cells, columns, (cell, { width, alignment }) => ({
    lines: cellLines(cell, width),
    alignment,
  }));
  return {
    text: all.map(({ lines, alignment }) => stacked(lines, alignment, "t")).join(" & "),
    lines: Math.max(...all.map(({ lines }) => lines.length)),
  };
};

type Part = Pick<FloatTable, "columns" | "rows">;

const splitAcross = ({ columns, rows, repeated }: FloatTable): Part[] => {
  const others = columns.map((_, index) => index).slice(repeated);
  const perPart = Math.ceil(others.length / Math.ceil(others.length / MAX_COLUMNS));
  return Arr.chunksOf(others, perPart).map((shown) => {
    const picked = <A>(cells: readonly A[]): A[] => cells.filter((_, at) => at < repeated || shown.includes(at));
    return { columns: picked(columns), rows: rows.map(picked) };
  });
};

/** The parts are about equally long, and a heading stays with the row below it. */
const splitDown = ({ columns, rows }: Part): Part[] => {
  const heights = rows.map((row) => rowOf(row, columns).lines);
  const total = heights.reduce((sum, height) => sum + height, 0);
  const perPart = total <= MAX_LINES_IF_WHOLE ? total : total / Math.ceil(total / MAX_LINES);
  const parts: (typeof rows)[number][][] = [];
  let above = 0;
  for (const [index, row] of rows.entries()) {
    if (above >= parts.length * perPart && rows[index - 1]?.length !== 1) parts.push([]);
    parts.at(-1)?.push(row);
    above += heights[index] ?? 1;
  }
  return parts.map((own) => ({ columns, rows: own }));
};

const tabularOf = ({ columns, rows }: Part): string[] => [
  "\\sbox0{%",
  `\\begin{tabular}{@{}${columns.map(({ alignment }) => alignment).join("")}@{}}`,
  "\\toprule",
  `${columns.map(headingText).join(" & ")} \\\\`,
  "\\midrule",
  ...rows.map((row) => `${rowOf(row, columns).text} \\\\`),
  "\\bottomrule",
  "\\end{tabular}}%",
  "\\ifdim\\wd0>\\linewidth\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi",
  "\\ifdim\\dimexpr\\ht0+\\dp0>0.75\\textheight\\sbox0{\\resizebox*{!}{0.75\\textheight}{\\usebox0}}\\fi",
  "\\usebox0",
];

export const TABLES_FOLDER = "tables";

/** It holds the file's path, so that an export never takes an author's renamed copy for a file of its own. */
export const tableSignature = (path: string): string => `% Titer's ${path}`;

export const floatFile = (table: FloatTable): ManuscriptFile => {
  const { name, caption, legend, notes } = table;
  const path = `${TABLES_FOLDER}/${name}.tex`;
  const parts = splitAcross(table).flatMap(splitDown);
  // A float cannot run on to the next page, so long notes follow it as an ordinary paragraph.
  const notesFit = linesOf([legend, ...notes].join(" "), TEXT_WIDTH).length <= MAX_NOTE_LINES;
  const floats = parts.flatMap((part, index) => [
    "\\begin{table}[htbp]",
    index === 0
      ? `\\caption{${pdflatexText(caption)}}\\label{tab:${name}}`
      : "\\centerline{\\tablename~\\thetable, continued}",
    "\\smallskip\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}",
    ...tabularOf(part),
    "\\par\\smallskip\\raggedright",
    ...[legend, ...(notesFit && index === parts.length - 1 ? notes : [])].map(pdflatexText),
    ...(notesFit ? [] : ["Further notes follow in the text."]),
    "\\par",
    "\\end{table}",
  ]);
  const longNotes = [
    "\\par{\\footnotesize\\raggedright\\textbf{Notes to \\tablename~\\thetable.}",
    ...notes.map(pdflatexText),
    "\\par}",
  ];
  const head = `${tableSignature(path)}. It needs \\usepackage{booktabs,graphicx}.`;
  return {
    path,
    signature: tableSignature(path),
    content: [head, ...floats, ...(notesFit ? [] : longNotes), ""].join("\n"),
  };
};
