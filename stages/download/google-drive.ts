// A file that is shared on Google Drive with anyone who has the link.
import * as Effect from "effect/Effect";
import type { HttpResponse } from "../../base/http/client.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import { baseUrl, mayLeadTo } from "../../base/http/get.ts";
import { startOf } from "./downloader.ts";
import type { Kind } from "./kind.ts";
import { fileInMirror } from "./mirror.ts";
import { asData, isPage } from "./url.ts";
import { refusal } from "./web.ts";

const PAGE_BYTES = 1 << 18;

const whyNot = (page: string): CallFailed =>
  /too many users|quota exceeded/i.test(page)
    ? refusal("its download quota on Google Drive is used up", 'Try again in a day, or download it and give its "path"')
    : refusal(
        "Google Drive has no such file, or it is not shared",
        'Check the id, and share it with "Anyone with the link"',
      );

const explain = ({ status, body }: HttpResponse): CallFailed | undefined =>
  [401, 403, 404].includes(status) ? whyNot(body) : undefined;

const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1]?.replaceAll("&amp;", "&");

/** A file too large for Drive's virus scan comes after a page with a "Download anyway" form. */
const confirmationIn = (page: string, from: URL): string | undefined => {
  const [, form = "", fields = ""] = /(<form\b[^>]*\sid="download-form"[^>]*>)(.*?)<\/form>/s.exec(page) ?? [];
  const action = attribute(form, "action");
  if (action === undefined || !URL.canParse(action, from.href)) return undefined;
  const url = new URL(action, from);
  for (const [input] of fields.matchAll(/<input\b[^>]*>/g)) {
    const name = attribute(input, "name");
    if (name && attribute(input, "type") === "hidden") url.searchParams.set(name, attribute(input, "value") ?? "");
  }
  return mayLeadTo(from, url) ? url.href : undefined;
};

export const googleDrive: Kind<"google_drive"> = {
  fromNetwork: ({ id }, { env, download }, wanted) =>
    Effect.gen(function* () {
      const url = `${baseUrl(env.GOOGLE_DRIVE_URL, "https://drive.google.com")}/uc?export=download&id=${encodeURIComponent(id)}`;
      const first = yield* download({ url, explain });
      const page = yield* startOf(first.blob, PAGE_BYTES);
      if (first.blob.digest === wanted.digest || !isPage(page)) return yield* asData(first.blob, wanted);
      const confirmed = confirmationIn(page, first.response.hops.at(-1)?.url ?? new URL(url));
      if (confirmed === undefined) return yield* whyNot(page);
      const { blob } = yield* download({ url: confirmed, explain, resumeAs: `confirmed ${url}` });
      const start = yield* startOf(blob, PAGE_BYTES);
      return yield* isPage(start) ? whyNot(start) : asData(blob, wanted);
    }),
  fromMirror: ({ id }, mirror, wanted) =>
    Effect.flatMap(fileInMirror(mirror, [`drive.google.com/${id}`]), (blob) => asData(blob, wanted)),
};
