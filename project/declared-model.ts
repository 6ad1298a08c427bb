// Makes a `Model` from its entry in the project file, with the defaults that its name implies.
import { basename, resolve } from "node:path";
import * as Either from "effect/Either";
import type { InputError, Place } from "../base/errors.ts";
import type { Environment } from "../base/http/client.ts";
import { isJson, isObject, type JsonObject } from "../base/json.ts";
import { quoted } from "../base/wording.ts";
import type { Digest } from "../cache/digest.ts";
import { UNPINNED } from "../models/local/weights.ts";
import { type Api, type Model, WIRE_APIS } from "../models/model.ts";
import { reasoningFor } from "../models/reasoning.ts";
import { API_VERSION } from "../models/wire/azure-openai.ts";
import { connectionOf, type ModelDeclaration, refuse } from "./connection.ts";
import { impliedBy, providerAt } from "./providers.ts";

/** The fields of a request that Titer sets, and that `extra_body` may not replace. */
const RESERVED_FIELDS = [
  "messages",
  "prompt",
  "input",
  "contents",
  "system",
  "systemInstruction",
  "model",
  "stream",
  "echo",
];
/** The keys of an entry that only a model that runs in this process takes. It also takes those of the next list. */
const ONLY_IN_PROCESS = ["path", "weights"];
const ALSO_IN_PROCESS = ["api", "model", "revision", "reasoning", "allow_private", "price", "training"];
const REPOSITORY = /^(\w[\w.-]*\/)?\w[\w.-]*$/;

/** Whether a value holds a whole number so large that the YAML parser has already rounded it. */
const losesDigits = (value: unknown): boolean =>
  Array.isArray(value) || isObject(value)
    ? Object.values(value).some(losesDigits)
    : Number.isInteger(value) && !Number.isSafeInteger(value);

const holdsSecret = (name: string, value: unknown): boolean =>
  typeof value === "string"
    ? /api[-_]?key|secret|password|authorization|access[-_]?token/i.test(name)
    : (Array.isArray(value) || isObject(value)) &&
      Object.entries(value).some(([inner, item]) => holdsSecret(inner, item));

const extraBodyOf = (declaration: ModelDeclaration): Either.Either<JsonObject, InputError> => {
  const { extra_body = {}, api_version } = declaration.entry;
  for (const [field, value] of Object.entries(extra_body)) {
    const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
      refuse(declaration, ["extra_body", field], `${quoted(field)} ${problem}`, fix);
    if (RESERVED_FIELDS.includes(field))
      return fail("is Titer's to set.", 'Remove it. A system prompt goes in the benchmark file, as "system_prompt".');
    if (holdsSecret(field, value))
      return fail(
        "seems to hold a secret, and manifests cite the whole body.",
        'Send it with "api_key_env" or "headers".',
      );
    if (!isJson(value) || losesDigits(value))
      return fail(
        "holds a value that can't be sent exactly.",
        "Use plain JSON values, with numbers of up to 15 digits.",
      );
  }
  return Either.right({ ...extra_body, ...(api_version && { [API_VERSION]: api_version }) } as JsonObject);
};

const applies = (key: string, api: Api): boolean => {
  if (api === "huggingface") return [...ONLY_IN_PROCESS, ...ALSO_IN_PROCESS].includes(key);
  return key === "api_version" ? api === "azure-openai" : !ONLY_IN_PROCESS.includes(key);
};

const inProcessModel = (
  declaration: ModelDeclaration,
  model: Omit<Model, "endpoint">,
): Either.Either<Model, InputError> => {
  const { path, weights = UNPINNED, revision = "main" } = declaration.entry;
  const pinned = { ...model, endpoint: { weights }, allowPrivate: true };
  if (path !== undefined) {
    const folder = resolve(declaration.root, path);
    return Either.right({ ...pinned, wireName: declaration.entry.model ?? basename(folder), source: { folder } });
  }
  return REPOSITORY.test(model.wireName) && /^\w/.test(revision)
    ? Either.right({ ...pinned, source: { repository: model.wireName, revision } })
    : refuse(
        declaration,
        ["model"],
        `${quoted(model.wireName)} at ${quoted(revision)} is not a model on the Hub.`,
        'Write it like openai-community/gpt2, or give a folder as "path".',
      );
};

const httpModel = (declaration: ModelDeclaration, model: Omit<Model, "endpoint">): Either.Either<Model, InputError> =>
  Either.gen(function* () {
    const { base_url, revision, headers } = declaration.entry;
    const connection = base_url === undefined ? undefined : yield* connectionOf(declaration, model.api, base_url);
    const endpoint = revision === undefined ? connection && { base_url: connection.baseUrl } : { revision };
    if (endpoint === undefined) return yield* refuse(declaration, [], '"base_url" is missing.', "Add it.");
    const known = { ...model, endpoint, provider: model.provider ?? (connection && providerAt(connection.baseUrl)) };
    // `titer import` knows only the digest of a model's headers. Such a model reuses replies, but can't be called.
    if (typeof headers === "string") return { ...known, headersDigest: headers as Digest };
    return connection ? { ...known, connection } : known;
  });

/**
 * An entry with its own `api` or `base_url` takes no default from its name. Otherwise a provider's API key could be
 * sent to another host.
 */
export const declaredModel = (written: ModelDeclaration, env: Environment): Either.Either<Model, InputError> =>
  Either.gen(function* () {
    const { name } = written;
    if (!/^[^\s,=\p{C}]+$/u.test(name))
      return yield* refuse(
        written,
        [],
        `${quoted(name)} can't be a model's name.`,
        "Leave out spaces, commas and equals signs.",
      );
    const implied =
      written.entry.api === undefined && written.entry.base_url === undefined ? impliedBy(name, env) : undefined;
    const { api_key_env: usualKey, ...defaults } = implied?.entry ?? {};
    const entry = {
      ...defaults,
      ...(usualKey && !written.entry.api_key_command && { api_key_env: usualKey }),
      ...written.entry,
    };
    const placeOf = (...path: string[]): Place =>
      implied?.urlFrom && path[0] === "base_url" ? { file: implied.urlFrom } : written.placeOf(...path);
    const declaration = { ...written, entry, placeOf };

    const { api } = entry;
    if (api === undefined)
      return yield* refuse(declaration, [], '"api" is missing.', `Add one of: ${WIRE_APIS.join(", ")}, huggingface.`);
    const misplaced = Object.keys(entry).find((key) => !applies(key, api));
    if (misplaced !== undefined)
      return yield* refuse(declaration, [misplaced], `${quoted(misplaced)} means nothing to ${api}.`, "Remove it.");
    const wireName = entry.model ?? name.slice(name.indexOf("/") + 1);
    const model = {
      name,
      api,
      wireName,
      extraBody: yield* extraBodyOf(declaration),
      reasoning: reasoningFor(api, wireName, entry.reasoning),
      allowPrivate: entry.allow_private ?? false,
      price: entry.price,
      ...(entry.training && { training: entry.training }),
      provider: implied?.provider,
    };
    return yield* api === "huggingface" ? inProcessModel(declaration, model) : httpModel(declaration, model);
  });
