// Keeps a remote store's objects in S3, or in storage that uses S3's protocol. It needs only four operations, so it
// signs them with aws4fetch and sends them with Titer's HTTP client, which applies the same proxy settings as for
// models.
import { createHash, getFips } from "node:crypto";
import { AwsV4Signer } from "aws4fetch";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schedule from "effect/Schedule";
import type * as Scope from "effect/Scope";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { childElements, parseXml, type XmlElement } from "../../base/formats/xml-tree.ts";
import { type Environment, type HttpRequest, type HttpResponse, openHttp } from "../../base/http/client.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { digestOf, hexOf } from "../../cache/digest.ts";
import { type AwsKeys, awsKeysFrom } from "../../models/aws-signature.ts";
import type { Bucket } from "./settings.ts";
import type { ListedObject, ObjectStorage } from "./storage.ts";

const chainFor = async (env: Environment): Promise<() => Promise<AwsKeys>> => {
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  return defaultProvider({
    ...(env.AWS_PROFILE && { profile: env.AWS_PROFILE }),
    ...(env.AWS_SHARED_CREDENTIALS_FILE && { filepath: env.AWS_SHARED_CREDENTIALS_FILE }),
    ...(env.AWS_CONFIG_FILE && { configFilepath: env.AWS_CONFIG_FILE }),
  });
};

