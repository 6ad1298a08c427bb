// A remote store in S3, or in storage that speaks its protocol.
import { AwsV4Signer } from "aws4fetch";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schedule from "effect/Schedule";
import type * as Scope from "effect/Scope";
import { childrenOf, parseXml, type XmlElement } from "../../base/formats/xml-tree.ts";
import { type Environment, type HttpRequest, type HttpResponse, openHttp } from "../../base/http/client.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { digestOf, hexOf } from "../../cache/digest.ts";
import { awsKeys } from "./aws-keys.ts";
import type { Listed, Objects } from "./objects.ts";
import type { Bucket } from "./settings.ts";

const PATIENCE_SECONDS = 20;
const SLOWEST_BYTES_A_SECOND = 50_000;
const MOST_MEGABYTES = 500;

const textIn = (element: XmlElement | undefined, tag: string): string => childrenOf(element, tag)[0]?.text ?? "";

const xmlOf = ({ body }: HttpResponse): XmlElement | undefined =>
  Either.getOrUndefined(Either.try(() => parseXml(body)));

/** The code alone: the rest of an error may repeat a key or a token. */
const codeIn = ({ body }: HttpResponse): string | undefined =>
  /<Code>([A-Z][a-z][A-Za-z]{1,40})<\/Code>/.exec(body)?.[1];

const refusalOf = (response: HttpResponse, { method }: HttpRequest): CallFailed => {
  const { status, headers } = response;
  const [code, region] = [codeIn(response), /^[\w-]+$/.exec(String(headers?.["x-amz-bucket-region"] ?? ""))?.[0]];
  const rights = method === "GET" ? "may list and read it" : 'may write to it, or set "read_only: true"';
  const advice =
    status === 401 || status === 403
      ? `Check that your AWS credentials are current and ${rights}`
      : region && status !== 404 && status < 500
        ? `Set "region: ${region}" under "remote"`
        : 'Check "url", "endpoint" and "region" under "remote"';
  const kind = status === 429 || status >= 500 || code === "RequestTimeout" ? "transient" : "fatal";
  return new CallFailed({ kind, summary: `it answered ${status}${code ? ` ${code}` : ""}`, advice });
};

export const s3Objects = (
  { base, prefix, region }: Bucket,
  shown: string,
  env: Environment,
): Effect.Effect<Objects, never, Scope.Scope> =>
  Effect.map(openHttp(env), (http) => {
    const keys = awsKeys(env, shown);
    const failed = (summary: string, advice: string): InputError =>
      inputError({ file: shown }, `the remote store can't be used: ${summary}.`, `${advice}.`);

    /** Undefined for an object that isn't there. */
    const send = (
      method: HttpRequest["method"],
      route: string,
      { body, bytes = body?.length ?? 0 }: { readonly body?: string; readonly bytes?: number | undefined } = {},
    ): Effect.Effect<HttpResponse | undefined, InputError> =>
      Effect.gen(function* () {
        const url = new URL(base + route);
        // Signed, so that the server refuses a body that was changed on the way.
        const headers = { "x-amz-content-sha256": hexOf(digestOf(body ?? "")) };
        const signing = { method, url: url.href, headers, service: "s3", region, ...(yield* keys) };
        const signed = yield* Effect.promise(() => new AwsV4Signer(signing).sign());
        const request = {
          method,
          url,
          body,
          headers: Object.fromEntries(signed.headers),
          timeoutSeconds: PATIENCE_SECONDS + Math.floor(bytes / SLOWEST_BYTES_A_SECOND),
          mostMegabytes: MOST_MEGABYTES,
        };
        const response = yield* Effect.mapError(
          http(request),
          ({ kind, summary }) =>
            new CallFailed({
              kind,
              summary,
              advice: 'Check the network, "endpoint" under "remote", HTTPS_PROXY and NODE_EXTRA_CA_CERTS',
            }),
        );
        if (response.status < 300) return response;
        if (response.status === 404 && method !== "PUT" && codeIn(response) === "NoSuchKey") return undefined;
        return yield* refusalOf(response, request);
      }).pipe(
        Effect.retry({
          while: (error) => error instanceof CallFailed && error.kind === "transient",
          times: 3,
          schedule: Schedule.jittered(Schedule.exponential("100 millis", 3)),
        }),
        Effect.catchTag("CallFailed", ({ summary, advice }) => failed(summary, advice ?? "Try again")),
      );

    const list = (folder: string): Effect.Effect<Listed[], InputError> =>
      Effect.gen(function* () {
        const listed: Listed[] = [];
        for (let token = ""; ; ) {
          const from = token && `continuation-token=${encodeURIComponent(token)}&`;
          const response = yield* send(
            "GET",
            `?${from}list-type=2&prefix=${encodeURIComponent(`${prefix}${folder}/`)}`,
          );
          const page = response && xmlOf(response);
          const [isCut, next] = [textIn(page, "IsTruncated") === "true", textIn(page, "NextContinuationToken")];
          // A short list would have calls paid for again.
          if (page?.tag !== "ListBucketResult" || (isCut && (next === "" || next === token)))
            return yield* failed("its answer is not an S3 listing", 'Check "endpoint" under "remote"');
          for (const each of childrenOf(page, "Contents")) {
            const [bytes, at] = [Number(textIn(each, "Size")), Date.parse(textIn(each, "LastModified"))];
            listed.push({ name: textIn(each, "Key").slice(prefix.length), bytes, at });
          }
          if (!isCut) return listed;
          token = next;
        }
      });

    const routeTo = (name: string): string => (prefix + name).split("/").map(encodeURIComponent).join("/");
    return {
      list,
      get: (name, bytes) => Effect.map(send("GET", routeTo(name), { bytes }), (response) => response?.body),
      put: (name, body) => Effect.asVoid(send("PUT", routeTo(name), { body })),
      remove: (name) => Effect.asVoid(send("DELETE", routeTo(name))),
    };
  });
