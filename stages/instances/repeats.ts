// Merges rows that ask the same question. The merged row has the position of the first, and the answer and other cells
// of the last.
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { counted } from "../../base/wording.ts";
import { digestOfJson } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { Instance } from "../records.ts";

export type Row = Omit<Instance, "id">;

export interface Repeats {
  /** Call this for each row in order. It returns `undefined` for a row that is left out. */
  readonly merged: (row: Row) => Row | undefined;
  readonly inferred: () => string[];
}

export const KEEP_REPEATS: Repeats = { merged: (row: Row): Row => row, inferred: (): string[] => [] };

/** Reads the rows once in advance, so that only digests and the repeated rows are held in memory. */
export const findRepeats = <E>(
  rows: Records.Batches<Instance, E>,
  columns: readonly string[],
): Effect.Effect<Repeats, E> => {
  const keyOf = ({ fields }: Row): string => digestOfJson(columns.map((column) => fields[column] ?? ""));
  const seen = new Set<string>();
  const lasts = new Map<string, Row>();
  const tally = { collapsed: 0, disagreeing: 0 };
  const repeats: Repeats = {
    merged: (row: Row): Row | undefined => {
      const key = keyOf(row);
      const last = lasts.get(key);
      if (last === undefined) return row;
      if (row.correct !== last.correct) tally.disagreeing++;
      if (seen.delete(key)) return { ...last, fields: { ...row.fields, ...last.fields } };
      tally.collapsed++;
      return undefined;
    },
    inferred: (): string[] =>
      tally.collapsed + tally.disagreeing === 0
        ? []
        : [
            `${counted(tally.collapsed, "repeated row")} collapsed, and ${counted(tally.disagreeing, "answer")} overruled by a later one`,
          ],
  };
  return Effect.as(
    Records.forEach(rows, ({ id: _, ...row }) => {
      const key = keyOf(row);
      if (seen.has(key))
        lasts.set(key, { ...row, fields: Rec.filter(row.fields, (_, name) => !columns.includes(name)) });
      seen.add(key);
    }),
    repeats,
  );
};
