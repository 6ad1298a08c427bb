// Fetches a file from a URL, and checks that it is data and not a web page.
import { unescape as percentDecoded } from "node:querystring";
import * as Effect from "effect/Effect";
import { fatalFailure } from "../../base/http/failure.ts";
import type { Blob } from "../../cache/blobs.ts";
import { firstBytesOf } from "./downloader.ts";
import type { Expected, Fetcher, Fetching } from "./fetcher.ts";
import { fileInMirror } from "./mirror.ts";
import type { Obtained } from "./source.ts";

/** It goes by the first bytes, because servers give data all sorts of content types. */
export const isHtml = (start: string): boolean =>
  /^<(!doctype\s+html|html|head|body|meta|script)[\s>]/i.test(
    start.replace(/<\?xml[^>]*>|<!--.*?-->/gs, "").trimStart(),
  );

/**
 * Fails for an empty file or a web page, unless those are the expected bytes. A sign-in or error page often comes with
 * status 200.
 */
export const requireData = (blob: Blob, { digest }: Expected): Fetching<Obtained> =>
  Effect.gen(function* () {
    if (blob.digest === digest) return { blob };
    if (blob.bytes === 0) return yield* fatalFailure("it is empty");
    if (!isHtml(yield* firstBytesOf(blob, 8192))) return { blob };
    const advice = 'Give the address of the file itself. If it needs a sign-in, download it and give its "path"';
    return yield* fatalFailure("it is a web page, not data", advice);
  });

/** Fallbacks are tried by the caller, which passes one URL at a time. */
export const url: Fetcher<"url"> = {
  fromNetwork: ({ urls }, { download }, expected) =>
    Effect.flatMap(download({ url: urls[0] }), ({ blob }) => requireData(blob, expected)),
  fromMirror: ({ urls }, mirror, expected) => {
    const { host, pathname, search } = new URL(urls[0]);
    const candidate = host + percentDecoded(pathname);
    return Effect.flatMap(fileInMirror(mirror, [candidate + search, candidate]), (blob) => requireData(blob, expected));
  },
};
