// The table that a loader gives, with a count of all that it left out or changed.

import type { TableRow } from "../../../base/formats/table.ts";
import { counted } from "../../../base/wording.ts";
import type { BuiltInLoader } from "./loader.ts";

type MadeTable = Awaited<ReturnType<BuiltInLoader["load"]>>;

/** `note("file", "left out")`, called twice, reads "2 files left out". */
export type Note = (noun: string, finding: string, count?: number) => void;

export const madeTable = async <const Column extends string>(
  columns: readonly Column[],
  make: (note: Note) => AsyncIterable<Record<Column, string>>,
): Promise<MadeTable> => {
  const findings = new Map<string, { noun: string; count: number }>();
  const note: Note = (noun, finding, count = 1) => {
    if (count > 0) findings.set(finding, { noun, count: count + (findings.get(finding)?.count ?? 0) });
  };
  async function* rows(): AsyncGenerator<TableRow> {
    for await (const fields of make(note)) yield { line: undefined, fields };
  }
  const inferred = (): string[] =>
    [...findings].map(([finding, { noun, count }]) => `${counted(count, noun)} ${finding}`);
  return { columns, rows: rows(), inferred };
};

export const yesOrNo = (holds: boolean): string => (holds ? "yes" : "no");
