// Compares a figure of a format 1 leaderboard with the leaderboard. The figure may hold only the markup that the released
// Titer wrote, and exactly the text that it wrote. Positions, colours and the numbers on the axes are not compared.
import type { Leaderboard } from "../../leaderboard/leaderboard.ts";
import { type FigureText, FORMAT_1_FIGURES } from "./figure-text.ts";

const ATTRIBUTE = new RegExp(
  [
    '(?:[xy][12]?|c[xy]|width|height|points|viewBox)="[-+\\w., ]*"',
    '(?:r|stroke-width|stroke-dasharray|fill-opacity)="[\\d. ]+"',
    '(?:fill|stroke)="(?:none|#[0-9a-f]{6})"',
    'transform="(?:translate\\([-+\\w. ]+\\)|rotate\\(-[49]0\\))"',
    'font-size="1[01]"|font-weight="bold"|text-anchor="(?:middle|end)"',
    `font-family="Helvetica, Arial, 'Liberation Sans', sans-serif"`,
  ].join("|"),
);
const ATTRIBUTES = `(?: (?:${ATTRIBUTE.source}))*`;
const DOCUMENT = new RegExp(`^<svg xmlns="http://www\\.w3\\.org/2000/svg"${ATTRIBUTES}>(.*)</svg>\n$`, "s");
const TEXT = new RegExp(`<(title|text)${ATTRIBUTES}>([^<]*)</\\1>\n`, "g");
const SHAPE = new RegExp(`<(?:g|line|polyline|rect|circle)${ATTRIBUTES}/>\n|<g${ATTRIBUTES}>|</g>\n`, "g");
const MARKUP = new RegExp(`${TEXT.source}|${SHAPE.source}`, "g");
const TICK = /font-size="10" fill="#5c6775" text-anchor="\w+">[−$]?\d[\d.,]*(?:e\+\d+)?<\/text>/;

const unescaped = (text: string): string =>
  text.replace(/&#(34|38|60|62);/g, (_, code) => String.fromCharCode(Number(code)));

/** A figure shows a character that XML can't hold as a space. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

/** Even the narrowest label keeps this many characters at each end. */
const MIN_KEPT = 5;

/** A long label is shortened in the middle. */
const isLabelFor = (label: string, text: string): boolean =>
  label === text ||
  [...label.matchAll(/…/g)].some(({ index }) => {
    const [start, end] = [label.slice(0, index), label.slice(index + 1)];
    return Math.min(start.length, end.length) >= MIN_KEPT && text.startsWith(start) && text.endsWith(end);
  });

const matches = (found: FigureText, { tag, text }: FigureText): boolean =>
  found.tag === tag && (tag === "title" ? found.text === printable(text) : isLabelFor(found.text, printable(text)));

/** A footnote is wrapped at its spaces, and a word that is longer than a line is shortened. */
const isFootnoteFor = (footnote: string, notes: readonly string[]): boolean => {
  const [found, words] = [footnote.split(" "), printable(notes.join(" ")).split(" ")];
  return found.length === words.length && found.every((word, index) => isLabelFor(word, words[index] ?? ""));
};

/** Lists the markup and text that the figure should not have, and the text that it lacks. */
export const faultsInFigure = (path: string, svg: string, board: Leaderboard): string[] => {
  const [body, describe, table] = [DOCUMENT.exec(svg)?.[1], FORMAT_1_FIGURES.get(path), board.tables[0]];
  if (body === undefined || describe === undefined || table === undefined) return [svg];
  const foreign = body.replace(MARKUP, "");
  if (foreign !== "") return [foreign];

  const found = [...body.matchAll(TEXT)]
    .filter(([element]) => !TICK.test(element))
    .map(([, tag, text = ""]): FigureText => ({ tag: tag === "title" ? "title" : "text", text: unescaped(text) }));
  const { texts, notes } = describe(board, table);
  const wrong = texts.flatMap((expected, index) => {
    const own = found[index];
    return own && matches(own, expected) ? [] : [(own ?? expected).text];
  });
  const lines = found.slice(texts.length);
  const footnote = lines.map(({ text }) => text).join(" ");
  return lines.every(({ tag }) => tag === "text") && isFootnoteFor(footnote, notes) ? wrong : [...wrong, footnote];
};
