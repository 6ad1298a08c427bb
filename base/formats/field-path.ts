// Paths into a row. A path names a column, and then keys, positions or `*` within its cell, as in `answers.*.text`. A
// filter such as `answers[rank=1]` picks the first item whose `rank` is 1.
import { findColumn } from "./columns.ts";
import { childrenOf } from "./nested.ts";

export interface FieldPath {
  readonly column: string;
  readonly steps: readonly string[];
}

const FILTER = /^\[([^[\]=]+)=([^[\]]*)\]$/;

const stepsIn = (path: string): string[] =>
  path.split(/(\[[^[\]=]+=[^[\]]*\])/).flatMap((part, index) => {
    if (index % 2 === 1) return [part];
    const steps = part.replace(/\[(\d+|\*)\]/g, ".$1").split(".");
    return index > 0 && steps[0] === "" ? steps.slice(1) : steps;
  });

const nameOf = (steps: readonly string[]): string =>
  steps.map((step, index) => (index === 0 || FILTER.test(step) ? step : `.${step}`)).join("");

/** The column names that a path could start with, longest first. There can be several, since a name may hold dots. */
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

/**
 * Whether two paths in one column may reach the same value. It is false only if `path` filters a list, and `other` does
 * not lead to that list.
 */
export const mayOverlap = (path: FieldPath, other: FieldPath): boolean => {
  const filterAt = path.steps.findIndex((step) => FILTER.test(step));
  return path.steps.slice(0, Math.max(filterAt, 0)).every((step, index) => {
    const otherStep = other.steps[index] ?? "*";
    return step === "*" || otherStep === "*" || otherStep === step;
  });
};

const reachedBy = (step: string, cell: string): string[] => {
  const children = childrenOf(cell) ?? [];
  const [, path, wanted] = FILTER.exec(step) ?? [];
  if (path === undefined) return children.filter(([key]) => step === "*" || key === step).map(([, child]) => child);
  const picked = children.find(([, child]) => descend(child, stepsIn(path)).includes(wanted));
  return picked ? [picked[1]] : [];
};

const descend = (cell: string, [step, ...rest]: readonly string[]): (string | undefined)[] => {
  if (step === undefined) return [cell];
  const children = reachedBy(step, cell);
  return children.length === 0 ? [undefined] : children.flatMap((child) => descend(child, rest));
};

/**
 * Returns `undefined` if the path matches nothing. An item that lacks the key gives "", so that the other items keep
 * their positions.
 */
export const valuesAt = (
  { column, steps }: FieldPath,
  fields: Readonly<Record<string, string>>,
): string[] | undefined => {
  const values = descend(fields[column] ?? "", steps);
  return values.some((value) => value !== undefined) ? values.map((value) => value ?? "") : undefined;
};
