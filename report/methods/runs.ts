// A study's results as its methods see them, and the words for which of them a statement is true of. Grouping results
// by what is said of them is what makes the methods one account, and not a paragraph for each run.
import * as Arr from "effect/Array";
import { getOrCreate } from "../../base/collections.ts";
import { counted } from "../../base/wording.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { displayName } from "../display.ts";
import { benchmarkTitle } from "../leaderboard/columns.ts";
import type { Cell, Column } from "../leaderboard/leaderboard.ts";
import type { Study } from "../paper/study.ts";
import type { Prose } from "./document.ts";
import { listAll } from "./phrases.ts";

export type Run = Study["results"][number] & {
  readonly cell: Cell;
  readonly column: Column;
  /** The names that the reader sees for its model and its benchmark. */
  readonly model: string;
  readonly benchmark: string;
};

export type Runs = Arr.NonEmptyReadonlyArray<Run>;

/** In the order of the leaderboard's columns, and then of the runs' names. */
export const runsOf = ({ board, results }: Study): Run[] => {
  const sorted = results.toSorted((a, b) => (a.manifest.name < b.manifest.name ? -1 : 1));
  return board.columns.flatMap((column) =>
    sorted.flatMap((result) => {
      const cell = board.cells.find(({ manifest, column: id }) => manifest === result.id && id === column.id);
      return cell
        ? [{ ...result, cell, column, model: displayName(board, cell.model), benchmark: benchmarkTitle(column) }]
        : [];
    }),
  );
};

/** Groups in the order of first appearance. An item may have several keys, or none. */
export const groupedBy = <Item>(
  items: readonly Item[],
  keysOf: (item: Item) => string | readonly string[],
): [string, Arr.NonEmptyReadonlyArray<Item>][] => {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const key of new Set([keysOf(item)].flat())) getOrCreate(groups, key, () => []).push(item);
  return [...groups].flatMap(([key, group]) =>
    Arr.isNonEmptyArray(group) ? [[key, group] as [string, typeof group]] : [],
  );
};

export const byBenchmark = (runs: readonly Run[]): Runs[] =>
  groupedBy(runs, ({ column }) => column.benchmark).map(([, group]) => group);

export const byColumn = (runs: readonly Run[]): Runs[] =>
  groupedBy(runs, ({ column }) => column.id).map(([, group]) => group);

/** Whether `some` has every run that shares its value of `field` with one of them. */
const takesWhole = (some: readonly Run[], all: readonly Run[], field: (run: Run) => string): boolean => {
  const values = new Set(some.map(field));
  return all.filter((run) => values.has(field(run))).length === some.length;
};

/** Names a benchmark if all of its columns are among these, and otherwise those of its columns that are. */
export const benchmarksPhrase = (some: readonly Run[], all: readonly Run[]): string =>
  listAll(
    byBenchmark(some).flatMap((own) => {
      const columns = byColumn(all.filter(({ column }) => column.benchmark === own[0].column.benchmark));
      return byColumn(own).length === columns.length ? own[0].benchmark : own.map(({ column }) => column.title);
    }),
  );

/** For example, " on PubMedQA" or " for local/a on MedQA". It is empty if `some` are all the runs. */
export const scopeOf = (some: readonly Run[], all: readonly Run[], preposition = "on"): string => {
  if (some.length === all.length) return "";
  if (takesWhole(some, all, ({ column }) => column.id)) return ` ${preposition} ${benchmarksPhrase(some, all)}`;
  if (takesWhole(some, all, ({ model }) => model)) return ` for ${listAll(some.map(({ model }) => model))}`;
  const perModel = groupedBy(some, ({ model }) => model);
  return groupedBy(perModel, ([, own]) => benchmarksPhrase(own, all))
    .map(([where, models]) => ` for ${listAll(models.map(([model]) => model))} on ${where}`)
    .join(", and");
};

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Makes a sentence of a clause that starts in lower case, with its scope in front if it has one. */
export const scoped = (scope: string, clause: string): string =>
  `${capitalized(scope ? `${scope.trim()}, ${clause}` : clause)}.`;

/** One sentence for each different clause that `clauseOf` gives, which says of which runs it is true. */
export const statements = (
  runs: readonly Run[],
  clauseOf: (manifest: Manifest) => string | false | undefined,
): string[] =>
  groupedBy(runs, ({ manifest }) => clauseOf(manifest) || []).map(([clause, some]) =>
    scoped(scopeOf(some, runs), clause),
  );

/** Joins phrases that may have commas of their own: "a; b; and c". */
export const inSeries = (phrases: readonly Prose[]): Prose =>
  phrases.flatMap((phrase, index) => {
    const isLast = index === phrases.length - 1;
    return [index === 0 ? "" : phrases.length === 2 ? ", and " : isLast ? "; and " : "; ", phrase].flat();
  });

/** Each different value with the runs that have it, such as "accuracy on MedQA, and rouge_l on MedDialog". */
export const valuesPhrase = (runs: readonly Run[], phraseOf: (run: Run) => Prose, preposition?: string): Prose =>
  inSeries(
    groupedBy(runs, (run) => JSON.stringify(phraseOf(run))).map(([, some]) =>
      [phraseOf(some[0]), scopeOf(some, runs, preposition)].flat(),
    ),
  );

const NUMBERS = "no one two three four five six seven eight nine".split(" ");

/** Journals spell out numbers below ten. */
export const spelled = (count: number, noun: string, plural?: string): string =>
  counted(count, noun, plural).replace(/^\d(?= )/, (digit) => NUMBERS[Number(digit)] ?? digit);
