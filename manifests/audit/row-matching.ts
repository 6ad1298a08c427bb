// Pairs the rows of two revisions of a data set by their content. A row's id is only its position, so pairing by id
// would report every row after an inserted one as changed.

import { getOrCreate } from "../../base/collections.ts";
import { questionCells } from "../../base/formats/columns.ts";
import { digestOfJson } from "../../cache/digest.ts";
import type { Instance } from "../../stages/records.ts";

export interface RowDigests {
  readonly id: string;
  /** The digest of every cell. */
  readonly whole: string;
  /** The digest of every cell except the answers. */
  readonly question: string;
}

export const rowDigestsOf = ({ id, fields }: Instance): RowDigests => ({
  id,
  whole: digestOfJson(fields),
  question: digestOfJson(questionCells(fields)),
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

/**
 * Pairs identical rows first, and then rows in which only the answers changed. The remaining rows are paired if they
 * come after the same paired row in both revisions.
 */
export const matchRows = (first: readonly RowDigests[], second: readonly RowDigests[]): RowMatch => {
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
  const equal = pairs.size;
  pairing.by(
    first.map(({ question }) => question),
    second.map(({ question }) => question),
  );
  pairing.by(
    lastPaired(first, (id) => pairs.get(id)),
    lastPaired(second, (id) => (pairedSecondIds.has(id) ? id : undefined)),
  );
  return { pairs, added: second.length - pairs.size, removed: first.length - pairs.size, changed: pairs.size - equal };
};
