// A row's own list of things that a reply should or should not do, each worth some points, as in HealthBench.

import { type InputError, inputError } from "../base/errors.ts";
import { findColumn } from "../base/formats/columns.ts";
import { childrenOf } from "../base/formats/nested.ts";
import { sumOf } from "../base/statistics/moments.ts";
import { quoted } from "../base/wording.ts";
import type { Instance } from "./records.ts";

export type Checklist = {
  readonly field: string;
  /** A reply loses this much for being longer than `center` characters, and gains it for being shorter. */
  readonly lengthPenalty: { readonly center: number; readonly per_500_characters: number } | null;
};

interface Item {
  /** The item as a judge sees it, with its points. */
  readonly shown: string;
  /** Negative for what a reply should not do. */
  readonly points: number;
}

/** Reads an instance's checklist. It throws an `InputError` if the list is missing or malformed. */
export const itemsOf = ({ id, fields }: Instance, field: string): Item[] => {
  const column = findColumn(field, Object.keys(fields));
  if (column === undefined)
    throw inputError({ file: "data" }, `it has no column ${quoted(field)}.`, 'Set "checklist" to one that it has.');
  const fault = (problem: string): InputError =>
    inputError(
      { file: "data" },
      `the checklist of instance ${id} ${problem}.`,
      'Write it like [{"criterion": "…", "points": 5}], or leave the row out with "filter".',
    );
  const items = (childrenOf(fields[column] ?? "") ?? []).map(([, cell], index): Item => {
    const item = new Map(childrenOf(cell));
    const [text = "", points = ""] = [item.get("criterion") ?? item.get("criterion_text"), item.get("points")];
    if (text.trim() === "" || !/^-?\d{1,9}(\.\d+)?$/.test(points))
      throw fault(`lacks the criterion or the points of item ${index + 1}`);
    return { shown: `[${points}] ${text}`, points: Number(points) };
  });
  if (!items.some(({ points }) => points > 0)) throw fault("has no points to earn");
  return items;
};

/** The points that were earned, as a share of those that could be. Penalties can take it below 0. */
export const checklistScore = (
  { field, lengthPenalty }: Checklist,
  instance: Instance,
  reply: string,
  earned: readonly number[],
): number => {
  const share = sumOf(earned) / sumOf(itemsOf(instance, field).map(({ points }) => Math.max(0, points)));
  return lengthPenalty
    ? share - lengthPenalty.per_500_characters * (([...reply].length - lengthPenalty.center) / 500)
    : share;
};
