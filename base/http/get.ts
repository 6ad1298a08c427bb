// A GET that follows redirects, for downloads of weights and of data.
import * as Effect from "effect/Effect";
import type { Http, HttpRequest, HttpResponse } from "./client.ts";
import { CallFailed } from "./failure.ts";

export const HUB = "https://huggingface.co";

const MOST_REDIRECTS = 10;

export const baseUrl = (setting: string | undefined, usual: string): string => (setting || usual).replace(/\/+$/, "");

export const bearer = (token: string | undefined): string | undefined =>
  token?.trim() ? `Bearer ${token.trim()}` : undefined;

export const kindOfStatus = (status: number): "transient" | "fatal" =>
  status >= 500 || status === 429 || status === 408 ? "transient" : "fatal";

export interface Followed extends HttpResponse {
  /** Every answer on the way, this one last. */
  readonly hops: readonly (HttpResponse & { readonly url: URL })[];
}

export const mayLeadTo = (from: URL, to: URL): boolean => to.protocol === "https:" || to.protocol === from.protocol;

/** Services send large files from other hosts, which are never shown the authorization. */
export const follow = (
  http: Http,
  request: Pick<HttpRequest, "url" | "headers" | "into">,
  authorization: string | undefined,
): Effect.Effect<Followed, CallFailed> =>
  Effect.gen(function* () {
    const hops: Followed["hops"][number][] = [];
    for (let { url } = request; hops.length <= MOST_REDIRECTS; ) {
      const secret = authorization !== undefined && url.origin === request.url.origin ? { authorization } : {};
      const response = yield* http({ ...request, method: "GET", url, headers: { ...request.headers, ...secret } });
      hops.push({ ...response, url });
      const location = response.status >= 300 && response.status < 400 ? response.headers?.location : undefined;
      if (typeof location !== "string" || !URL.canParse(location, url.href)) return { ...response, hops };
      const next = new URL(location, url);
      if (!mayLeadTo(url, next))
        return yield* new CallFailed({ kind: "fatal", summary: "it redirects to an address that is not https" });
      url = next;
    }
    return yield* new CallFailed({ kind: "fatal", summary: "too many redirects" });
  });
