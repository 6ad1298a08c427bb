// GET requests for downloads. They follow redirects, are retried, and fail in words that are safe to show. undici's own
// redirect handler doesn't serve, because callers need the headers of each hop and https must never lead to http.
import { unescape as percentDecoded } from "node:querystring";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type * as Scope from "effect/Scope";
import { keyedLock } from "../concurrency.ts";
import { Warnings } from "../warnings.ts";
import {
  type Environment,
  type Http,
  type HttpRequest,
  type HttpResponse,
  openHttp,
  retryAfterOf,
  type Sink,
} from "./client.ts";
import { CallFailed, fatalFailure } from "./failure.ts";

export interface GetRequest {
  readonly url: string;
  readonly authorization?: string | undefined;
  readonly headers?: Readonly<Record<string, string>>;
  /** Reads the service's own reason from a response that is not a success. */
  readonly explain?: (response: HttpResponse) => CallFailed | undefined;
}

export interface FinalResponse extends HttpResponse {
  /** Every response on the way, ending with this one. */
  readonly hops: readonly (HttpResponse & { readonly url: URL })[];
}

export interface Getter {
  /** Makes one attempt, and sends the body to a file or a sink. */
  readonly send: (request: GetRequest, into: string | Sink) => Effect.Effect<FinalResponse, CallFailed>;
  /** Retries, and remembers the response for each URL. So everyone who asks about a branch is told the same commit. */
  readonly text: (request: GetRequest) => Effect.Effect<HttpResponse, CallFailed>;
}

/** GitHub refuses a request that has none. */
const USER_AGENT = "titer";
const MAX_REDIRECTS = 10;
const RETRIES = 4;
const FIRST_WAIT_MILLIS = 250;
/** Hugging Face counts requests in windows of five minutes, so this is a little longer. */
const LONGEST_WAIT_MILLIS = 310_000;
const LONGEST_SILENT_WAIT_MILLIS = 5_000;
const MAX_TEXT_BYTES = 64e6;

export const baseUrl = (setting: string | undefined, fallback: string): string =>
  (setting || fallback).replace(/\/+$/, "");

export const encodedPath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

export const bearer = (token: string | undefined): string | undefined =>
  token?.trim() ? `Bearer ${token.trim()}` : undefined;

const basic = ({ username, password }: URL): string | undefined =>
  username === "" ? undefined : `Basic ${Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64")}`;

const kindOfStatus = (status: number): "transient" | "fatal" =>
  status >= 500 || status === 429 || status === 408 ? "transient" : "fatal";

export const isSafeRedirect = (from: URL, to: URL): boolean =>
  to.protocol === "https:" || to.protocol === from.protocol;

/** Services redirect to other hosts for large files. Only the first origin is sent the authorization. */
export const follow = (
  http: Http,
  request: Pick<HttpRequest, "url" | "headers" | "into">,
  authorization: string | undefined,
): Effect.Effect<FinalResponse, CallFailed> =>
  Effect.gen(function* () {
    const hops: FinalResponse["hops"][number][] = [];
    for (let { url } = request; hops.length <= MAX_REDIRECTS; ) {
      const secret = authorization !== undefined && url.origin === request.url.origin ? { authorization } : {};
      const response = yield* http({ ...request, method: "GET", url, headers: { ...request.headers, ...secret } });
      hops.push({ ...response, url });
      const location = response.status >= 300 && response.status < 400 ? response.headers?.location : undefined;
      if (typeof location !== "string" || !URL.canParse(location, url.href)) return { ...response, hops };
      const next = new URL(location, url);
      if (!isSafeRedirect(url, next)) return yield* fatalFailure("it redirects to an address that is not https");
      url = next;
    }
    return yield* fatalFailure("too many redirects");
  });

