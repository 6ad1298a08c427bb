// Finds AWS credentials, and signs a request to Bedrock with Signature Version 4.
import type { Environment, HttpRequest } from "../base/http/client.ts";
import { isObject, parseJson } from "../base/json.ts";

export type AwsKeys = {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
};

/**
 * `key` is the JSON that `aws configure export-credentials` prints. If it is empty, the keys come from the environment.
 */
export const awsKeysFrom = (key: string, env: Environment): AwsKeys | undefined => {
  const printed = parseJson(key);
  const found =
    key === ""
      ? [env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN]
      : isObject(printed)
        ? [printed.AccessKeyId, printed.SecretAccessKey, printed.SessionToken]
        : [];
  const [accessKeyId, secretAccessKey, sessionToken] = found.map((value) =>
    typeof value === "string" ? /^\s*([!-~]+)\s*$/.exec(value)?.[1] : undefined,
  );
  return accessKeyId && secretAccessKey
    ? { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) }
    : undefined;
};

export const regionOf = ({ hostname }: URL, env: Environment): string | undefined =>
  /bedrock-runtime(?:-fips)?\.([a-z0-9-]+)\./.exec(hostname)?.[1] ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION);

export const signed = async (request: HttpRequest, keys: AwsKeys, env: Environment): Promise<HttpRequest> => {
  const { AwsV4Signer } = await import("aws4fetch");
  const { method, url, headers, body = "" } = request;
  const signer = new AwsV4Signer({
    method,
    url: url.href,
    headers,
    body,
    service: "bedrock",
    region: regionOf(url, env) ?? "",
    ...keys,
  });
  return { ...request, headers: Object.fromEntries((await signer.sign()).headers) };
};
