// The files inside a zip, a tar or a gzip. Nothing is written to disk.
import { InputError, inputError } from "../input-error.ts";
import { isLitter } from "../user-file.ts";
import { quoted } from "../wording.ts";
import { blocksIn } from "./blocks.ts";
import { HEAD_BYTES, headOf, isDocument, isGzip, isTar, isZip } from "./signatures.ts";
import type { TarEntry } from "./tar.ts";

interface Member {
  /** A relative path with forward slashes, which never leads outside the archive. */
  readonly name: string;
  /** Read it, or leave it, before asking for the next member. */
  readonly content: AsyncIterable<Buffer>;
}

/** A damaged zip counts, so that `membersOf` can say what is wrong with it. */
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

const plainName = (name: string): string => {
  const steps = name.split("/").filter((step) => step !== "." && step !== "");
  if (steps.includes("..")) {
    throw inputError({}, `${quoted(name)} in it leads outside the archive.`, "Pack it from the folder above.");
  }
  return steps.join("/");
};

async function* regularFiles(entries: AsyncIterable<TarEntry> | Iterable<TarEntry>): AsyncGenerator<Member> {
  const seen = new Set<string>();
  for await (const entry of entries) {
    const name = plainName(entry.name);
    if (isLitter(name) || /(^|\/)\._[^/]*$/.test(name)) continue;
    if (!entry.isRegular) {
      throw inputError({}, `${quoted(name)} in it is a link or a device.`, "Pack the file itself in its place.");
    }
    if (seen.has(name)) throw inputError({}, `${quoted(name)} is in it twice.`, "Pack it again with one copy.");
    seen.add(name);
    yield { name, content: entry.content() };
  }
}

/** `name` is the archive's own, and names the one member of a lone gzip. */
export async function* membersOf(path: string, name: string): AsyncGenerator<Member> {
  const head = headOf(path);
  if (isZip(head)) return yield* regularFiles(await (await import("./zip.ts")).zipEntries(path));
  const { gunzipped } = await import("./gzip.ts");
  if (isGzip(head) && !isTar(await headOfStream(gunzipped(path)))) {
    return yield { name: name.replace(/\.gz(ip)?$/i, ""), content: gunzipped(path) };
  }
  const { tarEntries } = await import("./tar.ts");
  yield* regularFiles(tarEntries(isGzip(head) ? gunzipped(path) : blocksIn(path)));
}
