// The scores for each value of a grouping column. Those values come from the data, so this output is as private as the
// data.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { getOrCreate } from "../../base/collections.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance, Membership, Values } from "../records.ts";
import { type ColumnsByNode, Scoreboard, type Scores } from "./scoreboard.ts";

export type Group = { readonly field: string; readonly value: string; readonly scores: Scores };

/** The name of a group of crossed columns. A cell that has the separator is quoted, so that no two groups share a name. */
const crossed = (cells: readonly string[]): string =>
  cells.map((cell) => (/[,"]|^$/.test(cell) ? JSON.stringify(cell) : cell)).join(", ");

/** A list of columns is crossed: it has a group for each combination of their values that occurs. */
type Config = { families: ColumnsByNode; columns: readonly (string | readonly string[])[] };
type Inputs = Record<string, Records.Records<Values | Membership | Instance>>;

export const groups: Stage<Config, Inputs, Records.Records<Group>, readonly Group[]> = {
  name: "summarize/groups",
  run: ({ families, columns }, inputs) =>
    Effect.gen(function* () {
      const boards = columns.map((column) => ({
        column,
        field: typeof column === "string" ? column : crossed(column),
        byValue: new Map<string, Scoreboard>(),
      }));
      yield* Records.forEach(Records.join(inputs), ({ instances, ...values }) => {
        const cellIn = (name: string): string => (instances as Instance).fields[name]?.trim() ?? "";
        for (const { column, byValue } of boards) {
          const value = typeof column === "string" ? cellIn(column) : crossed(column.map(cellIn));
          getOrCreate(byValue, value, () => new Scoreboard(families)).add(values);
        }
      });
      const found = boards.flatMap(({ field, byValue }) =>
        [...byValue].sort(([a], [b]) => (a < b ? -1 : 1)).map(([value, { scores }]) => ({ field, value, scores })),
      );
      return { output: yield* Records.write(Stream.make(found)), facts: found };
    }),
};
