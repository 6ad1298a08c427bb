// A path into a row: a column, then keys, positions or `*` within its cell, like `answers.*.text`.
// `answers[rank=1]` is the first item whose `rank` is 1.
import { findColumn } from "./columns.ts";
import { childrenOf } from "./nested.ts";

export interface FieldPath {
  readonly column: string;
  readonly steps: readonly string[];
}

const PICK = /^\[([^[\]=]+)=([^[\]]*)\]$/;

const stepsIn = (path: string): string[] =>
  path.split(/(\[[^[\]=]+=[^[\]]*\])/).flatMap((part, index) => {
    if (index % 2 === 1) return [part];
    const steps = part.replace(/\[(\d+|\*)\]/g, ".$1").split(".");
    return index > 0 && steps[0] === "" ? steps.slice(1) : steps;
  });

const nameOf = (steps: readonly string[]): string =>
  steps.map((step, index) => (index === 0 || PICK.test(step) ? step : `.${step}`)).join("");

/** The names that a path's column could have, longest first: a column's own name may hold dots. */
export const columnsIn = (path: string): string[] => {
  const steps = stepsIn(path);
  return [...new Set([path, ...steps.map((_, index) => nameOf(steps.slice(0, steps.length - index)))])];
};

export const findPath = (path: string, columns: readonly string[]): FieldPath | undefined => {
  for (const name of columnsIn(path)) {
    const column = findColumn(name, columns);
    if (column !== undefined) return { column, steps: name === path ? [] : stepsIn(path).slice(stepsIn(name).length) };
  }
  return undefined;
};

/** False only if `path` picks from a list, and `other`, in the same column, leads elsewhere than to that list. */
export const mayOverlap = (path: FieldPath, other: FieldPath): boolean => {
  const pick = path.steps.findIndex((step) => PICK.test(step));
  return path.steps.slice(0, Math.max(pick, 0)).every((step, index) => {
    const its = other.steps[index] ?? "*";
    return step === "*" || its === "*" || its === step;
  });
};

const reachedBy = (step: string, cell: string): string[] => {
  const children = childrenOf(cell) ?? [];
  const [, path, wanted] = PICK.exec(step) ?? [];
  if (path === undefined) return children.filter(([key]) => step === "*" || key === step).map(([, child]) => child);
  const picked = children.find(([, child]) => descend(child, stepsIn(path)).includes(wanted));
  return picked ? [picked[1]] : [];
};

const descend = (cell: string, [step, ...rest]: readonly string[]): (string | undefined)[] => {
  if (step === undefined) return [cell];
  const children = reachedBy(step, cell);
  return children.length === 0 ? [undefined] : children.flatMap((child) => descend(child, rest));
};

/** `undefined` if the path leads nowhere. An item that lacks the key is empty, so the others keep their positions. */
export const valuesAt = (
  { column, steps }: FieldPath,
  fields: Readonly<Record<string, string>>,
): string[] | undefined => {
  const values = descend(fields[column] ?? "", steps);
  return values.some((value) => value !== undefined) ? values.map((value) => value ?? "") : undefined;
};
