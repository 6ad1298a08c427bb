// EHRSQL's questions, each with the database's schema.

import { inputError } from "../../../base/errors.ts";
import { openTable } from "../../../base/formats/open.ts";
import type { TableRow } from "../../../base/formats/table.ts";
import { strip } from "../../../base/python.ts";
import type { BuiltInLoader, StoredFile } from "./loader.ts";

const COLUMNS = ["question", "query", "is_impossible", "value"];

/** The file's CREATE TABLE statements, without indentation. */
const schemaIn = async ({ path, name }: StoredFile): Promise<string> => {
  let lines: string[] = [];
  for await (const { fields } of (await openTable(path, name, { format: "text" })).rows)
    lines = (fields.text ?? "").split("\n").map(strip);
  return (lines.join("\n").match(/^CREATE TABLE.*\n(?:(?!CREATE TABLE).*\n)*?.*;$/gm) ?? []).join("\n\n");
};

export const ehrSql: BuiltInLoader = {
  name: "helm.ehr_sql",
  load: async ([first, ...questions]) => {
    const schema = first ? await schemaIn(first) : "";
    if (schema === "") throw inputError({}, "it has no CREATE TABLE statement.", "List the schema's file first.");
    const tables = await Promise.all(questions.map(({ path, name }) => openTable(path, name, { format: "json" })));
    async function* rows(): AsyncGenerator<TableRow> {
      for (const table of tables)
        for await (const { fields } of table.rows) {
          const cells = Object.fromEntries(COLUMNS.map((column) => [column, fields[column] ?? ""]));
          yield { line: undefined, fields: { schema, ...cells } };
        }
    }
    return { columns: ["schema", ...COLUMNS], rows: rows(), inferred: (): string[] => [] };
  },
};
