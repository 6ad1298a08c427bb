// Infers where the rows are in a JSON file whose top level is an object, from a sample of the file's structure.

import { inputError } from "../errors.ts";
import { fromData, setting } from "../marked-text.ts";
import { listed, quoted } from "../wording.ts";
import { countNamed } from "./columns.ts";
import type { JsonScanner } from "./json-scanner.ts";

/** A place that may hold the rows, with the keys of the first row there. */
interface Candidate {
  readonly path: readonly string[];
  readonly keys: readonly string[];
}

/** An outline of a JSON value. */
export interface Shape {
  readonly kind: "scalar" | "list" | "object";
  readonly size: number;
  /** The shapes of an object's first members. */
  readonly members: ReadonlyMap<string, Shape>;
  readonly candidates: readonly Candidate[];
}

/** The path that means the top level of the file. */
export const TOP_LEVEL = ".";

const LEVELS_SAMPLED = 5;
const MEMBERS_SAMPLED = 200;
const USUAL_NAME = /^(data|rows|records|items|examples|instances|questions|samples)$/i;
const SPLIT_NAME = /^(train(ing)?|dev|val(id(ation)?)?|test)$/i;
const SCALAR: Shape = { kind: "scalar", size: 0, members: new Map(), candidates: [] };

const keysOf = ({ members }: Shape): string[] => [...members.keys()];

const under = (key: string, { path, keys }: Candidate): Candidate => ({ path: [key, ...path], keys });

/** The first object among the values, if most of the values are objects that share a key with it. */
const firstOfAlike = (values: readonly Shape[]): Shape | undefined => {
  const first = values.find(({ members }) => members.size > 0);
  const alike = values.filter((value) => keysOf(value).some((key) => first?.members.has(key)));
  return 2 * alike.length > values.length ? first : undefined;
};

const candidatesAmong = (members: ReadonlyMap<string, Shape>, mayHoldOneRow: boolean): Candidate[] => {
  const values = [...members.values()];
  const inside = [...members].flatMap(([key, { candidates }]) => candidates.map((found) => under(key, found)));
  const first = firstOfAlike(values);
  // Training and test rows are never joined by a guess.
  if (first === undefined || [...members.keys()].every((key) => SPLIT_NAME.test(key))) return inside;
  const keyed = { path: [], keys: keysOf(first) };
  if (values.length === 1) return inside.length === 0 && mayHoldOneRow ? [keyed] : inside;
  const inLists = [...members].filter(([, { kind }]) => kind === "list").map(([key]) => key);
  const inEach = first.candidates.filter(({ path }) =>
    values.every(({ candidates }) => candidates.some((other) => other.path.join() === path.join())),
  );
  const deeper = [
    ...inEach.map((found) => under("*", found)),
    ...inside.filter(({ path }) => inLists.includes(path[0] ?? "")),
  ];
  return deeper.some(({ path }) => USUAL_NAME.test(path.at(-1) ?? "")) ? deeper : [keyed, ...deeper];
};

/** Reads the next value, and keeps only a sample of its structure. */
export const shapeOf = (json: JsonScanner, name?: string, levels = LEVELS_SAMPLED): Shape => {
  const mark = json.peek();
  if (levels === 0 || !json.atContainer()) {
    json.skip();
    return SCALAR;
  }
  const usual = name === undefined || USUAL_NAME.test(name);
  const members = new Map<string, Shape>();
  let firstRow: Shape | undefined;
  let size = 0;
  for (const key of json.keys()) {
    size++;
    if (mark === "{" && size <= MEMBERS_SAMPLED) members.set(key, shapeOf(json, key, levels - 1));
    else if (mark === "[" && firstRow === undefined && json.peek() === "{") firstRow = shapeOf(json, key, 1);
    else json.skip();
  }
  if (mark === "{") return { kind: "object", size, members, candidates: candidatesAmong(members, usual) };
  const candidates = firstRow || (usual && size === 0) ? [{ path: [], keys: keysOf(firstRow ?? SCALAR) }] : [];
  return { kind: "list", size, members, candidates };
};

/** Whether there is one entry for each column, and not for each row, as pandas' `to_json()` writes by default. */
const isByColumn = (top: Shape, hints: readonly string[]): boolean => {
  const [first, ...others] = top.members.values();
  if (first === undefined) return false;
  if (["columns", "data"].every((key) => top.members.get(key)?.kind === "list")) {
    return top.members.get("data")?.candidates.length === 0;
  }
  if (first.kind === "scalar" || others.some(({ kind, size }) => kind !== first.kind || size !== first.size))
    return false;
  if (first.kind === "list") return [first, ...others].some(({ candidates }) => candidates.length === 0);
  const [outer, inner] = [keysOf(top), keysOf(first)];
  if (inner.length === 0 || others.some((other) => keysOf(other).join() !== inner.join())) return false;
  if (others.length === 0 && first.candidates.length > 0) return false;
  const outerAdvantage = countNamed(hints, outer) - countNamed(hints, inner);
  if (outerAdvantage !== 0) return outerAdvantage > 0;
  return (
    inner.every((key) => /^\d+$/.test(key)) ||
    (inner.every((key) => /\d/.test(key)) && !outer.every((key) => /\d/.test(key)))
  );
};

const mostNamedBelow = (top: Shape, hints: readonly string[]): number =>
  Math.max(0, ...top.candidates.map(({ keys }) => countNamed(hints, keys)));

/** Whether the object has more of the benchmark's columns than any of the records inside it. */
const hasMostColumns = (top: Shape, hints: readonly string[]): boolean =>
  countNamed(hints, keysOf(top)) > mostNamedBelow(top, hints);

/** Whether the only line of a JSON Lines file is a row, and not a whole JSON file under the wrong extension. */
export const isRowOfLines = (top: Shape, hints: readonly string[]): boolean => {
  const members = [...top.members.values()];
  const hasCells = members.some(({ kind }) => kind === "scalar");
  const hasListOfObjects = members.some(({ kind, candidates }) => kind === "list" && candidates.length > 0);
  return (hasCells && !top.members.has("data")) || (hasListOfObjects && hasMostColumns(top, hints));
};

/** The path to the rows, or `undefined` if the object is itself the one row. */
export const recordsIn = (top: Shape, hints: readonly string[]): string | undefined => {
  if (isByColumn(top, hints)) {
    const fix = `Save it with one object for each row, as pandas does with orient="records". If its values are the rows, set ${setting("records")} to "${TOP_LEVEL}".`;
    throw inputError({}, "this JSON is laid out by column, not by row.", fix);
  }
  if (top.size === 0) return TOP_LEVEL;
  if (hasMostColumns(top, hints)) return undefined;
  const most = mostNamedBelow(top, hints);
  const paths = top.candidates
    .filter(({ keys }) => countNamed(hints, keys) === most)
    .map(({ path }) => path.join(".") || TOP_LEVEL);
  if (paths.length > 1) {
    throw inputError(
      {},
      `it has rows in several places: ${fromData(listed(paths.map(quoted)))}.`,
      `Set ${setting("records")} to one of them, or put * for a key to take all.`,
    );
  }
  const groups = [...top.members.values()];
  if (paths.length === 0 && groups.length > 1 && groups.every(({ kind }) => kind === "object")) return TOP_LEVEL;
  return paths[0];
};
