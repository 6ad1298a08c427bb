// An HTTP client on undici that makes one request at a time. It never retries or follows a redirect by itself, because
// the caller must know about every request that goes out.
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Dispatcher } from "undici";
import { getOrCreate } from "../collections.ts";
import { connectionFailure, isNeverSent, proxyRefusal } from "./connection-failure.ts";
import { call, download, type HttpRequest, type HttpResponse, type Sink } from "./exchange.ts";
import { CallFailed } from "./failure.ts";
import { type HttpProxy, mayBeFromProxy, openProxy, proxyFor } from "./proxy.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export type { HttpRequest, HttpResponse, Sink };

export type Http = (request: HttpRequest) => Effect.Effect<HttpResponse, CallFailed>;

/** The time by the server's clock. A date that it names is compared with this, because the local clock may be wrong. */
export const serverTimeOf = ({ headers }: HttpResponse): number => Date.parse(String(headers?.date)) || Date.now();

/**
 * Reads the RateLimit header, which Hugging Face sends. In `"api";r=0;t=55`, no requests remain for 55 seconds. They are
 * whole seconds, so one is added.
 */
const rateLimitResetOf = ({ status, headers }: HttpResponse): number => {
  const spent = String(headers?.ratelimit)
    .split(",")
    .filter((limit) => /;\s*r\s*=\s*0\b/.test(limit));
  const waits = spent.map((limit) => (Number(/;\s*t\s*=\s*(\d+)/.exec(limit)?.[1]) + 1) * 1000);
  return status === 429 && waits.length > 0 ? Math.max(...waits) : Number.NaN;
};

/** How long the server asks the client to wait, in milliseconds. */
export const retryAfterOf = (response: HttpResponse): number | undefined => {
  const { headers = {} } = response;
  const [exact, header] = [Number(headers["retry-after-ms"]), String(headers["retry-after"])];
  const millis = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - serverTimeOf(response);
  return [exact, millis, rateLimitResetOf(response)].find((wait) => !Number.isNaN(wait));
};

const openDispatcher = async ({ url, authorities }: HttpRequest, proxy: HttpProxy | undefined): Promise<Dispatcher> => {
  const tls = authorities === undefined ? {} : { ca: [...(await import("node:tls")).rootCertificates, authorities] };
  return proxy ? openProxy(proxy, url, tls) : new (await import("undici")).default.Agent({ connect: tls });
};

const failureOf = (cause: unknown, url: URL, proxy: HttpProxy | undefined): CallFailed => {
  if (cause instanceof CallFailed)
    return proxy && cause.reason === "timeout"
      ? new CallFailed({ ...cause, summary: `${cause.summary}, through ${proxy.shown}` })
      : cause;
  if (!proxy?.forwards) return connectionFailure(cause, { url, proxy });
  // undici turns a forwarding proxy's 407 into an error, which has no code of its own.
  if (cause instanceof Error && cause.message.startsWith("Proxy Authentication")) return proxyRefusal(proxy, url, 407);
  return connectionFailure(cause, isNeverSent(cause) ? { proxy } : { url, proxy });
};

/** The advice that a status usually gets, such as to check the API key, would mislead if a proxy gave that status. */
const unlessFromProxy = (response: HttpResponse, url: URL, proxy: HttpProxy | undefined): ReturnType<Http> =>
  proxy && mayBeFromProxy(proxy, response)
    ? new CallFailed({
        ...proxyRefusal(proxy, url, response.status),
        summary: `HTTP ${response.status} from ${proxy.shown}, or from ${url.origin} behind it`,
        retryAfterMillis: retryAfterOf(response),
        maybeBilled: response.status === 504,
      })
    : Effect.succeed(response);

export const openHttp = (env: Environment): Effect.Effect<Http, never, Scope.Scope> =>
  Effect.gen(function* () {
    const proxies = new Map<string, ReturnType<typeof proxyFor>>();
    const dispatchers = new Map<string, Promise<Dispatcher>>();
    yield* Effect.addFinalizer(() =>
      Effect.promise(() => Promise.allSettled([...dispatchers.values()].map(async (each) => (await each).destroy()))),
    );

    // The time limit is a timer inside `call`. Effect's own time-out would make the request interruptible, and then
    // Ctrl-C could cut off a call that is being paid for.
    return (request: HttpRequest): ReturnType<Http> => {
      const { url, into, authorities } = request;
      if (!proxies.has(url.origin)) proxies.set(url.origin, proxyFor(url, env));
      const proxy = proxies.get(url.origin);
      if (proxy instanceof CallFailed) return Effect.fail(proxy);
      return Effect.async((resume) => {
        const dispatcher = getOrCreate(dispatchers, `${url.origin} ${authorities}`, () =>
          openDispatcher(request, proxy),
        );
        const { response, cancel } =
          into === undefined ? call(dispatcher, request) : download(dispatcher, request, into);
        response.then(
          (whole) => resume(unlessFromProxy(whole, url, proxy)),
          (cause: unknown) => resume(Effect.fail(failureOf(cause, url, proxy))),
        );
        return Effect.sync(cancel);
      });
    };
  });
