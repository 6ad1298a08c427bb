// Streams the files inside a zip, tar or gzip archive. Nothing is written to disk.

import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError, inputError } from "../errors.ts";
import { blocksInRange } from "../file-reading.ts";
import { fromData } from "../marked-text.ts";
import { isSystemFile } from "../user-file.ts";
import { quoted } from "../wording.ts";
import { damaged, HEAD_BYTES, headOf, isDocument, isGzip, isTar, isZip } from "./file-type.ts";
import { checkExpansion } from "./limits.ts";
import type { TarEntry } from "./tar.ts";

/** Streams the content of a gzip file, and stops if it expands past the limit. */
async function* gunzipped(path: string): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 1 << 18 });
  let expanded = 0;
  try {
    for await (const block of pipeline(Readable.from(blocksInRange(path), { objectMode: false }), gunzip, () => {})) {
      expanded += block.length;
      checkExpansion(gunzip.bytesWritten, expanded);
      yield block;
    }
  } catch (cause) {
    throw damaged("gzip", cause);
  }
}

interface Member {
  /** A relative path with forward slashes, which never leads outside the archive. */
  readonly name: string;
  /** The caller must read this, or decide not to, before it asks for the next member. */
  readonly content: AsyncIterable<Buffer>;
}

/** A damaged zip counts as an archive, so that `membersOf` can say what is wrong with it. */
export const isArchive = async (path: string): Promise<boolean> => {
  const head = headOf(path);
  if (!isZip(head)) return isGzip(head) || isTar(head);
  const { zipEntries } = await import("./zip.ts");
  try {
    return !isDocument((await zipEntries(path)).map(({ name }) => name));
  } catch (cause) {
    if (cause instanceof InputError) return true;
    throw cause;
  }
};

const headOfStream = async (blocks: AsyncIterable<Buffer>): Promise<string> => {
  let head = "";
  for await (const block of blocks) {
    head += block.toString("latin1", 0, HEAD_BYTES);
    if (head.length >= HEAD_BYTES) break;
  }
  return head;
};

const safeRelativePath = (name: string): string => {
  const steps = name.split("/").filter((step) => step !== "." && step !== "");
  if (steps.includes("..")) {
    throw inputError(
      {},
      `${fromData(quoted(name))} in it leads outside the archive.`,
      "Pack it from the folder above.",
    );
  }
  return steps.join("/");
};

async function* regularFiles(entries: AsyncIterable<TarEntry> | Iterable<TarEntry>): AsyncGenerator<Member> {
  const seen = new Set<string>();
  for await (const entry of entries) {
    const name = safeRelativePath(entry.name);
    if (isSystemFile(name) || /(^|\/)\._[^/]*$/.test(name)) continue;
    if (!entry.isRegular) {
      throw inputError(
        {},
        `${fromData(quoted(name))} in it is a link or a device.`,
        "Pack the file itself in its place.",
      );
    }
    if (seen.has(name))
      throw inputError({}, `${fromData(quoted(name))} is in it twice.`, "Pack it again with one copy.");
    seen.add(name);
    yield { name, content: entry.content() };
  }
}

/** `name` is the archive's own name. A gzip that holds no tar has one member, which is named after it. */
export async function* membersOf(path: string, name: string): AsyncGenerator<Member> {
  const head = headOf(path);
  if (isZip(head)) return yield* regularFiles(await (await import("./zip.ts")).zipEntries(path));
  if (isGzip(head) && !isTar(await headOfStream(gunzipped(path)))) {
    return yield { name: name.replace(/\.gz(ip)?$/i, ""), content: gunzipped(path) };
  }
  const { tarEntries } = await import("./tar.ts");
  yield* regularFiles(tarEntries(isGzip(head) ? gunzipped(path) : blocksInRange(path)));
}
