// Turns any text into LaTeX that pdfLaTeX compiles with no package. pdfLaTeX stops at a character that its fonts lack,
// and runs into the margin at a name that it cannot break.
import { latexText } from "../../base/escaping.ts";

const GREEK_NAMES =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon phi chi psi omega";

/** Characters that the fonts for mathematics have. Their text forms would need a font that is not always installed. */
const MATH: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    GREEK_NAMES.split(" ").map((name, index) => [String.fromCharCode(0x3b1 + index), name === "-" ? "o" : `\\${name}`]),
  ),
  Δ: "\\Delta",
  Σ: "\\Sigma",
  Ω: "\\Omega",
  µ: "\\mu",
  "−": "-",
  "±": "\\pm",
  "×": "\\times",
  "≥": "\\geq",
  "≤": "\\leq",
  "≈": "\\approx",
  "≠": "\\neq",
  "→": "\\rightarrow",
  "°": "^\\circ",
  "†": "\\dagger",
  "‡": "\\ddagger",
  "§": "\\mathsection",
  $: "\\mathdollar",
};

/** ASCII, common punctuation, and the Latin letters that LaTeX's default font encoding has or can put together. */
const PRINTABLE = /[\p{ASCII}\u00a0¡¿£©®²³¼½¾·•€™–—‘’“”…À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ģĨ-ĭİıĹ-ľŁ-ňŌ-ťŨ-űŴ-žȘ-ț]/u;

const canPrint = (character: string): boolean => PRINTABLE.test(character) || Object.hasOwn(MATH, character);

/** A letter loses the accents that pdfLaTeX lacks. Any other character is shown as its code point. */
const substituteFor = (character: string): string => {
  const bare = character.normalize("NFKD").replace(/\p{M}/gu, "");
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return /^[ -~]+$/.test(bare) ? bare : `[U+${code}]`;
};

const charactersOf = (text: string): string[] => [...text.normalize("NFC")];

/** The text as pdfLaTeX shows it. */
export const asPrinted = (text: string): string =>
  charactersOf(text)
    .map((character) => (canPrint(character) ? character : substituteFor(character)))
    .join("");

const commandFor = (character: string, previous: string | undefined): string => {
  if (Object.hasOwn(MATH, character)) return `\\ensuremath{${MATH[character]}}`;
  if (character === '"') return "\\texttt{\\char34}";
  // TeX would join two hyphens into a dash.
  if (character === "-" && previous === "-") return "{}-";
  if (character === "[" || character === "*") return previous === undefined ? `{}${character}` : character;
  if (canPrint(character)) return latexText(character);
  // Only XeLaTeX and LuaLaTeX define \Umathchar, and they can print any character that the author's font has.
  return `\\ifdefined\\Umathchar{}${latexText(character)}\\else{}${latexText(substituteFor(character))}\\fi{}`;
};

/** For a text that stays on one line. */
export const pdflatexLine = (text: string): string =>
  charactersOf(text)
    .map((character, index, all) => commandFor(character, all[index - 1]))
    .join("");

/** A word that is longer than this is taken to be a name or an address. */
const LONG_WORD = 20;
/** Such a word may be broken after a mark that joins its parts, or after eight characters with no such mark. */
const WORD_PART = /[^/_,:=.-]{1,8}[/_,:=.-]*|[/_,:=.-]+/gu;

/**
 * A line that is broken here may end short, and the stretch is finite so that TeX still prefers a full line. If it is
 * not broken, the two spaces cancel each other.
 */
const BREAK = "\\nobreak\\hskip0pt plus4em\\penalty100\\hskip0pt plus-4em\\relax{}";

/** LaTeX draws these with a rule or takes them from another font. Only the typewriter font has them as characters. */
const NOT_IN_TEXT_FONTS = /([_{}<>|\\^~])/;

/** For text that a reader may copy from the page, such as an address or a prompt. */
const copyable = (text: string): string =>
  text
    .split(NOT_IN_TEXT_FONTS)
    .map((part, index) => (index % 2 === 0 ? pdflatexLine(part) : `\\texttt{\\char${part.charCodeAt(0)}}`))
    .join("");

const breakable = (word: string, isCode: boolean): string => {
  const printed = asPrinted(word);
  const written = isCode || word.includes("://") ? copyable : pdflatexLine;
  if (printed.length <= LONG_WORD) return written(word);
  const parts = printed === word ? (word.match(WORD_PART) ?? []) : charactersOf(word);
  return parts.map(written).join(BREAK);
};

const wordsOf = (text: string, isCode: boolean): string =>
  text
    .split(/[ \p{Cc}\u2028\u2029]+/u)
    .map((word) => breakable(word, isCode))
    .join(" ");

/** For the text of a paragraph. */
export const pdflatexText = (text: string): string => wordsOf(text, false);

/** For a line of a prompt, in the typewriter font. */
export const pdflatexCode = (text: string): string => wordsOf(text, true);
