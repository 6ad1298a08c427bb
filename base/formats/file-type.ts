// Tells a file's type from its first bytes, and words the errors for files that are unsupported or damaged. The list is
// kept here because each type has its own advice, and some, such as a sign-in page, are text with no magic number.

import { InputError, inputError } from "../errors.ts";
import { readRange } from "../file-reading.ts";

export const TAR_BLOCK = 512;
export const HEAD_BYTES = 4096;

/** The file's first bytes, as a string with one character for each byte. */
export const headOf = (path: string): string => readRange(path, 0, HEAD_BYTES).toString("latin1");

export const isZip = (head: string): boolean => head.startsWith("PK\x03\x04") || head.startsWith("PK\x05\x06");

export const isGzip = (head: string): boolean => head.startsWith("\x1f\x8b\x08");

/** An empty tar is nothing but zeros. */
export const isTar = (head: string): boolean =>
  head.startsWith("ustar\0", 257) || head.startsWith("ustar  \0", 257) || head.startsWith("\0".repeat(2 * TAR_BLOCK));

/**
 * A CSV file could start with a column named PAR1, but text would follow. In Parquet, a binary header or footer does.
 */
export const isParquet = (head: string): boolean =>
  head.startsWith("PAR1\x15") || (head.startsWith("PAR1") && head.includes("\0"));

export const isFeather = (head: string): boolean => head.startsWith("ARROW1\0");

/** The file's first ASCII text, whether it is in UTF-8 or UTF-16. */
const openingOf = (head: string): string =>
  head
    .replaceAll("\0", "")
    .replace(/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, "")
    .trimStart();

export const looksLikeJson = (head: string): boolean =>
  /^(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|^\[\s*\]\s*$/.test(openingOf(head));

const SAVE_AS = "Save it as .xlsx or CSV.";
const EXPORT = "Put the data in a CSV, JSON, xlsx or Parquet file.";
export const USE_A_LOADER =
  'Read XML with a loader, which is a short function that turns a file into rows. "titer init --example tasks DIR" writes one for MEDIQA\'s XML to start from, in DIR/plugins/mediqa-xml.ts.';
const UNPACK = "Unpack it, and use the file that is in it.";

type Unsupported = readonly [what: string, fix: string];

const BY_MAGIC: readonly (readonly [magic: string, ...Unsupported])[] = [
  [
    "\xd0\xcf\x11\xe0",
    "an old Excel or Word file, or one with a password",
    "Save it as .xlsx or CSV, with no password.",
  ],
  ["%PDF-", "a PDF", EXPORT],
  ["{\\rtf", "a rich-text document", EXPORT],
  ["SQLite format 3\0", "an SQLite database", EXPORT],
  ["FEA1\0", "a file in Feather's first version", "Save it as Feather version 2, or as Parquet."],
  ["\x1f\x8b\x08", "a gzip file", UNPACK],
  ["\x28\xb5\x2f\xfd", "a Zstandard file", UNPACK],
  ["\xfd7zXZ\0", "an xz file", UNPACK],
  ["7z\xbc\xaf", "a 7-Zip archive", UNPACK],
  ["Rar!\x1a", "a RAR archive", UNPACK],
];

const BY_OPENING: readonly (readonly [opening: RegExp, ...Unsupported])[] = [
  [
    /^(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html(\s[^>]*)?>(?![,;\t|]))/i,
    "a web page, perhaps one that asks you to sign in",
    "Download the file itself, or use its direct address.",
  ],
  [/^<\?xml\s/, "XML", USE_A_LOADER],
  [/^version https:\/\/git-lfs\./, "a Git LFS pointer", "Run git lfs pull to get the file itself."],
];

const BY_ZIP_ENTRY: readonly (readonly [entry: string, ...Unsupported])[] = [
  ["word/document.xml", "a Word document", EXPORT],
  ["ppt/presentation.xml", "a PowerPoint file", EXPORT],
  ["xl/workbook.bin", "a binary Excel workbook", SAVE_AS],
  ["META-INF/manifest.xml", "an OpenDocument file", SAVE_AS],
  ["Index/Document.iwa", "a Numbers or Pages file", SAVE_AS],
];

const notATable = (what: string, fix: string): InputError => inputError({}, `this is ${what}, not a table.`, fix);

export const unsupportedBinary = (head: string): InputError | undefined => {
  if (isTar(head)) return notATable("a tar archive", UNPACK);
  const found = BY_MAGIC.find(([magic]) => head.startsWith(magic));
  return found && notATable(found[1], found[2]);
};

export const unsupportedText = (head: string, name: string): InputError | undefined => {
  const opening = openingOf(head);
  const found = BY_OPENING.find(([pattern]) => pattern.test(opening));
  if (found) return notATable(found[1], found[2]);
  // XML need not start with a declaration.
  return /\.xml$/i.test(name) && opening.startsWith("<") ? notATable("XML", USE_A_LOADER) : undefined;
};

export const notAWorkbook = (entries: readonly string[]): InputError => {
  const found = BY_ZIP_ENTRY.find(([entry]) => entries.includes(entry));
  return found ? notATable(found[1], found[2]) : notATable("a zip archive", UNPACK);
};

export const WORKBOOK_PART = "xl/workbook.xml";

/** Whether a zip is one document, rather than an archive of files. */
export const isDocument = (entries: readonly string[]): boolean =>
  entries.includes(WORKBOOK_PART) || BY_ZIP_ENTRY.some(([entry]) => entries.includes(entry));

/**
 * The error for a binary file that a library could not read. The library's own message may quote the data, so it is
 * left out. An `InputError` or a disk error is returned unchanged.
 */
export const damaged = (kind: string, cause: unknown): unknown =>
  cause instanceof InputError || (cause instanceof Error && "syscall" in cause)
    ? cause
    : inputError({}, `this ${kind} file is damaged or cut short.`, "Download or save it again.");
