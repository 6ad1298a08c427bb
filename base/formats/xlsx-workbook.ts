// Reads what a workbook's sheets have in common: their names, the shared strings and the number formats.
import { posix } from "node:path";
import { inputError } from "../errors.ts";
import { formatBytes } from "../wording.ts";
import { damaged, notAWorkbook, WORKBOOK_PART } from "./file-type.ts";
import { LIMITS } from "./limits.ts";
import { builtInFormat } from "./xlsx-numbers.ts";
import { RichText, visit } from "./xlsx-xml.ts";
import { type ZipEntry, zipEntries } from "./zip.ts";

export interface Sheet {
  readonly name: string;
  readonly visible: boolean;
  readonly part: ZipEntry;
}

export interface Workbook {
  readonly sheets: readonly Sheet[];
  readonly strings: readonly string[];
  /** The number format of each cell style. */
  readonly formats: readonly string[];
  readonly countsFrom1904: boolean;
  /** Whether a program wrote the workbook and left its formulas for a spreadsheet to calculate. */
  readonly uncalculated: boolean;
}

interface Relation {
  readonly kind: string;
  readonly part: ZipEntry | undefined;
}

const isTrue = (attribute: string | undefined): boolean => attribute === "1" || attribute === "true";

const relationsIn = async (parts: ReadonlyMap<string, ZipEntry>): Promise<Map<string, Relation>> => {
  const relations = new Map<string, Relation>();
  await visit(parts.get("xl/_rels/workbook.xml.rels"), {
    open: (_, { Id, Type = "", Target = "" }) => {
      const part = parts.get(posix.resolve("/xl", Target).slice(1).toLowerCase());
      if (Id !== undefined) relations.set(Id, { kind: posix.basename(Type), part });
    },
  });
  return relations;
};

const stringsIn = async (part: ZipEntry | undefined): Promise<string[]> => {
  if (part && part.bytes > LIMITS.sharedStringsBytes) {
    throw inputError({}, `its text is over ${formatBytes(LIMITS.sharedStringsBytes)}.`, "Save it as CSV.");
  }
  const strings: string[] = [];
  const rich = new RichText();
  await visit(part, {
    open: (tag) => rich.open(tag),
    text: (text) => rich.text(text),
    close: (tag) => (tag === "si" ? strings.push(rich.take()) : rich.close(tag)),
  });
  return strings;
};

const formatsIn = async (part: ZipEntry | undefined): Promise<string[]> => {
  const custom = new Map<number, string>();
  const ids: number[] = [];
  let section = "";
  await visit(part, {
    open: (tag, { numFmtId = "0", formatCode = "General" }) => {
      if (tag === "numFmts" || tag === "cellXfs") section = tag;
      else if (section === "numFmts") custom.set(Number(numFmtId), formatCode);
      else if (section === "cellXfs" && tag === "xf") ids.push(Number(numFmtId));
    },
    close: (tag) => {
      if (tag === section) section = "";
    },
  });
  return ids.map((id) => custom.get(id) ?? builtInFormat(id));
};

export const workbookAt = async (path: string): Promise<Workbook> => {
  const entries = await zipEntries(path);
  const parts = new Map(entries.map((entry) => [entry.name.toLowerCase(), entry]));
  if (!parts.has(WORKBOOK_PART)) throw notAWorkbook(entries.map(({ name }) => name));
  const relations = await relationsIn(parts);
  const sheets: Sheet[] = [];
  let countsFrom1904 = false;
  let uncalculated = false;
  await visit(parts.get(WORKBOOK_PART), {
    open: (tag, attributes) => {
      if (tag === "workbookPr") countsFrom1904 ||= isTrue(attributes.date1904);
      if (tag === "calcPr") uncalculated = isTrue(attributes.fullCalcOnLoad);
      if (tag !== "sheet") return;
      const { name = "", state = "visible" } = attributes;
      const id = Object.entries(attributes).find(([attribute]) => attribute.endsWith(":id"))?.[1];
      const { kind, part } = relations.get(id ?? "") ?? {};
      if (part === undefined) throw damaged("xlsx", undefined);
      if (kind === "worksheet") sheets.push({ name, visible: state === "visible", part });
    },
  });
  const partOf = (wanted: string): ZipEntry | undefined =>
    [...relations.values()].find(({ kind }) => kind === wanted)?.part;
  const strings = await stringsIn(partOf("sharedStrings"));
  return { sheets, strings, formats: await formatsIn(partOf("styles")), countsFrom1904, uncalculated };
};
