// Removes Markdown and LaTeX from a reply. Every repetition in these patterns is bounded or can't backtrack, so they
// run in linear time.

const LATEX_STYLE = /\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm))\{([^{}]{0,500})\}/g;
const BOX = /\\boxed\{((?:[^{}]|\{[^{}]{0,100}\}){0,500})\}/g;
const MATH = /\$\$?([^$\n]{1,500})\$\$?/g;
// Inside a word, * and _ are not emphasis: HLA-B*57, 2*3, not_urgent.
const EMPHASIS = /\*\*|(?<![\p{L}\p{N}])[*_]{1,3}|[*_]{1,3}(?![\p{L}\p{N}])/gu;

/** Lines are trimmed, and blank ones dropped. What was in a `\boxed{}` comes after `beforeBoxed`. */
export const plainText = (text: string, beforeBoxed = ""): string =>
  text
    .normalize("NFC")
    .replace(LATEX_STYLE, "$1")
    .replace(MATH, "$1")
    .replace(BOX, `${beforeBoxed}$1`)
    .replace(/```\w{0,20}$|`|\$\$|\\[()[\]]/gm, "")
    .replace(/\\[ ,;]/g, " ")
    .replaceAll("\\%", "%")
    .replace(EMPHASIS, "")
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replaceAll("：", ":")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(/^ ?#{1,6} /gm, "")
    .trim();
