// Filters, sorts and searches a result's instances.
import { turnText } from "../../../base/transcript.ts";
import { FLAGS, type Flag, type Question, type ShownTrial } from "../data.ts";
import { hasText, type Side, type Sides } from "./sides.ts";
import type { Query } from "./text-search.ts";

export interface Filter {
  readonly name: string;
  readonly title: string;
  readonly keeps: (position: number) => boolean;
}

export const FLAG_TITLES: Readonly<Record<Flag, string>> = {
  unparsed: "Unparsed",
  cut_short: "Cut short or refused",
  judges_disagree: "Judges disagree",
  no_verdict: "A judge failed",
};

const gapAt = (first: Side, second: Side | undefined, position: number): number | null => {
  const [a, b] = [first.valueAt(position), second?.valueAt(position) ?? null];
  return a === null || b === null ? null : Math.abs(a - b);
};

export const filtersFor = ([first, second]: Sides): Filter[] => {
  const filter = (name: string, title: string, keeps: Filter["keeps"]): Filter => ({ name, title, keeps });
  return [
    filter("", "All", () => true),
    ...(first.isWrongAt ? [filter("wrong", "Wrong", first.isWrongAt)] : []),
    ...first.index.known.map((flag) => filter(flag, FLAG_TITLES[flag], (at) => (first.flagsAt(at) & FLAGS[flag]) > 0)),
    ...(first.index.ids.some((_, at) => first.valueAt(at) === null)
      ? [filter("missing", "No score", (at) => first.valueAt(at) === null)]
      : []),
    ...(second ? [filter("differ", "Scores differ", (at) => Boolean(gapAt(first, second, at)))] : []),
  ];
};

export const ordersFor = (second: Side | undefined): (readonly [string, string])[] => [
  ["", "As in the data"],
  ["lowest", "Lowest score first"],
  ["highest", "Highest score first"],
  ...(second ? [["gap", "Widest gap first"] as const] : []),
];

export const sortInstances = (
  positions: readonly number[],
  order: string,
  [first, second]: Sides,
): readonly number[] => {
  if (!ordersFor(second).some(([name]) => name && name === order)) return positions;
  const keyOf = (position: number): number => {
    const value = order === "gap" ? gapAt(first, second, position) : first.valueAt(position);
    return value === null ? Number.MAX_VALUE : order === "lowest" ? value : -value;
  };
  const keys = new Map(positions.map((position) => [position, keyOf(position)]));
  return positions.toSorted((a, b) => (keys.get(a) ?? 0) - (keys.get(b) ?? 0));
};

/** All the text that a search looks at. */
export const textsOf = (question: Question | undefined, trials: readonly ShownTrial[]): string[] => [
  ...(question ? [question.prompt, ...question.references] : []),
  ...(question ? [...question.before, ...question.fields].map(([, text]) => text) : []),
  ...trials.flatMap(({ transcript = [], completions, verdicts }) => [
    ...transcript.map(turnText),
    ...completions.flatMap(({ text, reasoning = "", context = [] }) => [text, reasoning, ...context]),
    ...verdicts.flatMap(({ explanations = [], items = [], replies }) => [
      ...explanations,
      ...items.flatMap(({ item, explanation }) => [item, explanation]),
      ...replies,
    ]),
  ]),
];

const isMatch = async (position: number, query: Query, sides: Sides): Promise<boolean> => {
  for (const { index, questionAt, trialsAt } of sides)
    if (hasText(index) && textsOf(await questionAt(position), await trialsAt(position)).some(query.find)) return true;
  return false;
};

const REPORT_EVERY_MS = 150;

/**
 * Yields the matches so far, with the share of instances searched. A query that is an instance's id matches only that
 * instance, and loads no text.
 */
export async function* searchInstances(
  positions: readonly number[],
  query: Query,
  sides: Sides,
): AsyncGenerator<{ readonly found: readonly number[]; readonly done: number }> {
  const named = sides[0].index.ids.indexOf(query.text);
  if (query.text === "" || named >= 0) {
    yield { found: named >= 0 ? positions.filter((position) => position === named) : positions, done: 1 };
    return;
  }
  const found: number[] = [];
  let reported = performance.now();
  for (const [count, position] of positions.entries()) {
    if (await isMatch(position, query, sides)) found.push(position);
    if (performance.now() - reported < REPORT_EVERY_MS) continue;
    yield { found: [...found], done: count / positions.length };
    // This pause lets the browser draw the page and handle typing.
    await new Promise((resume) => setTimeout(resume));
    reported = performance.now();
  }
  yield { found, done: 1 };
}
