// Remembers the ingredients of a run's nodes, so that the next run can say what changed.

import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import { isObject, type Json, type JsonObject } from "../base/json.ts";
import { canonicalJson, digestOf } from "../cache/digest.ts";
import { indexError, type StoreError } from "../cache/errors.ts";
import { Index, type SqlIndex } from "../cache/sqlite-index.ts";
import type { Built } from "./engine.ts";

/** What the user calls each field of a node's config, such as a file's name for its text. Null hides a field that only follows from others. */
export type SettingNames = Readonly<Record<string, string | null>>;

export interface NamedNode extends Built {
  readonly names: SettingNames;
}

const Step = Schema.Struct({
  code: Schema.String,
  /** Each setting's value, or its digest where the value is long or stands for a file. */
  settings: Schema.Record({ key: Schema.String, value: Schema.String }),
  inputs: Schema.Array(Schema.String),
});
type Step = typeof Step.Type;

/** A step for each node's label. */
const Trail = Schema.Record({ key: Schema.String, value: Step });
export type Trail = typeof Trail.Type;

/** No score rests on a trail, so one that can't be read is only forgotten. */
const decodeTrail = Schema.decodeUnknownOption(Schema.parseJson(Trail));

const LONGEST_SHOWN = 60;
const isOpaque = (value: string): boolean => value.startsWith("sha256:");

const settingsOf = (config: JsonObject, opaque: SettingNames = {}): [string, string][] =>
  Object.entries(config).flatMap(([field, value]: [string, Json]): [string, string][] => {
    if (value === null || (Array.isArray(value) && value.length === 0) || opaque[field] === null) return [];
    if (Object.hasOwn(opaque, field)) return [[field, digestOf(canonicalJson(value))]];
    if (isObject(value)) return settingsOf(value as JsonObject);
    const text = typeof value === "string" ? value : canonicalJson(value);
    return [[field, text.length > LONGEST_SHOWN ? digestOf(text) : text]];
  });

const stepOf = ({ ingredients, names }: NamedNode): Step => ({
  code: ingredients.code,
  settings: Object.fromEntries(settingsOf(ingredients.config, names)),
  inputs: Object.keys(ingredients.inputs),
});

export const recallTrail = (name: string): Effect.Effect<Trail | undefined, StoreError, Index> =>
  Effect.flatMap(Index, (index) =>
    attempt(() => {
      const row = index.one<{ trail: string }>("SELECT trail FROM trails WHERE name = ?", name);
      return Option.getOrUndefined(decodeTrail(row?.trail));
    }, indexError),
  );

export const keepTrail = (name: string, nodes: readonly NamedNode[]): Effect.Effect<void, StoreError, Index> =>
  Effect.flatMap(Index, (index) =>
    attempt(() => {
      const trail = JSON.stringify(Object.fromEntries(nodes.map((node) => [node.label, stepOf(node)])));
      // A write costs far more than a read, and most reruns change no trail.
      if (index.one("SELECT 1 FROM trails WHERE name = ? AND trail = ?", name, trail)) return;
      index.run("INSERT INTO trails VALUES (?, ?) ON CONFLICT DO UPDATE SET trail = excluded.trail", name, trail);
    }, indexError),
  );

const changeOf = (subject: string, before: string | undefined, after: string | undefined): string => {
  if (before === undefined) return `${subject} was set${after === undefined || isOpaque(after) ? "" : ` to ${after}`}`;
  if (after === undefined) return `${subject} was removed`;
  return isOpaque(before) || isOpaque(after) ? `${subject} changed` : `${subject} changed from ${before} to ${after}`;
};

const causesAt = (node: NamedNode, before: Step): string[] => {
  const after = stepOf(node);
  const fields = new Set([...Object.keys(before.settings), ...Object.keys(after.settings)]);
  return [
    ...(before.code === after.code ? [] : ["Titer's code changed"]),
    ...[...fields]
      .filter((field) => before.settings[field] !== after.settings[field])
      .map((field) =>
        changeOf(node.names[field] ?? `${field} of ${node.label}`, before.settings[field], after.settings[field]),
      ),
    ...after.inputs.filter((input) => !before.inputs.includes(input)).map((input) => `${input} was added`),
    ...before.inputs.filter((input) => !after.inputs.includes(input)).map((input) => `${input} was removed`),
  ];
};

/** Gives root causes only. A node whose inputs merely changed upstream adds nothing. */
export const causesSince = (trail: Trail, nodes: readonly NamedNode[]): string[] => [
  ...new Set(
    nodes.flatMap((node) => {
      const before = trail[node.label];
      return before ? causesAt(node, before) : [];
    }),
  ),
];

/** This throws if the index fails, so that it can be part of a transaction. */
export const forgetTrails = (index: SqlIndex, names: readonly string[]): void => {
  for (const name of names) index.run("DELETE FROM trails WHERE name = ?", name);
};
