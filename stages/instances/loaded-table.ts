// The rows that a plug-in's loader makes of a file.

import { decoderFor, meansUtf8 } from "../../base/encoding.ts";
import type { Table, TableRow } from "../../base/formats/table.ts";
import { isObject } from "../../base/json.ts";
import { fromData } from "../../base/marked-text.ts";
import type { Loader, Row } from "../../base/plugin-types.ts";
import { type PluginCode, pluginCrash, pluginFault } from "../plugin.ts";

const cellOf = (value: unknown): string => {
  if (value === null || value === undefined) return "";
  if (value instanceof Uint8Array)
    return `data:application/octet-stream;base64,${Buffer.from(value).toString("base64")}`;
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" ? JSON.stringify(value) : String(value);
};

export const loadedTable = async (
  loader: PluginCode<Loader>,
  name: string,
  bytes: Buffer,
  encoding = "UTF-8",
): Promise<Table> => {
  const decode = meansUtf8(encoding) ? undefined : await decoderFor(encoding);
  const file = {
    name,
    bytes,
    get text(): string {
      return decode ? [...decode([bytes])].join("") : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    },
  };
  const cellsOf = (row: Row): Map<string, string> =>
    new Map(Object.entries(row).map(([column, value]) => [column, cellOf(value)]));
  const loaded: (Map<string, string> | undefined)[] = [];
  try {
    for await (const row of await loader.definition(file)) loaded.push(isObject(row) ? cellsOf(row) : undefined);
  } catch (cause) {
    throw pluginCrash(loader, fromData(name))(cause);
  }
  if (loaded.includes(undefined))
    throw pluginFault(loader, `gave no object as row ${loaded.indexOf(undefined) + 1} of ${fromData(name)}`);

  const columns = [...new Set(loaded.flatMap((cells) => [...(cells?.keys() ?? [])]))];
  async function* rows(): AsyncGenerator<TableRow> {
    for (const cells of loaded)
      yield {
        line: undefined,
        fields: Object.fromEntries(columns.map((column) => [column, cells?.get(column) ?? ""])),
      };
  }
  return {
    format: "json",
    columns,
    headerLine: undefined,
    rows: rows(),
    inferred: (): string[] => (decode ? [`read as ${encoding}`] : []),
  };
};
