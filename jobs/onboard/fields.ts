// Summarizes the fields of a data source's rows, both for guessing their roles and for showing them to the user.

import { findPath, valuesAt } from "../../base/formats/field-path.ts";
import { childrenOf } from "../../base/formats/nested.ts";
import { words } from "../../base/python.ts";
import { rowFormatter } from "../../base/terminal-text.ts";
import { shortened } from "../../base/wording.ts";

import { optionsIn } from "../../stages/instances/option-cells.ts";
import { looksLikeModelOutput, matchingNames } from "./field-names.ts";
import type { Preview } from "./preview.ts";
import type { Proposal } from "./propose.ts";

const SHAPE_LABELS: Readonly<Record<FieldShape, string>> = {
  empty: "empty",
  text: "text",
  list: "list",
  objects: "list of objects",
  object: "object",
  lettered: "lettered options",
  media: "media",
};

export type Row = Readonly<Record<string, string>>;

export type FieldShape = "empty" | "text" | "list" | "objects" | "object" | "lettered" | "media";

export interface Field {
  readonly name: string;
  readonly shape: FieldShape;
  /** The cells that aren't empty. */
  readonly filled: readonly string[];
  readonly distinct: number;
  readonly meanWords: number;
}

const MEDIA =
  /\.(png|jpe?g|gif|webp|wav|mp3|flac|ogg|m4a|mp4|mov|webm)("\]?|'\])?$|^(\{"bytes":")?data:[^,]{0,100};base64,/i;
const CELLS_SAMPLED = 200;

const shapeOf = (cell: string): FieldShape => {
  if (MEDIA.test(cell.length > 400 ? cell.slice(0, 200) : cell) && !/\s\S+\s\S+\s/.test(cell.slice(0, 200)))
    return "media";
  const children = childrenOf(cell);
  if (children === undefined) return optionsIn(cell).length > 1 ? "lettered" : "text";
  if (cell.trimStart().startsWith("{")) return "object";
  return children[0]?.[1].startsWith("{") && childrenOf(children[0][1]) ? "objects" : "list";
};

export const fieldOf = (name: string, cells: readonly string[]): Field => {
  const filled = cells.filter((cell) => cell.trim() !== "");
  const step = Math.ceil(filled.length / CELLS_SAMPLED);
  const sampled = filled.filter((_, index) => index % step === 0);
  const shapes = sampled.map(shapeOf);
  const usual = shapes.find((shape) => shapes.filter((other) => other === shape).length >= 0.8 * shapes.length);
  return {
    name,
    shape: filled.length === 0 ? "empty" : (usual ?? "text"),
    filled,
    distinct: new Set(filled.map((cell) => cell.trim())).size,
    meanWords: sampled.reduce((sum, cell) => sum + words(cell).length, 0) / (sampled.length || 1),
  };
};

/**
 * Gives a field for each column. A column that holds objects also gets a field for each key, since data is often
 * nested.
 */
export const fieldsOf = (columns: readonly string[], rows: readonly Row[]): Field[] =>
  columns.flatMap((column) => {
    const field = fieldOf(
      column,
      rows.map((row) => row[column] ?? ""),
    );
    if (field.shape !== "object") return [field];
    const objects = rows.map((row) => new Map(childrenOf(row[column] ?? "")));
    const keys = [...(objects.find(({ size }) => size > 0)?.keys() ?? [])].filter((key) => /^\w{2,}$/.test(key));
    return [
      field,
      ...keys.map((key) =>
        fieldOf(
          `${column}.${key}`,
          objects.map((object) => object.get(key) ?? ""),
        ),
      ),
    ];
  });

/** The key that holds the most text in a list of objects. */
export const textKeyOf = ({ filled }: Field): string | undefined => {
  const lengths = new Map<string, number>();
  for (const [, item] of filled.slice(0, CELLS_SAMPLED).flatMap((cell) => childrenOf(cell) ?? []))
    for (const [key, value] of childrenOf(item) ?? []) lengths.set(key, (lengths.get(key) ?? 0) + value.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0];
};

export interface RowData {
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
}

export const cellsAt = (path: string, { columns, rows }: RowData): string[][] => {
  const found = findPath(path, columns);
  return rows.map((row) => (found && valuesAt(found, row)) ?? [""]);
};

const leafOf = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

/** The fields whose names match any of the patterns, the most likely first. Only the last part of a path is matched. */
export const matchingFields = (fields: readonly Field[], patterns: readonly RegExp[]): Field[] =>
  matchingNames(
    fields.map(({ name }) => leafOf(name)),
    patterns,
  ).flatMap((leaf) => fields.filter(({ name }) => leafOf(name) === leaf));

export interface ShownField {
  readonly name: string;
  readonly shape: FieldShape;
  readonly filled: number;
  readonly distinct: number;
  readonly example: string;
  /** What the draft uses the field for. Null if the field is skipped. */
  readonly use: string | null;
  readonly model_output: boolean;
}

export const shownFields = (
  { fields }: Proposal,
  { columns }: Preview,
  uses: ReadonlyMap<string, string>,
): ShownField[] =>
  fields
    .filter(({ name }) => columns.includes(name))
    .map(({ name, shape, filled, distinct }) => ({
      name,
      shape,
      filled: filled.length,
      distinct,
      example: shortened((filled[0] ?? "").slice(0, 200).replace(/\s+/g, " ").trim(), 44),
      use: uses.get(name) ?? null,
      model_output: looksLikeModelOutput(name),
    }));

export const fieldLines = (fields: readonly ShownField[]): string[] => {
  const rows = [
    ["Field", "Holds", "Filled", "Distinct", "Example", "Use"],
    ...fields.map(({ name, shape, filled, distinct, example, use, model_output }) => [
      shortened(name.replace(/\s+/g, " "), 30),
      SHAPE_LABELS[shape],
      String(filled),
      String(distinct),
      example,
      use ?? (model_output ? "set aside: a model's output" : ""),
    ]),
  ];
  return rows.map(rowFormatter(rows, ["left", "left", "right", "right", "left", "left"]));
};
