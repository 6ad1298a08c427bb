// Maps rows under a time limit, for a benchmark whose `matches` or `remove` is a regular expression. One such as
// `^(\w+\s?)+$` would otherwise backtrack for years on a single sentence.
import { setImmediate } from "node:timers/promises";
import { type InputError, inputError } from "../../base/errors.ts";
import type { TableRow } from "../../base/formats/table.ts";
import { withinTime } from "../../base/time-limit.ts";
import { quoted } from "../../base/wording.ts";
import type { Mapping } from "../task.ts";

/** Setting a limit costs more than most matches do, so short rows share one. */
const GROUP_CHARACTERS = 16_000;
const GROUP_ROWS = 256;

const lengthOf = ({ fields }: TableRow): number => Object.values(fields).reduce((sum, cell) => sum + cell.length, 0);

/** A sound pattern such as `.*x` takes quadratic time, so long rows get longer: from 2 seconds up to 20. */
const millisecondsFor = (rows: readonly TableRow[]): number =>
  Math.min(
    20_000,
    rows.reduce((sum, row) => sum + lengthOf(row) ** 2 / 200_000, 2000),
  );

async function* inGroups(rows: AsyncIterable<TableRow>): AsyncGenerator<TableRow[]> {
  let [group, characters]: [TableRow[], number] = [[], 0];
  for await (const row of rows) {
    characters += lengthOf(row);
    if (group.push(row) < GROUP_ROWS && characters < GROUP_CHARACTERS) continue;
    yield group;
    [group, characters] = [[], 0];
  }
  yield group;
}

const patternsIn = ({ fields, filter }: Mapping): string[] => [
  ...fields.flatMap(([name, , { remove }]) => (remove === null ? [] : [`"remove" for ${quoted(name)}`])),
  ...filter.flatMap(({ field, matches }) => (matches === null ? [] : [`"matches" for ${quoted(field)}`])),
];

const tooSlow = (patterns: readonly string[], line: number | undefined): InputError =>
  inputError(
    line === undefined ? {} : { line },
    `the regular expression in ${patterns.join(" or ")} takes too long on this row.`,
    String.raw`Don't repeat a group that itself repeats: write [\w\s]+ in place of (\w+\s?)+.`,
  );

export async function* flatMapRows<A>(
  mapping: Mapping,
  rows: AsyncIterable<TableRow>,
  map: (row: TableRow) => Iterable<A>,
): AsyncGenerator<A> {
  const patterns = patternsIn(mapping);
  if (patterns.length === 0) {
    for await (const row of rows) for (const item of map(row)) yield item;
    return;
  }
  for await (const group of inGroups(rows)) {
    let line: number | undefined;
    const mapGroup = (): A[] =>
      group.flatMap((row) => {
        line = row.line;
        return [...map(row)];
      });
    yield* withinTime(millisecondsFor(group), mapGroup, () => tooSlow(patterns, line));
    // This lets the process handle Ctrl-C.
    await setImmediate();
  }
}
