// Reads "remote" in titer.yaml: where the project's remote store is, and what may be sent to it.
import { resolve } from "node:path";
import * as Either from "effect/Either";
import { type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, userFile } from "../../base/user-file.ts";
import type { Project } from "../../project/project.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";

export interface Bucket {
  /** The bucket's URL, ending in a slash. */
  readonly base: string;
  /** Empty, or ending in a slash. */
  readonly prefix: string;
  readonly region: string;
}

export interface RemoteSettings {
  readonly place: Bucket | UserFile;
  readonly shown: string;
  readonly allowPrivate: boolean;
  readonly readOnly: boolean;
}

const S3_URL = /^s3:\/\/([a-z0-9][\w.-]*)((?:\/[\w-][\w.-]*)*)\/?$/;

const isPlain = ({ protocol, username, password, search, hash }: URL): boolean =>
  /^https?:$/.test(protocol) && username + password + search + hash === "";

const atAws = (bucket: string, region: string): string => {
  const host = `s3.${region}.amazonaws.com${region.startsWith("cn-") ? ".cn" : ""}`;
  // AWS's certificate doesn't cover a bucket with a dot in its name.
  return /^[a-z0-9-]+$/.test(bucket) ? `https://${bucket}.${host}/` : `https://${host}/${bucket}/`;
};

/** No message quotes a URL that was refused, since it may hold a password. */
export const remoteOf = ({ file, root, cwd, env }: Project): Either.Either<RemoteSettings, InputError> => {
  const entry = file?.value.remote;
  const refused = (field: string | undefined, problem: string, fix: string): Either.Either<never, InputError> =>
    Either.left(inputError(file && entry ? file.placeOf("remote", ...(field ? [field] : [])) : {}, problem, fix));
  const choices = '"url: s3://bucket/prefix" or "path: FOLDER"';
  if (!entry)
    return refused(undefined, "this project has no remote store.", `Add "remote" to ${PROJECT_FILE}, with ${choices}.`);
  const { url = "", path } = entry;
  if ((url === "") === (path === undefined))
    return refused(undefined, '"remote" must name one place.', `Give it either ${choices}.`);
  const permissions = { allowPrivate: entry.allow_private ?? false, readOnly: entry.read_only ?? false };

  if (path !== undefined) {
    if (path.includes("://")) return refused("path", '"path" is for a folder.', 'Name a bucket with "url".');
    const unexpected = (["endpoint", "region"] as const).find((field) => entry[field] !== undefined);
    if (unexpected) return refused(unexpected, `a folder has no "${unexpected}".`, "Remove it.");
    const place = userFile(resolve(root, path), cwd);
    return Either.right({ place, shown: place.shown, ...permissions });
  }

  const [, bucket, folder = ""] = S3_URL.exec(url) ?? [];
  if (bucket === undefined) {
    const fix =
      'Write s3://bucket/prefix, in letters, digits and . _ - only. A server\'s address goes in "endpoint", and a folder in "path".';
    return refused("url", '"url" does not name a bucket.', fix);
  }
  const endpoint = entry.endpoint ?? (env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || undefined);
  if (endpoint !== undefined && !(URL.canParse(endpoint) && isPlain(new URL(endpoint)))) {
    const problem = `${entry.endpoint ? '"endpoint"' : "AWS_ENDPOINT_URL"} must be an http:// or https:// URL with no password or query.`;
    return refused("endpoint", problem, "Keys come from the AWS credential chain.");
  }
  const region = entry.region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1");
  if (!/^[\w-]+$/.test(region)) return refused(undefined, "AWS_REGION is not a region's name.", 'Set "region" here.');
  const base = endpoint ? `${new URL(endpoint).href.replace(/\/$/, "")}/${bucket}/` : atAws(bucket, region);
  const place = { base, prefix: folder && `${folder.slice(1)}/`, region };
  return Either.right({ place, shown: `s3://${bucket}${folder}`, ...permissions });
};
