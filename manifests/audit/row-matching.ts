// Pairs the rows of two revisions of a data set. Rows have no ids of their own, so one inserted row must not shift the rest.

import { cellsAsked } from "../../base/formats/columns.ts";
import { getOrMake } from "../../base/memo.ts";
import { digestOfJson } from "../../cache/digest.ts";
import type { Instance } from "../../stages/records.ts";

export interface RowPrint {
  readonly id: string;
  readonly whole: string;
  /** Of all but the answers. */
  readonly question: string;
}

export const printOf = ({ id, fields }: Instance): RowPrint => ({
  id,
  whole: digestOfJson(fields),
  question: digestOfJson(cellsAsked(fields)),
});

export interface RowMatch {
  /** Each id in the first revision, with its id in the second. */
  readonly pairs: ReadonlyMap<string, string>;
  readonly added: number;
  readonly removed: number;
  readonly changed: number;
}

/** Pairs items in rounds. Each round pairs, in order, those that are still free and have equal keys. */
export class Pairing {
  /** Each first id, with its second. */
  readonly pairs = new Map<string, string>();
  readonly taken = new Set<string>();

  constructor(
    readonly firstIds: readonly string[],
    readonly secondIds: readonly string[],
  ) {}

  by(firstKeys: readonly string[], secondKeys: readonly string[]): void {
    const free = new Map<string | undefined, string[]>();
    for (const [index, id] of [...this.secondIds.entries()].reverse())
      if (!this.taken.has(id)) getOrMake(free, secondKeys[index], () => []).push(id);
    for (const [index, id] of this.firstIds.entries()) {
      const partner = this.pairs.has(id) ? undefined : free.get(firstKeys[index])?.pop();
      if (partner === undefined) continue;
      this.pairs.set(id, partner);
      this.taken.add(partner);
    }
  }
}

/** First equal rows, then rows whose answers alone changed, then those that follow the same paired row. */
export const matchRows = (first: readonly RowPrint[], second: readonly RowPrint[]): RowMatch => {
  const pairing = new Pairing(
    first.map(({ id }) => id),
    second.map(({ id }) => id),
  );
  const { pairs, taken } = pairing;
  const lastPaired = (rows: readonly RowPrint[], secondIdOf: (id: string) => string | undefined): string[] => {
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
  const equal = pairs.size;
  pairing.by(
    first.map(({ question }) => question),
    second.map(({ question }) => question),
  );
  pairing.by(
    lastPaired(first, (id) => pairs.get(id)),
    lastPaired(second, (id) => (taken.has(id) ? id : undefined)),
  );
  return { pairs, added: second.length - pairs.size, removed: first.length - pairs.size, changed: pairs.size - equal };
};
