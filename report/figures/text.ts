// Measures, shortens and places text in figures. Widths are estimates for Helvetica, because measuring a real font
// would make the layout depend on the machine.
import { type Attributes, COLOURS, type Shape, shape } from "./svg.ts";

const FONT_SIZE = 11;
export const SMALL = { "font-size": 10, fill: COLOURS.muted } as const;
export const BOLD = { "font-weight": "bold" } as const;
export const CENTRED = { "text-anchor": "middle" } as const;
export const ALIGN_RIGHT = { "text-anchor": "end" } as const;

/** The approximate widths of characters, in ems. */
const EMS: readonly (readonly [RegExp, number])[] = [
  [/[ijlftI .,:;'!|/()[\]]/, 0.29],
  [/[r-]/, 0.34],
  [/[mwMW@%…]/, 0.9],
  [/[A-Z&]/, 0.7],
  [/[\u2e80-\u{10ffff}]/u, 1.05],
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

/** Shortens a text to fit a width. It cuts from the middle, since long names tend to differ at their ends. */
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

const LINE_HEIGHT = 13;

/** Wraps a text in small type into lines, starting at `y`. */
export const footnote = (x: number, y: number, width: number, text: string): { lines: Shape[]; bottom: number } => {
  const lines: string[] = [];
  for (const word of text.split(" ").map((each) => shortenToFit(each, width, 10))) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`, 10) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return {
    lines: lines.map((each, index) => label(x, y + (index + 0.5) * LINE_HEIGHT, each, SMALL)),
    bottom: y + lines.length * LINE_HEIGHT,
  };
};
