// Pairs the rows of two revisions of a data set, by the benchmark's `id_field` or else by their content. An instance's
// own id is only its position, so pairing by that would report every row after an inserted one as changed.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { getOrCreate } from "../../base/collections.ts";
import { findColumn, HELM_ID, questionCells } from "../../base/formats/columns.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import { rowIdOf } from "../../stages/instances/row-ids.ts";
import type { Instance } from "../../stages/records.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, columnNamesIn, mapOutput } from "./outputs.ts";

/** A result, and the node that holds the rows to pair. */
export type Side = { readonly manifest: Manifest; readonly node: CitedNode };

interface RowDigests {
  readonly id: string;
  /** The digest of every cell of its content. */
  readonly whole: string;
  /** The digest of every cell except the answers. */
  readonly question: string;
}

export const rowDigestsOf = ({ id, fields }: Instance): RowDigests => ({
  id,
  whole: digestOfJson(Rec.remove(fields, HELM_ID)),
  question: digestOfJson(questionCells(fields, [HELM_ID])),
});

export interface RowMatch {
  /** Maps each paired row's id in the first revision to its id in the second. */
  readonly pairs: ReadonlyMap<string, string>;
  readonly added: number;
  readonly removed: number;
  readonly changed: number;
}

/** Pairs two lists of ids in rounds. Each call of `by` pairs, in order, the unpaired ids that have equal keys. */
export class Pairing {
  /** Maps an id in the first list to its partner in the second. */
  readonly pairs = new Map<string, string>();
  readonly pairedSecondIds = new Set<string>();

  constructor(
    readonly firstIds: readonly string[],
    readonly secondIds: readonly string[],
  ) {}

  by(firstKeys: readonly string[], secondKeys: readonly string[]): void {
    const unpaired = new Map<string | undefined, string[]>();
    for (const [index, id] of [...this.secondIds.entries()].reverse())
      if (!this.pairedSecondIds.has(id)) getOrCreate(unpaired, secondKeys[index], () => []).push(id);
    for (const [index, id] of this.firstIds.entries()) {
      const partner = this.pairs.has(id) ? undefined : unpaired.get(firstKeys[index])?.pop();
      if (partner === undefined) continue;
      this.pairs.set(id, partner);
      this.pairedSecondIds.add(partner);
    }
  }
}

/** Maps each row's value of the fields to its instance's id. It is `undefined` unless they tell every row apart. */
const instancesByRowId = (
  { manifest, node }: Side,
  idFields: readonly string[],
): Effect.Effect<Map<string | undefined, string> | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const present = yield* columnNamesIn(manifest, node);
    const columns = idFields.map((name) => findColumn(name, present) ?? name);
    const rows = yield* mapOutput(
      manifest,
      node,
      "instances",
      ({ id, fields }) => [rowIdOf(fields, columns), id] as const,
    );
    const byRowId = new Map(rows);
    return byRowId.size === rows.length && !byRowId.has(undefined) ? byRowId : undefined;
  });

/**
 * Pairs rows by `id_field`, or returns `undefined` if that can't be done. One result's `id_field` serves for both, so it
 * also works on a result from before the key was added. If the column was renamed, each result uses its own.
 */
export const pairByIdField = (
  one: Side,
  other: Side,
): Effect.Effect<ReadonlyMap<string, string> | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const [a, b] = [one.manifest.id_fields, other.manifest.id_fields];
    for (const [ownFields, otherFields] of [
      [b, b],
      [a, a],
      [a, b],
    ]) {
      const first = ownFields && (yield* instancesByRowId(one, ownFields));
      const second = first && otherFields && (yield* instancesByRowId(other, otherFields));
      if (!first || !second) continue;
      return new Map(
        [...first].flatMap(([rowId, id]) => {
          const partner = second.get(rowId);
          return partner === undefined ? [] : [[id, partner] as const];
        }),
      );
    }
    return undefined;
  });

/**
 * Pairs identical rows first, and then rows in which only the answers changed. The remaining rows are paired if they
 * come after the same paired row in both revisions.
 */
const pairByLikeness = (first: readonly RowDigests[], second: readonly RowDigests[]): ReadonlyMap<string, string> => {
  const pairing = new Pairing(
    first.map(({ id }) => id),
    second.map(({ id }) => id),
  );
  const { pairs, pairedSecondIds } = pairing;
  const lastPaired = (rows: readonly RowDigests[], secondIdOf: (id: string) => string | undefined): string[] => {
    let last = "";
    return rows.map(({ id }) => {
      last = secondIdOf(id) ?? last;
      return last;
    });
  };

  pairing.by(
    first.map(({ whole }) => whole),
    second.map(({ whole }) => whole),
  );
  pairing.by(
    first.map(({ question }) => question),
    second.map(({ question }) => question),
  );
  pairing.by(
    lastPaired(first, (id) => pairs.get(id)),
    lastPaired(second, (id) => (pairedSecondIds.has(id) ? id : undefined)),
  );
  return pairs;
};

export const matchRows = (
  first: readonly RowDigests[],
  second: readonly RowDigests[],
  pairs: RowMatch["pairs"] = pairByLikeness(first, second),
): RowMatch => {
  const after = new Map(second.map(({ id, whole }) => [id, whole]));
  const equal = first.filter(({ id, whole }) => after.get(pairs.get(id) ?? "") === whole).length;
  return { pairs, added: second.length - pairs.size, removed: first.length - pairs.size, changed: pairs.size - equal };
};