/** A long wait is announced, so that the command doesn't seem to hang. */
const waitAfter = ({ summary }: CallFailed, millis: number): Effect.Effect<void> =>
  Effect.gen(function* () {
    const warnings = yield* Effect.serviceOption(Warnings);
    if (millis > LONGEST_SILENT_WAIT_MILLIS && Option.isSome(warnings))
      yield* warnings.value.warn(`A download waits ${Math.ceil(millis / 1000)} s, as its server asks (${summary}).`);
    yield* Effect.sleep(Math.max(0, millis));
  });

/**
 * Repeats `once` after a transient failure. The count of retries starts again whenever `progress` reaches a new high, so
 * a large download survives any number of broken connections as long as it advances.
 */
export const retrying = <A, E, R>(
  once: Effect.Effect<A, E | CallFailed, R>,
  progress: () => number = () => 0,
): Effect.Effect<A, E | CallFailed, R> => {
  const after = (retries: number, furthest: number): Effect.Effect<A, E | CallFailed, R> =>
    Effect.catchAll(once, (error) => {
      if (!(error instanceof CallFailed) || error.kind !== "transient") return Effect.fail(error);
      const used = progress() > furthest ? 0 : retries;
      const wait = error.retryAfterMillis ?? FIRST_WAIT_MILLIS * 2 ** used;
      if (wait > LONGEST_WAIT_MILLIS)
        return fatalFailure(
          error.summary,
          `The server asks for a wait: run again in ${Math.ceil(wait / 60_000)} minutes`,
        );
      if (used === RETRIES) return Effect.fail(error);
      return Effect.andThen(waitAfter(error, wait), after(used + 1, Math.max(furthest, progress())));
    });
  return Effect.suspend(() => after(0, progress()));
};

export const jsonIn = <A, I>({ body }: HttpResponse, schema: Schema.Schema<A, I>): Effect.Effect<A, CallFailed> =>
  Effect.mapError(Schema.decodeUnknown(Schema.parseJson(schema))(body), () =>
    fatalFailure("the answer is not what the service's API gives", "Check the service's address, and any proxy"),
  );

export const openGetter = (env: Environment): Effect.Effect<Getter, never, Scope.Scope> =>
  Effect.map(openHttp(env), (http) => {
    const responses = new Map<string, HttpResponse>();
    const oneAtATime = keyedLock();

    const send: Getter["send"] = (request, into) =>
      Effect.gen(function* () {
        if (!/^https?:/i.test(request.url) || !URL.canParse(request.url))
          return yield* fatalFailure("its address is not a URL");
        const url = new URL(request.url);
        const headers = { "user-agent": USER_AGENT, "accept-encoding": "identity", ...request.headers };
        const response = yield* follow(http, { url, headers, into }, request.authorization ?? basic(url));
        const { status } = response;
        // Only a sink can take part of a file.
        if (status === 200 || (status === 206 && typeof into !== "string")) return response;
        const retryAfterMillis = retryAfterOf(response);
        return yield* request.explain?.(response) ??
          new CallFailed({ kind: kindOfStatus(status), summary: `HTTP ${status}`, status, retryAfterMillis });
      });

    const read: Getter["text"] = (request) =>
      Effect.suspend(() => {
        const pieces: Buffer[] = [];
        const collect = async (body: AsyncIterable<Buffer>): Promise<void> => {
          let bytes = 0;
          for await (const piece of body) {
            bytes += piece.length;
            if (bytes > MAX_TEXT_BYTES) throw fatalFailure("the service's answer is too long");
            pieces.push(piece);
          }
        };
        return Effect.map(send(request, collect), (head) => ({ ...head, body: Buffer.concat(pieces).toString() }));
      });

    const text: Getter["text"] = (request) =>
      oneAtATime(
        request.url,
        Effect.suspend(() => Effect.fromNullable(responses.get(request.url))).pipe(
          Effect.orElse(() => retrying(read(request))),
          Effect.tap((response) => responses.set(request.url, response)),
        ),
      );

    return { send, text };
  });
