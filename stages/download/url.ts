// A file at a URL.
import { unescape as percentDecoded } from "node:querystring";
import * as Effect from "effect/Effect";
import type { Blob } from "../../cache/blobs.ts";
import { startOf } from "./downloader.ts";
import type { Fetching, Kind, Wanted } from "./kind.ts";
import { fileInMirror } from "./mirror.ts";
import type { Obtained } from "./source.ts";
import { refusal } from "./web.ts";

/** Judged by the bytes, since servers give data all sorts of content types. */
export const isPage = (start: string): boolean =>
  /^<(!doctype\s+html|html|head|body|meta|script)[\s>]/i.test(
    start.replace(/<\?xml[^>]*>|<!--.*?-->/gs, "").trimStart(),
  );

/** A sign-in or error page often comes with status 200. */
export const asData = (blob: Blob, { digest }: Wanted): Fetching<Obtained> =>
  Effect.gen(function* () {
    if (blob.digest === digest) return { blob };
    if (blob.bytes === 0) return yield* refusal("it is empty");
    if (!isPage(yield* startOf(blob, 8192))) return { blob };
    const advice = 'Give the address of the file itself. If it needs a sign-in, download it and give its "path"';
    return yield* refusal("it is a web page, not data", advice);
  });

/** Fallbacks are tried by the caller, which passes one URL at a time. */
export const url: Kind<"url"> = {
  fromNetwork: ({ urls }, { download }, wanted) =>
    Effect.flatMap(download({ url: urls[0] }), ({ blob }) => asData(blob, wanted)),
  fromMirror: ({ urls }, mirror, wanted) => {
    const { host, pathname, search } = new URL(urls[0]);
    const way = host + percentDecoded(pathname);
    return Effect.flatMap(fileInMirror(mirror, [way + search, way]), (blob) => asData(blob, wanted));
  },
};
