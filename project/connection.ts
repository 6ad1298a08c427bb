// Reads the keys of a model's entry that say how to reach its server: the URL, key, headers and certificates.
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as Either from "effect/Either";
import { type InputError, inputError, messageOf, type Place } from "../base/errors.ts";
import type { Environment } from "../base/http/client.ts";
import { isObject } from "../base/json.ts";
import { quoted } from "../base/wording.ts";
import { BATCH_APIS } from "../models/batch/apis.ts";
import type { Api, Connection } from "../models/model.ts";
import { PROTOCOLS } from "../models/protocols.ts";
import { holdsKey, isVariableName } from "../models/secrets.ts";
import type { ModelEntry } from "./project-file.ts";

/** A model's entry, with what is needed to read it and to report an error in it. */
export interface ModelDeclaration {
  readonly name: string;
  readonly entry: ModelEntry;
  /** The folder that the entry's paths are relative to. */
  readonly root: string;
  readonly placeOf: (...path: string[]) => Place;
  readonly env: Environment;
}

/** The HTTP client sets these itself. */
const RESERVED_HEADERS = ["host", "content-length", "connection", "transfer-encoding"];
const ROUTES =
  /\/(chat\/completions|completions|responses|messages|converse)$|:generateContent$|\/openai\/deployments\/.*/;

export const refuse = (
  { placeOf }: ModelDeclaration,
  path: string[],
  problem: string,
  fix: string,
): Either.Either<never, InputError> => Either.left(inputError(placeOf(...path), problem, fix));

const baseUrlOf = (declaration: ModelDeclaration, api: Api, written: string): Either.Either<string, InputError> => {
  const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
    refuse(declaration, ["base_url"], `"base_url" ${problem}`, fix);
  if (!/^https?:/i.test(written) || !URL.canParse(written))
    return fail("is not a URL.", "Write it like http://127.0.0.1:8000/v1");
  const url = new URL(written);
  if (url.username || url.password || url.search || url.hash)
    return fail(
      "is cited in manifests, so it may not hold a password or a query.",
      'Use "api_key_env" or "headers" for secrets, and "api_version" for Azure\'s.',
    );
  const path = url.pathname.replace(/\/+$/, "");
  // A gateway's base URL for chat may have /openai/deployments/ in it, so only the chat route itself is refused there.
  const route = (api === "openai-chat" ? /\/chat\/completions$/ : ROUTES).exec(path)?.[0];
  return route
    ? fail("ends with the route, which Titer adds.", `Remove ${route}.`)
    : Either.right(url.origin + path.replace(PROTOCOLS[api].overlap ?? "", ""));
};

const readCertificates = (declaration: ModelDeclaration, file: string): Either.Either<string, InputError> =>
  Either.try({
    try: (): string => {
      const pem = readFileSync(resolve(declaration.root, file), "utf8");
      new X509Certificate(pem);
      return pem;
    },
    catch: (cause) =>
      inputError(
        declaration.placeOf("ca_file"),
        `${file} can't be read as certificates (${messageOf(cause)}).`,
        "Give a PEM file's path from the project's folder.",
      ),
  });

/** The error doesn't quote the value, which is probably a key. */
export const checkKeyVariable = (declaration: ModelDeclaration): Either.Either<void, InputError> => {
  const { entry, env } = declaration;
  const name = entry.api_key_env;
  if (name === undefined || Object.hasOwn(env, name) || (isVariableName(name) && !holdsKey(name, env)))
    return Either.void;
  return refuse(
    declaration,
    ["api_key_env"],
    '"api_key_env" must be the name of an environment variable, not the key itself.',
    "Put the key in a variable, and write that variable's name here, like MY_API_KEY.",
  );
};

export const connectionOf = (
  declaration: ModelDeclaration,
  api: Api,
  baseUrl: string,
): Either.Either<Connection, InputError> =>
  Either.gen(function* () {
    const { entry } = declaration;
    const headers = Object.entries(isObject(entry.headers) ? entry.headers : {});
    const [invalid] =
      headers.find(([header]) => !/^[\w-]+$/.test(header) || RESERVED_HEADERS.includes(header.toLowerCase())) ?? [];
    if (invalid !== undefined)
      return yield* refuse(
        declaration,
        ["headers", invalid],
        `${quoted(invalid)} is not a header that can be set.`,
        "Remove it.",
      );
    if (entry.api_key_env && entry.api_key_command)
      return yield* refuse(
        declaration,
        ["api_key_command"],
        "the key has two sources.",
        'Remove this or "api_key_env".',
      );
    if (entry.batch && !BATCH_APIS[api])
      return yield* refuse(declaration, ["batch"], `Titer has no batches for ${api}.`, "Remove it.");
    return {
      baseUrl: yield* baseUrlOf(declaration, api, baseUrl),
      keyVariable: entry.api_key_env,
      keyCommand: entry.api_key_command,
      keyHeader: entry.api_key_header?.toLowerCase(),
      headers: Object.fromEntries(headers.map(([header, value]) => [header.toLowerCase(), value])),
      authorities: entry.ca_file === undefined ? undefined : yield* readCertificates(declaration, entry.ca_file),
      limits: entry.limits,
      batch: entry.batch,
    };
  });
