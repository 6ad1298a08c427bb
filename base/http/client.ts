// An HTTP client on undici that makes one request at a time. It never retries or follows a redirect by itself, because
// the caller must know about every request that goes out.
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Dispatcher } from "undici";
import { getOrCreate } from "../collections.ts";
import { codeOf } from "../errors.ts";
import { call, download, type HttpRequest, type HttpResponse, type Sink } from "./exchange.ts";
import { CallFailed } from "./failure.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export type { HttpRequest, HttpResponse, Sink };

export type Http = (request: HttpRequest) => Effect.Effect<HttpResponse, CallFailed>;

/** How long the server asks the client to wait, in milliseconds. */
export const retryAfterOf = ({ headers = {} }: HttpResponse): number | undefined => {
  const [exact, header] = [Number(headers["retry-after-ms"]), String(headers["retry-after"])];
  const millis = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return [exact, millis].find((wait) => !Number.isNaN(wait));
};

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

const openDispatcher = async (
  env: Environment,
  direct: boolean,
  authorities: string | undefined,
): Promise<Dispatcher> => {
  const { Agent, EnvHttpProxyAgent } = (await import("undici")).default;
  const tls = authorities === undefined ? {} : { ca: [...(await import("node:tls")).rootCertificates, authorities] };
  if (direct) return new Agent({ connect: tls });
  const setting = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const proxy = (name: string): string => setting(name).replace(/^(?=.)(?!\w+:\/\/)/, "http://");
  return new EnvHttpProxyAgent({
    httpProxy: proxy("http_proxy"),
    httpsProxy: proxy("https_proxy"),
    noProxy: setting("no_proxy"),
    connect: tls,
    requestTls: tls,
    proxyTls: tls,
  });
};

/** With these errors no connection was made, so the server can't have acted on the request. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

/** The failure quotes the error's code and never its message, because the message may hold a proxy's password. */
const failureOf = (cause: unknown, { origin }: URL): CallFailed => {
  if (cause instanceof CallFailed) return cause;
  const code = codeOf(cause) ?? "network error";
  if (/CERT|SIGNATURE/.test(code)) {
    return new CallFailed({
      kind: "fatal",
      summary: `${origin} has a certificate that is not trusted (${code})`,
      reason: "untrusted-certificate",
      advice: "Name its certificate authority in NODE_EXTRA_CA_CERTS",
    });
  }
  const proxy = /^Proxy (?:response \((\d+)\)|Authentication)/.exec(cause instanceof Error ? cause.message : "");
  if (proxy || code === "ERR_INVALID_URL") {
    const kind = Number(proxy?.[1]) >= 500 ? "transient" : "fatal";
    return new CallFailed({
      kind,
      summary: `the proxy would not connect to ${origin}`,
      advice: "Check HTTPS_PROXY and NO_PROXY",
    });
  }
  return new CallFailed({
    kind: "transient",
    summary: `no answer from ${origin} (${code})`,
    maybeBilled: !NEVER_SENT.test(code),
  });
};

/**
 * Proxies come from the usual environment variables. A request to loopback never goes through one, so that text meant
 * for this machine stays on it.
 */
export const openHttp = (env: Environment): Effect.Effect<Http, never, Scope.Scope> =>
  Effect.gen(function* () {
    const dispatchers = new Map<string, Promise<Dispatcher>>();
    yield* Effect.addFinalizer(() =>
      Effect.promise(() => Promise.allSettled([...dispatchers.values()].map(async (each) => (await each).destroy()))),
    );

    // The time limit is a timer inside `call`. Effect's own time-out would make the request interruptible, and then
    // Ctrl-C could cut off a call that is being paid for.
    return (request: HttpRequest): ReturnType<Http> =>
      Effect.async((resume) => {
        const { url, into, authorities } = request;
        const direct = isLoopback(url);
        const dispatcher = getOrCreate(dispatchers, `${direct}${authorities}`, () =>
          openDispatcher(env, direct, authorities),
        );
        const { response, cancel } =
          into === undefined ? call(dispatcher, request) : download(dispatcher, request, into);
        response.then(
          (whole) => resume(Effect.succeed(whole)),
          (cause: unknown) => resume(Effect.fail(failureOf(cause, url))),
        );
        return Effect.sync(cancel);
      });
  });
