// Finds a question's options in one cell: a list, an object with a key for each, or lettered text.
import { childrenOf } from "../../base/formats/nested.ts";
import { LETTERS } from "../task.ts";

const ON_LINES = /^[ \t]*\(?([A-Z]|[a-z](?=[.):][ \t]))[.):][ \t]*/gm;
const IN_BRACKETS = /(?<=^|\s)\(([A-Z])\)\s+/gi;
const IN_A_LINE = /(?<=^|\s)([A-Z])[.)](?=\s)/g;

const SPECIES = /^(coli|faec(alis|ium)|histolytica|diff(icile)?|albicans|jejuni|trachomatis|pylori|influenzae)\b/;
const CATCH_ALL = /^(none|all|both|neither)\b/;

const textsAfter = (run: readonly RegExpExecArray[], text: string): string[] =>
  run.map((found, index) => text.slice(found.index + found[0].length, run[index + 1]?.index).trim());

const startsSmall = (option: string): boolean => /^\p{Ll}/u.test(option);

/**
 * Finds the longest sequence of markers A, B, C and so on. Of two equally long ones the last is used, since the
 * question itself may mention "(A)".
 */
const letteredBy = (marker: RegExp, text: string): string[] => {
  const markers = [...text.matchAll(marker)];
  const runs = new Map<number, RegExpExecArray[]>();
  for (const found of markers) {
    const position = LETTERS.indexOf(found[1]?.toUpperCase() ?? "");
    const before = position === 0 ? [] : runs.get(position - 1);
    // "(C) both (A) and (B)" starts a shorter run, and leaves the longer one as it is.
    if (before && before[0] !== (runs.get(position)?.[0] ?? null)) runs.set(position, [...before, found]);
  }
  const run = runs.get(runs.size - 1) ?? [];
  const options = textsAfter(run, text);
  if (marker === IN_BRACKETS) return options;
  // "D. Toxigenic E. coli" has no fifth option, and "A. Hepatitis B. B. Hepatitis C." could be cut in two ways.
  const last = options.at(-1) ?? "";
  const standsOut = startsSmall(last) && !options.slice(0, -1).some(startsSmall);
  if (standsOut && SPECIES.test(last)) return textsAfter(run.slice(0, -1), text);
  const isRepeated = markers.some((found) => !run.includes(found) && run.some(([, letter]) => letter === found[1]));
  return marker === IN_A_LINE && (isRepeated || (standsOut && !CATCH_ALL.test(last))) ? [] : options;
};

/** Removes the letters from options like ["A. Liver", "B. Lung"], which would otherwise be lettered twice. */
const withoutLetters = (options: string[]): string[] => {
  const bare = options.map((option, index) => new RegExp(`^\\(?${LETTERS[index]}[.):] +(.+)`, "s").exec(option)?.[1]);
  return bare.length > 1 && bare.every((option) => option !== undefined) ? bare : options;
};

/** The position of each key, if all are letters or all are numbers that count from 0 or from 1. */
const positionsOf = (keys: readonly string[]): number[] | undefined => {
  const first = keys.includes("0") ? 0 : 1;
  const positions = keys.every((key) => /^\d\d?$/.test(key))
    ? keys.map((key) => Number(key) - first)
    : keys.map((key) => LETTERS.indexOf(key.toUpperCase()));
  return positions.includes(-1) || new Set(positions).size < keys.length ? undefined : positions;
};

export const optionsIn = (cell: string): string[] => {
  const children = childrenOf(cell);
  if (children === undefined)
    return (
      [ON_LINES, IN_BRACKETS, IN_A_LINE].map((marker) => letteredBy(marker, cell)).find((found) => found.length > 1) ??
      []
    );
  const positions = positionsOf(children.map(([key]) => key)) ?? children.map((_, index) => index);
  const length = positions.reduce((most, position) => Math.max(most, position + 1), 0);
  return withoutLetters(Array.from({ length }, (_, position) => children[positions.indexOf(position)]?.[1] ?? ""));
};

/** Whether objects like `{ key: "C", text: … }` carry letters or numbers that differ from their places in the list. */
export const areOutOfOrder = (cell: string): boolean => {
  const items = (childrenOf(cell) ?? []).map(([, item]) => new Map(item.startsWith("{") ? childrenOf(item) : []));
  return [...(items[0]?.keys() ?? [])]
    .filter((key) => /^(\w*id|key|label|letter|index|idx|number|option)$/i.test(key))
    .map((key) => positionsOf(items.map((item) => item.get(key) ?? "")))
    .some(
      (positions) =>
        positions?.every((position) => position < items.length) &&
        positions.some((position, index) => position !== index),
    );
};
