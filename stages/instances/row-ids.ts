// Checks the column that a benchmark names as `id_field`. Its values are text from the data, so they stay in the rows.
import { fromData } from "../../base/marked-text.ts";
import { quoted } from "../../base/wording.ts";
import type { Instance } from "../records.ts";
import type { Fault } from "./choices.ts";

/** What identifies a row, or `undefined` if its id is empty. Spaces around an id don't count. */
export const rowIdOf = (fields: Instance["fields"], columns: readonly string[]): string | undefined => {
  const cells = columns.map((column) => fields[column]?.trim() ?? "");
  return cells.length === 0 || cells.includes("") ? undefined : JSON.stringify(cells);
};

/** Returns a function to call with each row in order, and with the words that tell the user where that row is. */
export const idChecker = (
  columns: readonly [string, ...string[]],
): ((fields: Instance["fields"], where: string) => Fault | undefined) => {
  const [column] = columns;
  const seen = new Map<string, string>();
  return (fields: Instance["fields"], where: string): Fault | undefined => {
    const id = rowIdOf(fields, columns);
    if (id === undefined)
      return { problem: "has an empty id.", fix: 'Fill in the column that "id_field" names, or name another.' };
    const earlier = seen.get(id);
    seen.set(id, where);
    if (earlier === undefined) return undefined;
    return {
      problem: `repeats the id ${fromData(quoted(fields[column] ?? ""))} of ${earlier}.`,
      fix: 'Give each row its own "id_field". For rows that belong together, such as one patient\'s, use "cluster_by".',
    };
  };
};
