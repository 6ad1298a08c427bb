// Streams the entries of a tar archive, and detects one that was cut short.
import { Readable } from "node:stream";
import { extract } from "tar-stream";
import { damaged, TAR_BLOCK } from "./file-type.ts";
import { checkEntries } from "./limits.ts";

export interface TarEntry {
  readonly name: string;
  readonly isRegular: boolean;
  readonly content: () => AsyncIterable<Buffer>;
}

/** Folders are left out. */
export async function* tarEntries(blocks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<TarEntry> {
  const tar = extract();
  const source = Readable.from(blocks, { objectMode: false });
  let length = 0;
  source.on("error", (cause) => tar.destroy(cause)).pipe(tar);
  source.on("data", (block: Buffer) => {
    length += block.length;
  });
  let count = 0;
  let dataEnd = 0;
  try {
    for await (const entry of tar) {
      const { name, type, size = 0 } = entry.header;
      checkEntries(++count);
      dataEnd = entry.offset + TAR_BLOCK + size;
      // Closing this iterator would end the whole tar, so it is wrapped in case the caller stops early.
      const unread = entry[Symbol.asyncIterator]();
      async function* content(): AsyncGenerator<Buffer> {
        try {
          for (let next = await unread.next(); !next.done; next = await unread.next()) yield next.value as Buffer;
        } catch (cause) {
          throw damaged("tar", cause);
        }
      }
      if (type !== "directory") yield { name, isRegular: type === "file" || type === "contiguous-file", content };
      for await (const _ of content());
    }
    // A tar that was cut between two entries lacks only its closing block of zeros.
    if (length < dataEnd + TAR_BLOCK) throw new Error("no closing block");
  } catch (cause) {
    throw damaged("tar", cause);
  } finally {
    source.destroy();
  }
}
