// Reaches a model's server over HTTP. Each request goes out with the model's headers and credentials, and each response
// comes back with any secret removed from it.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type Environment, type Http, type HttpRequest, type HttpResponse, openHttp } from "../../base/http/client.ts";
import { CallFailed, type FailureReason } from "../../base/http/failure.ts";
import { checkKey, credentialsFor } from "../credentials.ts";
import type { Connection, Model } from "../model.ts";
import { PROTOCOLS } from "../protocols.ts";
import type { Channel, Transport } from "../transport.ts";
import { succeeded } from "../wire/reading.ts";

export interface ServerRequest extends Pick<HttpRequest, "method" | "body" | "into"> {
  /** What follows the base URL. */
  readonly route: string;
  readonly contentType?: string;
}

export interface Server {
  readonly send: (request: ServerRequest) => Effect.Effect<HttpResponse, CallFailed>;
  /** Removes the secrets from a response that did not come from `send`, such as a line of a batch's results. */
  readonly redacted: (response: HttpResponse) => HttpResponse;
}

/** The HTTP client doesn't know the settings in a model's entry, so the advice that names them is added here. */
const ADVICE: Partial<Record<FailureReason, string>> = {
  timeout: 'Check the server, or raise "timeout_seconds" in the model\'s "limits"',
  "response-too-large": 'Raise "reply_megabytes" in the model\'s "limits"',
  "untrusted-certificate": 'Name its certificate authority in "ca_file" or NODE_EXTRA_CA_CERTS',
};

const withAdvice = (failure: CallFailed): CallFailed => {
  const advice = failure.reason && ADVICE[failure.reason];
  return advice ? new CallFailed({ ...failure, advice }) : failure;
};

/**
 * Vertex serves the locations `us` and `eu` from hosts of another form than a single region's. The host is replaced only
 * when sending, because the base URL is in the key of each recorded reply.
 */
export const addressOf = (baseUrl: string): string =>
  baseUrl.replace(/^https:\/\/(us|eu)-aiplatform\.googleapis\.com(?=\/|$)/, "https://aiplatform.$1.rep.googleapis.com");

const serverOf = (model: Model, connection: Connection, http: Http, env: Environment): Server => {
  const { headers, authorities, limits } = connection;
  const baseUrl = addressOf(connection.baseUrl);
  const { authorize, redact } = credentialsFor(model, connection, env);
  const redacted = (response: HttpResponse): HttpResponse => ({
    ...response,
    body: redact(response.body, succeeded(response) ? "answer" : "error"),
  });
  // Nearly all of a model's requests have the same route, so the last URL is kept and not parsed again.
  let last = { route: "", url: new URL(baseUrl) };
  const urlOf = (route: string): URL => {
    if (route !== last.route) last = { route, url: new URL(baseUrl + route) };
    return last.url;
  };
  const send: Server["send"] = ({ route, contentType = "application/json", ...request }) =>
    authorize({
      ...request,
      url: urlOf(route),
      headers: {
        ...(request.body !== undefined && { "content-type": contentType }),
        ...PROTOCOLS[model.api].fixedHeaders,
        ...headers,
      },
      authorities,
      timeoutSeconds: limits?.timeout_seconds,
      mostMegabytes: limits?.reply_megabytes,
    }).pipe(Effect.flatMap(http), Effect.mapBoth({ onSuccess: redacted, onFailure: withAdvice }));
  return { send, redacted };
};

export const httpTransport: Transport = {
  isLocal: false,
  isLanguageModel: true,
  readinessCheck: (model, env, offline) =>
    offline ? undefined : Either.getOrUndefined(Either.flip(checkKey(model, env))),
  open: (env) =>
    Effect.map(openHttp(env), (http) => (model: Model): Channel | undefined => {
      const { connection } = model;
      if (connection === undefined) return undefined;
      const server = serverOf(model, connection, http, env);
      return {
        host: new URL(connection.baseUrl).origin,
        send: ({ route, body }) => server.send({ method: "POST", route, body }),
        server,
      };
    }),
};
