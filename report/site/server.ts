// Serves a report on the loopback address. A request's path is never used as a file path: every response is built from
// the store.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import * as Effect from "effect/Effect";
import * as Runtime from "effect/Runtime";
import type * as Scope from "effect/Scope";
import { codeOf, type InputError, inputError, messageOf } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";

/** Gives the text of the file at a path, or undefined if there is none. */
export type Site = (path: string) => Effect.Effect<string | undefined, Error, Warnings>;

const LOOPBACK = "127.0.0.1";

/**
 * Guards against DNS rebinding. Another site can point its own name at this machine, but cannot make a browser send one
 * of these hosts. Any port is accepted, because a tunnel may change it.
 */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** The data files are scripts. Without these headers, a page of any origin could run them and so read the data. */
const SECURITY_HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

type HttpResponse = readonly [status: number, text: string, type?: string];

const responseTo = (
  site: Site,
  { method, url = "", headers }: IncomingMessage,
): Effect.Effect<HttpResponse, never, Warnings> => {
  const [path = ""] = url.split("?");
  const isScript = path.endsWith(".js");
  const isForeign = ["cross-site", "same-site"].includes(String(headers["sec-fetch-site"]));
  if (!OWN_HOST.test(headers.host ?? "")) return Effect.succeed([403, 'Use the address that "titer serve" printed.\n']);
  if (isScript && isForeign) return Effect.succeed([403, "Only the report itself may read its data.\n"]);
  if (method !== "GET" && method !== "HEAD") return Effect.succeed([405, "The report can only be read.\n"]);
  return Effect.matchEffect(site(path.slice(1)), {
    onSuccess: (text) =>
      Effect.succeed<HttpResponse>(
        text === undefined
          ? [404, 'There is no such page. Use the address that "titer serve" printed.\n']
          : [200, text, isScript ? "text/javascript" : "text/html"],
      ),
    onFailure: ({ message }) => Effect.as(warn(message), [500, "It could not be read from the store.\n"] as const),
  });
};

const send = (response: ServerResponse, [status, text, type = "text/plain"]: HttpResponse): void => {
  response
    .writeHead(status, { ...SECURITY_HEADERS, allow: "GET, HEAD", "content-type": `${type}; charset=utf-8` })
    .end(text);
};

const listen = (server: Server, port: number): Effect.Effect<Server, InputError> =>
  Effect.async((resume) => {
    server.once("error", (cause) => {
      const why = codeOf(cause) === "EADDRINUSE" ? "is in use" : `can't be used (${messageOf(cause)})`;
      resume(
        inputError({ file: "--port" }, `port ${port} ${why}.`, "Name another, or leave it out to get a free one."),
      );
    });
    server.listen(port, LOOPBACK, () => resume(Effect.succeed(server)));
  });

/** Gives the server's origin. Port 0 means any free port. */
export const serveSite = (site: Site, port: number): Effect.Effect<string, InputError, Warnings | Scope.Scope> =>
  Effect.gen(function* () {
    const fork = Runtime.runFork(yield* Effect.runtime<Warnings>());
    const server = createServer((request, response) => {
      fork(Effect.map(responseTo(site, request), (answer) => send(response, answer)));
    });
    yield* Effect.acquireRelease(listen(server, port), () => Effect.sync(() => server.close().closeAllConnections()));
    return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  });
