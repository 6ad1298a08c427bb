// A model's server: each request goes out with its headers and proof, and comes back with no secret in it.
import * as Effect from "effect/Effect";
import type { Environment, Http, HttpRequest, HttpResponse } from "../base/http/client.ts";
import type { CallFailed } from "../base/http/failure.ts";
import { credentialsFor } from "./credentials.ts";
import type { Connection, Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";
import { succeeded } from "./wire/reading.ts";

export interface Errand extends Pick<HttpRequest, "method" | "body" | "into"> {
  readonly route: string;
  readonly contentType?: string;
}

export interface Server {
  readonly send: (errand: Errand) => Effect.Effect<HttpResponse, CallFailed>;
  /** For a response that came some other way, such as a line of a batch's results. */
  readonly redacted: (response: HttpResponse) => HttpResponse;
}

export const serverOf = (model: Model, connection: Connection, http: Http, env: Environment): Server => {
  const { baseUrl, headers, authorities, limits } = connection;
  const { authorize, redact } = credentialsFor(model, connection, env);
  const redacted = (response: HttpResponse): HttpResponse => ({
    ...response,
    body: redact(response.body, succeeded(response) ? "answer" : "error"),
  });
  let last = { route: "", url: new URL(baseUrl) };
  const urlOf = (route: string): URL => {
    if (route !== last.route) last = { route, url: new URL(baseUrl + route) };
    return last.url;
  };
  const send: Server["send"] = ({ route, contentType = "application/json", ...errand }) =>
    authorize({
      ...errand,
      url: urlOf(route),
      headers: {
        ...(errand.body !== undefined && { "content-type": contentType }),
        ...PROTOCOLS[model.api].fixedHeaders,
        ...headers,
      },
      authorities,
      timeoutSeconds: limits?.timeout_seconds,
      mostMegabytes: limits?.reply_megabytes,
    }).pipe(Effect.flatMap(http), Effect.map(redacted));
  return { send, redacted };
};
