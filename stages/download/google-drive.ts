// Fetches a file that is shared on Google Drive with anyone who has the link.
import * as Effect from "effect/Effect";
import type { HttpResponse } from "../../base/http/client.ts";
import { type CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { baseUrl, isSafeRedirect } from "../../base/http/get.ts";
import { firstBytesOf } from "./downloader.ts";
import type { Fetcher } from "./fetcher.ts";
import { fileInMirror } from "./mirror.ts";
import { isHtml, requireData } from "./url.ts";

const PAGE_BYTES = 1 << 18;

const failureIn = (page: string): CallFailed =>
  /too many users|quota exceeded/i.test(page)
    ? fatalFailure(
        "its download quota on Google Drive is used up",
        'Try again in a day, or download it and give its "path"',
      )
    : fatalFailure(
        "Google Drive has no such file, or it is not shared",
        'Check the id, and share it with "Anyone with the link"',
      );

const explain = ({ status, body }: HttpResponse): CallFailed | undefined =>
  [401, 403, 404].includes(status) ? failureIn(body) : undefined;

const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1]?.replaceAll("&amp;", "&");

/**
 * For a file that is too large for its virus scan, Drive first sends a page with a "Download anyway" form. This gives
 * the URL that submits the form.
 */
const confirmationIn = (page: string, from: URL): string | undefined => {
  const [, form = "", fields = ""] = /(<form\b[^>]*\sid="download-form"[^>]*>)(.*?)<\/form>/s.exec(page) ?? [];
  const action = attribute(form, "action");
  if (action === undefined || !URL.canParse(action, from.href)) return undefined;
  const url = new URL(action, from);
  for (const [input] of fields.matchAll(/<input\b[^>]*>/g)) {
    const name = attribute(input, "name");
    if (name && attribute(input, "type") === "hidden") url.searchParams.set(name, attribute(input, "value") ?? "");
  }
  return isSafeRedirect(from, url) ? url.href : undefined;
};

export const googleDrive: Fetcher<"google_drive"> = {
  fromNetwork: ({ id }, { env, download }, expected) =>
    Effect.gen(function* () {
      const url = `${baseUrl(env.GOOGLE_DRIVE_URL, "https://drive.google.com")}/uc?export=download&id=${encodeURIComponent(id)}`;
      const first = yield* download({ url, explain });
      const page = yield* firstBytesOf(first.blob, PAGE_BYTES);
      if (first.blob.digest === expected.digest || !isHtml(page)) return yield* requireData(first.blob, expected);
      const confirmed = confirmationIn(page, first.response.hops.at(-1)?.url ?? new URL(url));
      if (confirmed === undefined) return yield* failureIn(page);
      const { blob } = yield* download({ url: confirmed, explain, resumeAs: `confirmed ${url}` });
      const start = yield* firstBytesOf(blob, PAGE_BYTES);
      return yield* isHtml(start) ? failureIn(start) : requireData(blob, expected);
    }),
  fromMirror: ({ id }, mirror, expected) =>
    Effect.flatMap(fileInMirror(mirror, [`drive.google.com/${id}`]), (blob) => requireData(blob, expected)),
};