/** Run the effect for each request, because the chain renews keys that expire. */
const awsKeys = (env: Environment, shown: string): Effect.Effect<AwsKeys, InputError> => {
  const given = awsKeysFrom("", env);
  if (given) return Effect.succeed(given);
  let chain: ReturnType<typeof chainFor> | undefined;
  return attempt(
    async (): Promise<AwsKeys> => {
      chain ??= chainFor(env);
      const { accessKeyId, secretAccessKey, sessionToken } = await (await chain)();
      return { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
    },
    // The SDK's own message is dropped, since it may quote what a credential_process printed.
    () =>
      inputError(
        { file: shown },
        `there are no usable AWS credentials for the remote store${env.AWS_PROFILE ? ` in profile ${env.AWS_PROFILE}` : ""}.`,
        'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. "aws sts get-caller-identity" shows what is wrong.',
      ),
  );
};

const BASE_TIMEOUT_SECONDS = 20;
const SLOWEST_BYTES_A_SECOND = 50_000;
const MAX_MEGABYTES = 500;

const textIn = (element: XmlElement | undefined, tag: string): string => childElements(element, tag)[0]?.text ?? "";

const xmlOf = ({ body }: HttpResponse): XmlElement | undefined =>
  Either.getOrUndefined(Either.try(() => parseXml(body)));

/** Gives only the error's code, since the rest of the body may repeat a key or a token. */
const codeIn = ({ body }: HttpResponse): string | undefined =>
  /<Code>((?:KMS\.)?[A-Z][a-z][A-Za-z]{1,40})<\/Code>/.exec(body)?.[1];

const RENEW = "Your AWS credentials have expired. Renew them, and AWS_SESSION_TOKEN with them if it is set";
const CHECK_TOKEN = "Check that AWS_SESSION_TOKEN belongs to the same sign-in as AWS_ACCESS_KEY_ID";

/** S3 gives status 400 or 403 for many causes, and only the error's code tells them apart. */
const ADVICE = new Map<string | undefined, string>([
  ["ExpiredToken", RENEW],
  ["TokenRefreshRequired", RENEW],
  ["InvalidToken", CHECK_TOKEN],
  ["InvalidTokenId", CHECK_TOKEN],
  ["InvalidAccessKeyId", "The server doesn't know this access key. Check AWS_ACCESS_KEY_ID or AWS_PROFILE"],
  ["SignatureDoesNotMatch", "The secret key doesn't match the access key. Check AWS_SECRET_ACCESS_KEY or AWS_PROFILE"],
  ["RequestTimeTooSkewed", "This machine's clock differs too much from the server's. Correct it"],
  ["NoSuchBucket", 'Create the bucket, or check "url" and "endpoint" under "remote"'],
  [
    "InvalidObjectState",
    "An object has been moved to archive storage. Restore it, and exempt the prefix from archiving",
  ],
  ["AllAccessDisabled", "The bucket or its account is disabled. Ask its owner"],
  ["AccountProblem", "The account has a problem, such as an unpaid bill. Ask its owner"],
  ["QuotaExceeded", "The bucket is full. Ask its owner for more space"],
  ["SlowDown", "The server is limiting requests. Try again later"],
  ["KMS", "Check that the bucket's KMS key is enabled, and that you may use it"],
]);

const adviceOn = ({ status, headers }: HttpResponse, { method }: HttpRequest): string => {
  const region = /^[\w-]+$/.exec(String(headers?.["x-amz-bucket-region"] ?? ""))?.[0];
  const permissions = method === "GET" ? "may list and read it" : 'may write to it, or set "read_only: true"';
  if (status === 401 || status === 403) return `Check that your AWS credentials are current and ${permissions}`;
  if (status === 429 || status >= 500) return "The server is busy or failing. Try again later";
  return region && status !== 404
    ? `Set "region: ${region}" under "remote"`
    : 'Check "url", "endpoint" and "region" under "remote"';
};

/**
 * A bucket with Object Lock refuses an upload that has no checksum. Every S3-compatible server knows MD5, but Node in
 * FIPS mode can't compute it.
 */
const checksumOf = (body: string): Record<string, string> =>
  getFips()
    ? { "x-amz-checksum-sha256": createHash("sha256").update(body).digest("base64") }
    : { "content-md5": createHash("md5").update(body).digest("base64") };

const refusalOf = (response: HttpResponse, request: HttpRequest): CallFailed => {
  const [{ status }, code] = [response, codeIn(response)];
  const advice = ADVICE.get(code?.split(".")[0]) ?? adviceOn(response, request);
  const kind = status === 429 || status >= 500 || code === "RequestTimeout" ? "transient" : "fatal";
  return new CallFailed({ kind, summary: `it answered ${status}${code ? ` ${code}` : ""}`, advice });
};

export const s3Storage = (
  { base, prefix, region }: Bucket,
  shown: string,
  env: Environment,
): Effect.Effect<ObjectStorage, never, Scope.Scope> =>
  Effect.map(openHttp(env), (http) => {
    const keys = awsKeys(env, shown);
    const failed = (summary: string, advice: string): InputError =>
      inputError({ file: shown }, `the remote store can't be used: ${summary}.`, `${advice}.`);

    /** Gives undefined if the object doesn't exist. */
    const send = (
      method: HttpRequest["method"],
      route: string,
      { body, bytes = body?.length ?? 0 }: { readonly body?: string; readonly bytes?: number | undefined } = {},
    ): Effect.Effect<HttpResponse | undefined, InputError> =>
      Effect.gen(function* () {
        const url = new URL(base + route);
        // The body's digest is signed, so that the server refuses a body that was changed on the way.
        const headers = {
          "x-amz-content-sha256": hexOf(digestOf(body ?? "")),
          ...(body !== undefined && checksumOf(body)),
        };
        const signing = { method, url: url.href, headers, service: "s3", region, ...(yield* keys) };
        const signed = yield* Effect.promise(() => new AwsV4Signer(signing).sign());
        const request = {
          method,
          url,
          body,
          headers: Object.fromEntries(signed.headers),
          timeoutSeconds: BASE_TIMEOUT_SECONDS + Math.floor(bytes / SLOWEST_BYTES_A_SECOND),
          mostMegabytes: MAX_MEGABYTES,
        };
        const response = yield* Effect.mapError(
          http(request),
          ({ kind, summary, advice }) =>
            new CallFailed({
              kind,
              summary,
              advice: advice ?? 'Check the network, and "endpoint" under "remote"',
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

    const list = (folder: string): Effect.Effect<ListedObject[], InputError> =>
      Effect.gen(function* () {
        const listed: ListedObject[] = [];
        for (let token = ""; ; ) {
          const from = token && `continuation-token=${encodeURIComponent(token)}&`;
          const response = yield* send(
            "GET",
            `?${from}list-type=2&prefix=${encodeURIComponent(`${prefix}${folder}/`)}`,
          );
          const page = response && xmlOf(response);
          const [isTruncated, next] = [textIn(page, "IsTruncated") === "true", textIn(page, "NextContinuationToken")];
          // An incomplete listing must fail, or the calls that it leaves out would be paid for again.
          if (page?.tag !== "ListBucketResult" || (isTruncated && (next === "" || next === token)))
            return yield* failed("its answer is not an S3 listing", 'Check "endpoint" under "remote"');
          for (const each of childElements(page, "Contents")) {
            const [bytes, at] = [Number(textIn(each, "Size")), Date.parse(textIn(each, "LastModified"))];
            listed.push({ name: textIn(each, "Key").slice(prefix.length), bytes, at });
          }
          if (!isTruncated) return listed;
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
