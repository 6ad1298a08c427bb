import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../base/attempt.ts";
import { blocksOf } from "../base/file-reading.ts";
import { Actions } from "./actions.ts";
import { type Blob, Blobs } from "./blobs.ts";
import { type ActionKey, digestOfJson } from "./digest.ts";
import { storeReadError } from "./errors.ts";
import type { ReadError } from "./records.ts";

export interface PackMember {
  readonly name: string;
  readonly blob: Blob;
}

const BLOCK = 512;
const MAX_OCTAL_BYTES = 8 ** 11 - 1;
const WRITE_BYTES = 1 << 20;

const octal = (value: number, digits: number): string => `${value.toString(8).padStart(digits, "0")}\0`;

const padding = (bytes: number): Buffer => Buffer.alloc((BLOCK - (bytes % BLOCK)) % BLOCK);

/** A ustar header: mode 644, owner and group 0, time 0. */
const header = (name: string, bytes: number, type: "0" | "x"): Buffer => {
  const block = Buffer.alloc(BLOCK);
  block.write(name);
  block.write(`${octal(0o644, 7)}${octal(0, 7)}${octal(0, 7)}${octal(bytes, 11)}${octal(0, 11)}        ${type}`, 100);
  block.write("ustar\x0000", 257);
  const checksum = block.reduce((sum, byte) => sum + byte, 0);
  block.write(octal(checksum, 6), 148);
  return block;
};

/** A record of a pax extended header. It starts with its own length in bytes, which counts those digits too. */
const paxRecord = (key: string, value: string | number): string => {
  const rest = ` ${key}=${value}\n`;
  const bytes = Buffer.byteLength(rest);
  return `${bytes + String(bytes + String(bytes).length).length}${rest}`;
};

interface MemberFile {
  readonly name: string;
  readonly path: string;
  readonly blob: Pick<Blob, "bytes">;
}

const headersOf = ({ name, blob: { bytes } }: MemberFile): Buffer[] => {
  const plain = name.replace(/[^ -~]/g, "_").slice(0, 100);
  const isHuge = bytes > MAX_OCTAL_BYTES;
  const pax = Buffer.from((plain === name ? "" : paxRecord("path", name)) + (isHuge ? paxRecord("size", bytes) : ""));
  const own = header(plain, isHuge ? 0 : bytes, "0");
  return pax.length === 0 ? [own] : [header("PaxHeader", pax.length, "x"), pax, padding(pax.length), own];
};

function* piecesOf(members: readonly MemberFile[]): Generator<Buffer> {
  for (const member of members) {
    yield* headersOf(member);
    yield* blocksOf(member.path);
    yield padding(member.blob.bytes);
  }
  yield Buffer.alloc(2 * BLOCK);
}

const nextWrite = (pieces: Iterator<Buffer>): Buffer => {
  const taken: Buffer[] = [];
  for (let bytes = 0; bytes < WRITE_BYTES; ) {
    const piece = pieces.next();
    if (piece.done) break;
    taken.push(Buffer.from(piece.value));
    bytes += piece.value.length;
  }
  return Buffer.concat(taken);
};

const inOrder = <File extends Pick<PackMember, "name">>(files: readonly File[]): File[] =>
  files.toSorted((a, b) => (a.name < b.name ? -1 : 1));

export const pack = (files: readonly PackMember[]): Effect.Effect<Blob, ReadError, Blobs> =>
  Effect.gen(function* () {
    const blobs = yield* Blobs;
    const members = yield* Effect.forEach(inOrder(files), (file) =>
      Effect.map(blobs.verifiedPath(file.blob), (path) => ({ ...file, path })),
    );
    const pieces = piecesOf(members);
    const writes = Stream.repeatEffect(attempt(() => nextWrite(pieces), storeReadError));
    return yield* Effect.ensuring(
      blobs.put(Stream.takeWhile(writes, ({ length }) => length > 0)),
      Effect.sync(() => pieces.return(undefined)),
    );
  });

/** Like `pack`, but it opens no blob if the same files have been packed before. */
export const packOnce = (files: readonly PackMember[]): Effect.Effect<Blob, ReadError, Actions | Blobs> =>
  Effect.gen(function* () {
    const actions = yield* Actions;
    const key = digestOfJson({ pack: inOrder(files).map(({ name, blob }) => [name, blob.digest]) }) as ActionKey;
    const known = yield* actions.find(key);
    if (known !== undefined) return known.output;
    return yield* Effect.tap(pack(files), (output) => actions.put(key, { output, facts: null }));
  });
