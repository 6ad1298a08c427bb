// Formats numbers, lists and suggestions for messages.
import { distance } from "fastest-levenshtein";

/** Puts commas between thousands. `toLocaleString` would add 15 ms to every command, to load the locale data. */
export const withCommas = (number: number | string): string =>
  String(number).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${withCommas(count)} ${count === 1 ? noun : plural}`;

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const quoted = (text: string): string => JSON.stringify(shortened(text, 60));

/** The candidate of which `name` is most likely a misspelling. */
export const nearest = (name: string, candidates: readonly string[]): string | undefined => {
  const tolerance = name.length < 4 ? 1 : Math.max(2, Math.floor(name.length / 4));
  return candidates
    .map((candidate) => ({ candidate, gap: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ gap }) => gap <= tolerance)
    .sort((a, b) => a.gap - b.gap)[0]?.candidate;
};

export const didYouMean = (name: string, candidates: readonly string[]): string | undefined => {
  const guess = nearest(name, candidates);
  return guess === undefined ? undefined : `Did you mean ${quoted(guess)}?`;
};

export const suggestion = (name: string, candidates: readonly string[]): string =>
  didYouMean(name, candidates) ?? `Use one of: ${candidates.join(", ")}.`;

/** Gives "a, b and c". A list of more than `most` items ends in a count, such as "and 3 more". */
export const listed = (items: readonly string[], most = 6): string => {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
};

export const formatBytes = (bytes: number): string => {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return power === 0 ? counted(bytes, "byte") : `${(bytes / 1000 ** power).toFixed(1)} ${"kMGT"[power - 1]}B`;
};

/** Describes the counts that aren't zero, such as ["3 valid", "1 invalid"]. */
export const nonZero = (counts: Readonly<Record<string, number>>): string[] =>
  Object.entries(counts).flatMap(([kind, count]) =>
    count > 0 ? [`${withCommas(count)} ${kind.replaceAll("_", " ")}`] : [],
  );

/** Rounds to cents. A sum under ten cents gets two significant digits, so that it is not shown as zero. */
export const dollars = (sum: number): string => {
  const isSmall = sum > 0 && sum < 0.1;
  const digits = sum.toFixed(isSmall ? Math.min(100, 1 - Math.floor(Math.log10(sum))) : 2);
  return `$${withCommas(isSmall ? digits.replace(/0+$/, "") : digits)}`;
};
