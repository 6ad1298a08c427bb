// The ledger's file format. A segment is a header line followed by one line for each entry. Each line is a checksum, a
// space and JSON, so damage loses only the lines that it touches.
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { blocksOf, linesOf, NEWLINE } from "../base/file-reading.ts";
import { parseJson } from "../base/json.ts";
import { CHECKSUM_LENGTH, checksumOf } from "./checksum.ts";
import { fromStored, type LedgerEntry, StoredEntry } from "./ledger-entry.ts";

export const SEGMENT_FORMAT = 1;
export const SEGMENT_SUFFIX = ".segment";

const Header = Schema.Struct({
  format: Schema.Int,
  store: Schema.String,
  benchmark: Schema.String,
  access: Schema.NullOr(Schema.String),
});
export type Header = typeof Header.Type;

/** A segment's name is its writer's id, a dash and a suffix. */
export const writerOf = (segment: string): string => segment.slice(0, segment.lastIndexOf("-"));

/** Gives a line's checksum, which identifies the entry wherever the line is copied. */
export const checksumIn = (line: Buffer | string): string =>
  (typeof line === "string" ? Buffer.from(line.slice(0, CHECKSUM_LENGTH)) : line).toString(
    "latin1",
    0,
    CHECKSUM_LENGTH,
  );

export const encodeLine = (content: Header | StoredEntry): Buffer => {
  const json = JSON.stringify(content);
  return Buffer.from(`${checksumOf(json)} ${json}\n`);
};

const contentOf = (line: Buffer): unknown => {
  const json = line.subarray(CHECKSUM_LENGTH + 1, line.at(-1) === NEWLINE ? -1 : undefined);
  return checksumIn(line) === checksumOf(json) ? parseJson(json.toString()) : undefined;
};

const decoderOf = <A>(schema: Schema.Schema<A>): ((line: Buffer) => A | undefined) => {
  const decode = Schema.decodeUnknownOption(schema);
  return (line) => Option.getOrUndefined(decode(contentOf(line)));
};

const decodeStored = decoderOf(StoredEntry);

export const decodeEntry = (line: Buffer): LedgerEntry | undefined => {
  const stored = decodeStored(line);
  return stored && fromStored(stored);
};

export const decodeHeader: (line: Buffer) => Header | undefined = decoderOf(Header);

/** Requires only `format`, the one field that a later release's header is sure to have. */
const decodeOrigin = decoderOf(Schema.Struct({ format: Schema.Int, store: Schema.optional(Schema.String) }));

const firstLineOf = (path: string): Buffer => {
  const [first = Buffer.alloc(0)] = linesOf(blocksOf(path));
  return first;
};

export const originOf = (path: string): ReturnType<typeof decodeOrigin> => decodeOrigin(firstLineOf(path));

export const headerOf = (path: string): Header | undefined => decodeHeader(firstLineOf(path));

/** The start of a line. A quote inside a reply is escaped, so a reply's text can't look like this. */
const LINE_START = /[0-9a-f]{16} \{"[a-z]/g;

/** If a line break is damaged, a sound line follows the damaged one with no break. This gives where it would start. */
const lastStartIn = (line: Buffer): number => [...line.toString("latin1").matchAll(LINE_START)].at(-1)?.index ?? 0;

export interface Scan {
  readonly entries: readonly { readonly key: string; readonly at: number; start: number; length: number }[];
  /** The number of damaged lines. */
  readonly damaged: number;
  /** Where the next scan should start. That is before any unfinished line, since its writer may still finish it. */
  readonly end: number;
}

/**
 * Lists the entries from the byte offset `from` on. NFS may show a gap in a file that another host is writing, so while
 * `isGrowing` holds, the scan stops at a line that looks damaged and doesn't count it.
 */
export const scan = (path: string, from: number, isGrowing = (): boolean => false): Scan => {
  const entries: Scan["entries"][number][] = [];
  let damaged = 0;
  let end = from;
  for (const line of linesOf(blocksOf(path, from))) {
    const entry = decodeEntry(line);
    const skipped = entry ? 0 : lastStartIn(line);
    const found = skipped > 0 ? decodeEntry(line.subarray(skipped)) : entry;
    if (found) entries.push({ key: found.key, at: found.at, start: end + skipped, length: line.length - skipped });
    if (line.at(-1) !== NEWLINE) break;
    if (!entry && end > 0 && isGrowing()) break;
    if (!entry && end > 0) damaged++;
    end += line.length;
  }
  return { entries, damaged, end };
};
