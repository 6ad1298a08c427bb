// Streams what a gzip holds, and stops one that expands too far.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { blocksIn } from "./blocks.ts";
import { damaged } from "./damage.ts";
import { checkExpansion } from "./limits.ts";

export async function* gunzipped(path: string): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 1 << 18 });
  let expanded = 0;
  try {
    for await (const block of pipeline(Readable.from(blocksIn(path), { objectMode: false }), gunzip, () => {})) {
      expanded += block.length;
      checkExpansion(gunzip.bytesWritten, expanded);
      yield block;
    }
  } catch (cause) {
    throw damaged("gzip", cause);
  }
}
