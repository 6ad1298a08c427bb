// Escapes users' text for CSV, Markdown, LaTeX, regular expressions and file names, so that it is never taken for a
// formula or for markup.

const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** A leading apostrophe stops a spreadsheet from running the cell as a formula. */
const csvCell = (cell: string | number | null): string => {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
};

export const csvLine = (cells: readonly (string | number | null)[]): string => `${cells.map(csvCell).join(",")}\n`;

/** An underscore inside a word does not start emphasis, so it is left alone and metric names stay readable. */
export const markdownText = (text: string): string =>
  oneLine(text).replace(/[\\`*[\]<>|&~#$!]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g, "\\$&");

/** The source of a regular expression that matches exactly this text. */
export const regExpText = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Characters that are written as commands. Braces are among them because BibTeX counts even escaped braces. */
const LATEX_WORDS: Readonly<Record<string, string>> = {
  "\\": "textbackslash",
  "{": "textbraceleft",
  "}": "textbraceright",
  "~": "textasciitilde",
  "^": "textasciicircum",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
};

export const latexText = (text: string): string =>
  oneLine(text)
    .replace(/[\\{}~^<>|&%$#_]/g, (mark) => (LATEX_WORDS[mark] ? `\\${LATEX_WORDS[mark]}{}` : `\\${mark}`))
    // After a LaTeX line break, a leading "[" or "*" would be read as an option of the break.
    .replace(/^\s*[[*]/, "{}$&");

/** A file name that is valid on every system, and is neither a hidden file nor a Windows device such as "con". */
export const portableName = (name: string): string =>
  name
    .replace(/[^A-Za-z0-9._-]+/g, "_")
    .slice(-80)
    .replace(/^$|^[.-]|\.$/g, "_")
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, "_");
