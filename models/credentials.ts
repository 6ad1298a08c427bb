// A model's secrets: read when a call needs them, and kept out of all that is shown or stored.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Redacted from "effect/Redacted";
import { attempt } from "../base/attempt.ts";
import type { Environment, HttpRequest } from "../base/http/client.ts";
import { CallFailed } from "../base/http/failure.ts";
import { codeOf, type InputError, inputError } from "../base/input-error.ts";
import { permits } from "../base/permits.ts";
import { awsKeysFrom, regionOf, signed } from "./aws-signature.ts";
import type { Connection, Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";
import { isSecretHeader } from "./request.ts";

/** Well inside the hour that Google's, Azure's and Amazon's tokens last. Their commands may hand back a cached one. */
const TOKEN_MILLIS = 120_000;
const COMMAND_MILLIS = 60_000;
/** Local servers take a word such as "EMPTY" for a key, and an answer that holds the word must stay as it is. */
const SHORTEST = { answer: 12, error: 4 };
const FIT_FOR_A_HEADER = /^[\x20-\x7e]+$/;

const keyIn = (env: Environment, { keyVariable, storedKey }: Connection): string =>
  storedKey ? Redacted.value(storedKey.secret) : (env[keyVariable ?? ""]?.trim() ?? "");

export const checkKey = (model: Model, env: Environment): Either.Either<void, InputError> => {
  const { connection } = model;
  const lacking = (state: string, fix: string): Either.Either<never, InputError> =>
    Either.left(
      inputError(
        {},
        `${model.name} has calls to make, and ${state}.`,
        `${fix}, or pass --offline to use recorded replies only.`,
      ),
    );
  if (connection === undefined) {
    const needed = model.headersDigest ? 'its "base_url" and its real "headers"' : 'a "base_url"';
    return lacking("is known only by its recorded replies", `Give it ${needed} in titer.yaml`);
  }
  const { storedKey, keyCommand, baseUrl } = connection;
  const keyVariable = storedKey?.source ?? connection.keyVariable;
  if (keyVariable !== undefined) {
    const key = keyIn(env, connection);
    const state = key === "" ? "is not set" : "holds a character that no key has";
    return FIT_FOR_A_HEADER.test(key)
      ? Either.void
      : lacking(`${keyVariable} ${state}`, `Set ${keyVariable} to its API key`);
  }
  if (!PROTOCOLS[model.api].signsWithAws) return Either.void;
  if (!keyCommand && !awsKeysFrom("", env))
    return lacking("AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY is not set", "Set them");
  return regionOf(new URL(baseUrl), env) ? Either.void : lacking("its URL names no region", "Set AWS_REGION");
};

interface Credentials {
  readonly authorize: (request: HttpRequest) => Effect.Effect<HttpRequest, CallFailed>;
  readonly redact: (text: string, within: "answer" | "error") => string;
}

/** What the command says on standard error is not shown, in case it holds the token. */
const runCommand = (
  [program, ...args]: readonly [string, ...string[]],
  env: Environment,
): Effect.Effect<string, CallFailed> =>
  attempt(
    async () => (await promisify(execFile)(program, args, { env, timeout: COMMAND_MILLIS })).stdout.trim(),
    (cause) => commandFailure(`failed (${codeOf(cause) ?? "it exited with an error"})`),
  );

const commandFailure = (how: string): CallFailed =>
  new CallFailed({
    kind: "fatal",
    summary: `its api_key_command ${how}`,
    advice: "Run that command yourself, and sign in if it asks",
  });

export const credentialsFor = ({ api }: Model, connection: Connection, env: Environment): Credentials => {
  const { keyCommand, keyHeader, headers } = connection;
  const secrets = new Set(
    Object.entries(headers).flatMap(([name, value]) =>
      isSecretHeader(name) ? [value.replace(/^(Bearer|Basic) /i, "")] : [],
    ),
  );
  const oneAtATime = permits(1);
  let token = { text: keyIn(env, connection), until: keyCommand ? 0 : Number.POSITIVE_INFINITY };

  const currentKey = oneAtATime(
    Effect.gen(function* () {
      if (keyCommand && Date.now() > token.until)
        token = { text: yield* runCommand(keyCommand, env), until: Date.now() + TOKEN_MILLIS };
      return token.text;
    }),
  );

  const authorize: Credentials["authorize"] = (request) =>
    Effect.gen(function* () {
      const key = keyCommand ? yield* currentKey : token.text;
      const aws = PROTOCOLS[api].signsWithAws ? awsKeysFrom(key, env) : undefined;
      for (const secret of aws ? Object.values(aws) : [key]) secrets.add(secret);
      if (aws) return yield* Effect.promise(() => signed(request, aws, env));
      if (keyCommand && !FIT_FOR_A_HEADER.test(key))
        return yield* commandFailure("did not print one line with a token");
      // A command's token is a sign-in, which every provider takes as a bearer token.
      const header = keyHeader ?? (keyCommand ? undefined : PROTOCOLS[api].keyHeader);
      const proof = header === undefined ? { authorization: `Bearer ${key}` } : { [header]: key };
      return key === "" ? request : { ...request, headers: { ...request.headers, ...proof } };
    });

  const redact: Credentials["redact"] = (text, within) =>
    // Any long header may be a key by another name, and an error loses nothing by hiding it.
    [
      ...secrets,
      ...(within === "error" ? Object.values(headers).filter(({ length }) => length >= SHORTEST.answer) : []),
    ]
      .filter((secret) => secret.length >= SHORTEST[within])
      // Some servers' JSON escapes a slash.
      .flatMap((secret) => [secret, secret.replaceAll("/", "\\/")])
      .reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);

  return { authorize, redact };
};
