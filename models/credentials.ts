// A model's secrets. They are read when a call needs them, and removed from everything that is shown or stored.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Redacted from "effect/Redacted";
import { attempt } from "../base/attempt.ts";
import { fifoSemaphore } from "../base/concurrency.ts";
import { codeOf, type InputError, inputError } from "../base/errors.ts";
import type { Environment, HttpRequest } from "../base/http/client.ts";
import { CallFailed } from "../base/http/failure.ts";
import { awsKeysFrom, regionOf, signed } from "./aws-signature.ts";
import type { Connection, Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";
import { isSecretHeader } from "./request.ts";
import { withoutSecret } from "./secrets.ts";

/**
 * How long a token is reused. Google's, Azure's and Amazon's tokens last an hour, but their commands may print a cached
 * one that has much less time left.
 */
const TOKEN_MILLIS = 120_000;
const COMMAND_MILLIS = 60_000;
/**
 * The length of the shortest secret that is redacted. Local servers accept a word such as "EMPTY" as a key, and an
 * answer that happens to contain that word must stay as it is.
 */
const SHORTEST_REDACTED = { answer: 12, error: 4 };
const VALID_IN_HEADER = /^[\x20-\x7e]+$/;

const keyIn = (env: Environment, { keyVariable, storedKey }: Connection): string =>
  storedKey ? Redacted.value(storedKey.secret) : (env[keyVariable ?? ""]?.trim() ?? "");

/** Checks that the model has an address and credentials, without sending anything. */
export const checkKey = (model: Model, env: Environment): Either.Either<void, InputError> => {
  const { connection } = model;
  const notReady = (state: string, fix: string): Either.Either<never, InputError> =>
    Either.left(
      inputError(
        {},
        `${model.name} has calls to make, and ${state}.`,
        `${fix}, or pass --offline to use recorded replies only.`,
      ),
    );
  if (connection === undefined) {
    const needed = model.headersDigest ? 'its "base_url" and its real "headers"' : 'a "base_url"';
    return notReady("is known only by its recorded replies", `Give it ${needed} in titer.yaml`);
  }
  const { storedKey, keyCommand, baseUrl } = connection;
  const keyVariable = storedKey?.source ?? connection.keyVariable;
  if (keyVariable !== undefined) {
    const key = keyIn(env, connection);
    const state = key === "" ? "is not set" : "holds a character that no key has";
    return VALID_IN_HEADER.test(key)
      ? Either.void
      : notReady(`${keyVariable} ${state}`, `Set ${keyVariable} to its API key`);
  }
  if (!PROTOCOLS[model.api].signsWithAws) return Either.void;
  if (!keyCommand && !awsKeysFrom("", env))
    return notReady("AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY is not set", "Set them");
  return regionOf(new URL(baseUrl), env) ? Either.void : notReady("its URL names no region", "Set AWS_REGION");
};

/** Two keys may belong to two accounts, so the user is told which one pays before any call is made. */
export const keyChoiceNote = ({ name, connection }: Model, env: Environment): string | undefined => {
  if (connection?.keyVariable !== "GOOGLE_API_KEY" || connection.storedKey) return undefined;
  const other = env.GEMINI_API_KEY?.trim();
  return other && other !== keyIn(env, connection)
    ? `${name}: GOOGLE_API_KEY and GEMINI_API_KEY hold different keys. As in Google's SDK, the calls are billed to GOOGLE_API_KEY. To use the other, set "api_key_env: GEMINI_API_KEY" for the model in titer.yaml.`
    : undefined;
};

interface Credentials {
  readonly authorize: (request: HttpRequest) => Effect.Effect<HttpRequest, CallFailed>;
  readonly redact: (text: string, within: "answer" | "error") => string;
}

/** The command's standard error is never shown, because it may hold the token. */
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
  const oneAtATime = fifoSemaphore(1);
  let token = { text: keyIn(env, connection), at: Number.NEGATIVE_INFINITY };

  const currentKey = oneAtATime(
    Effect.gen(function* () {
      // This uses the time of day, which goes on while a laptop sleeps. If it steps back, the token is renewed too.
      if (keyCommand && Math.abs(Date.now() - token.at) > TOKEN_MILLIS)
        token = { text: yield* runCommand(keyCommand, env), at: Date.now() };
      return token.text;
    }),
  );

  const authorize: Credentials["authorize"] = (request) =>
    Effect.gen(function* () {
      const key = keyCommand ? yield* currentKey : token.text;
      const aws = PROTOCOLS[api].signsWithAws ? awsKeysFrom(key, env) : undefined;
      for (const secret of aws ? Object.values(aws) : [key]) secrets.add(secret);
      if (aws) return yield* Effect.promise(() => signed(request, aws, env));
      if (keyCommand && !VALID_IN_HEADER.test(key)) return yield* commandFailure("did not print one line with a token");
      // A command prints an OAuth token, which every provider accepts as a bearer token.
      const header = keyHeader ?? (keyCommand ? undefined : PROTOCOLS[api].keyHeader);
      const keyHeaders = header === undefined ? { authorization: `Bearer ${key}` } : { [header]: key };
      return key === "" ? request : { ...request, headers: { ...request.headers, ...keyHeaders } };
    });

  const redact: Credentials["redact"] = (text, within) =>
    // Any long header may be a key under a name that isn't recognised, and hiding it from an error does no harm.
    [
      ...secrets,
      ...(within === "error" ? Object.values(headers).filter(({ length }) => length >= SHORTEST_REDACTED.answer) : []),
    ]
      .filter((secret) => secret.length >= SHORTEST_REDACTED[within])
      .reduce(withoutSecret, text);

  return { authorize, redact };
};
