// Measures, wraps and places text in figures. Widths are estimates for Helvetica, because measuring a real font would
// make the layout depend on the machine. Figures never shorten a name, since any part of it may be what sets it apart.
import { type Attributes, COLOURS, type Shape, shape } from "./svg.ts";

const FONT_SIZE = 11;
export const SMALL_SIZE = 10;
/** Bold text is measured as if it had this size, because its letters are wider. */
export const BOLD_SIZE = 12.2;
export const LINE_HEIGHT = 13;

export const SMALL = { "font-size": SMALL_SIZE, fill: COLOURS.muted } as const;
export const BOLD = { "font-weight": "bold" } as const;
export const CENTRED = { "text-anchor": "middle" } as const;
export const ALIGN_RIGHT = { "text-anchor": "end" } as const;

/** The approximate widths of characters, in ems. They err on the wide side, so that labels don't touch. */
const EMS: readonly (readonly [RegExp, number])[] = [
  [/[ijlftI .,:;'!|/[\]]/, 0.28],
  [/[r()-]/, 0.34],
  [/[mwMжмфшщыю]/, 0.84],
  [/[W@%…—ЖМФШЩЫЮÆŒæœ]/, 1.02],
  [/[CDGHNOQRU]/, 0.78],
  [/[A-Z&]/, 0.68],
  [/\p{Lu}/u, 0.78],
  [/[\u2e80-\u{10ffff}]/u, 1.05],
  [/[^!-~]|[=+<>~]/, 0.6],
];

const emsOf = (letter: string): number => EMS.find(([letters]) => letters.test(letter))?.[1] ?? 0.56;

export const widthOf = (text: string, size = FONT_SIZE): number =>
  [...text].reduce((sum, letter) => sum + emsOf(letter), 0) * size;

export const widest = (texts: readonly string[], size = FONT_SIZE): number =>
  Math.max(0, ...texts.map((text) => widthOf(text, size)));

const charactersThatFit = (letters: readonly string[], width: number, size: number): string[] => {
  let used = 0;
  return letters.filter((letter) => {
    used += emsOf(letter) * size;
    return used <= width;
  });
};

/** Cuts the middle from a text, to fit a width. It is for labels on the page whose tooltip has the whole text. */
export const shortenToFit = (text: string, width: number, size = FONT_SIZE): string => {
  if (widthOf(text, size) <= width + 0.01) return text;
  const half = (width - size) / 2;
  return `${charactersThatFit([...text], half, size).join("")}…${charactersThatFit([...text].reverse(), half, size)
    .reverse()
    .join("")}`;
};

/** `y` is the middle of the line. The offset is added here because some SVG readers ignore `dominant-baseline`. */
export const label = (x: number, y: number, text: string, more: Attributes = {}): Shape =>
  shape("text", { x, y: y + 3.8, ...more }, text);

/** A line may end after a space, or else after a mark that joins the parts of a name, or else after any character. */
const BREAKS = [/(?<= )/, /(?<=[/_,:=-])/, /(?:)/u];

/** Splits a text into lines that fit a width. Nothing is lost but the spaces at the ends of lines. */
export const wrapped = (text: string, width: number, size = FONT_SIZE): string[] => {
  const fits = (part: string): boolean => widthOf(part.trimEnd(), size) <= width;
  const parts = BREAKS.reduce((own, at) => own.flatMap((part) => (fits(part) ? part : part.split(at))), [text]);
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last !== undefined && fits(last + part)) lines[lines.length - 1] = last + part;
    else lines.push(part);
  }
  return lines.map((each) => each.trimEnd());
};

/** Places lines one below the other. `top` is the upper edge of the first. */
export const paragraph = (x: number, top: number, lines: readonly string[], more: Attributes): Shape[] =>
  lines.map((each, index) => label(x, top + (index + 0.5) * LINE_HEIGHT, each, more));

/** Wraps a text in small type into lines, starting at `y`. */
export const footnote = (x: number, y: number, width: number, text: string): { lines: Shape[]; bottom: number } => {
  const lines = wrapped(text, width, SMALL_SIZE);
  return { lines: paragraph(x, y, lines, SMALL), bottom: y + lines.length * LINE_HEIGHT };
};
