// Makes a `Model` from its entry in the project file, with the defaults that its name implies.
import { basename, resolve } from "node:path";
import * as Either from "effect/Either";
import type { InputError, Place } from "../base/errors.ts";
import { isJson, isObject, type JsonObject } from "../base/json.ts";
import { quoted } from "../base/wording.ts";
import type { Digest } from "../cache/digest.ts";
import { UNPINNED } from "../models/local/weights.ts";
import { type Api, type Model, WIRE_APIS } from "../models/model.ts";
import { reasoningFor } from "../models/reasoning.ts";
import { holdsKey, isSecretName } from "../models/secrets.ts";
import { API_VERSION } from "../models/wire/azure-openai.ts";
import { checkKeyVariable, connectionOf, type ModelDeclaration, refuse } from "./connection.ts";
import { impliedBy, providerAt } from "./providers.ts";
import { fillRevision } from "./revision.ts";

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
const APPLICATION_KEYS = { own: ["depends_on", "sees", "calls_tools", "application"], shared: ["revision", "limits"] };
/** The keys of each `api` that is not a server's. `own` keys mean nothing to a server, and `shared` ones do. */
const KEYS: Partial<Record<Api, { readonly own: readonly string[]; readonly shared: readonly string[] }>> = {
  huggingface: { own: ["path", "weights"], shared: ["model", "revision", "reasoning"] },
  function: { ...APPLICATION_KEYS, own: ["module", ...APPLICATION_KEYS.own] },
  command: { ...APPLICATION_KEYS, own: ["command", ...APPLICATION_KEYS.own] },
  column: { own: ["column"], shared: [] },
};
const KEYS_OF_EVERY_API = ["api", "allow_private", "price", "training"];
const REPOSITORY = /^(\w[\w.-]*\/)?\w[\w.-]*$/;

/** Whether a value holds a whole number so large that the YAML parser has already rounded it. */
const losesDigits = (value: unknown): boolean =>
  Array.isArray(value) || isObject(value)
    ? Object.values(value).some(losesDigits)
    : Number.isInteger(value) && !Number.isSafeInteger(value);

const holdsSecret = (name: string, value: unknown, declaration: ModelDeclaration): boolean => {
  const { entry, env } = declaration;
  if (Array.isArray(value)) return value.some((item) => holdsSecret(name, item, declaration));
  if (isObject(value)) return Object.entries(value).some(([inner, item]) => holdsSecret(inner, item, declaration));
  if (typeof value !== "string") return false;
  return isSecretName(name) || holdsKey(value, { ...env, MODEL_KEY: env[entry.api_key_env ?? ""] });
};

const extraBodyOf = (declaration: ModelDeclaration): Either.Either<JsonObject, InputError> => {
  const { extra_body = {}, api_version } = declaration.entry;
  for (const [field, value] of Object.entries(extra_body)) {
    const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
      refuse(declaration, ["extra_body", field], `${quoted(field)} ${problem}`, fix);
    if (RESERVED_FIELDS.includes(field))
      return fail("is Titer's to set.", 'Remove it. A system prompt goes in the benchmark file, as "system_prompt".');
    if (holdsSecret(field, value, declaration))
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
  const keys = KEYS[api];
  if (keys) return [...keys.own, ...keys.shared, ...KEYS_OF_EVERY_API].includes(key);
  return key === "api_version" ? api === "azure-openai" : !Object.values(KEYS).some(({ own }) => own.includes(key));
};

const columnModel = (
  declaration: ModelDeclaration,
  model: Omit<Model, "endpoint">,
): Either.Either<Model, InputError> => {
  const { column } = declaration.entry;
  return column === undefined
    ? refuse(declaration, [], '"column" is missing.', "Name the column that holds the outputs.")
    : Either.right({ ...model, reasoning: undefined, endpoint: { column }, allowPrivate: true });
};

/** The digests of its files are added to its identity when a command uses it. See application-identity.ts. */
const applicationModel = (
  declaration: ModelDeclaration,
  model: Omit<Model, "endpoint">,
): Either.Either<Model, InputError> => {
  const { module, command, application, depends_on = [], sees = [], revision, limits, calls_tools } = declaration.entry;
  const entry = module === undefined ? command && { command } : { module };
  const [key, example] = model.api === "function" ? ["module", "rag.ts"] : ["command", "[python3, app.py]"];
  if (entry === undefined && application === undefined)
    return refuse(declaration, [], `"${key}" is missing.`, `Add it, like "${key}: ${example}".`);
  if (entry && application)
    return refuse(declaration, ["application"], `"application" stands in for "${key}".`, "Remove one of them.");
  return Either.right({
    ...model,
    // An application is sent no sampling settings, even if it is named after a model that reasons.
    reasoning: undefined,
    extraBody: sees.length > 0 ? { sees: [...new Set(sees)].sort() } : {},
    endpoint: {
      application: { ...application, ...(revision && { revision: fillRevision(revision, declaration.env).revision }) },
    },
    ...(revision?.includes("$") && { writtenRevision: revision }),
    // One that is known only by its recorded replies has made whatever calls they hold.
    callsTools: calls_tools ?? entry === undefined,
    ...(entry && { declaredApplication: { entry, dependsOn: depends_on, limits } }),
  });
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

/**
 * An OpenAI project may keep chat completions in its logs, unless a request says not to. Other servers may reject that
 * field. A `store` in `extra_body` wins, and is sent as it is written.
 */
const withoutLogging = (model: Model): Model => {
  const host = model.connection && new URL(model.connection.baseUrl).hostname;
  const isOpenai = model.provider === "openai" || /(^|\.)api\.openai\.com$/.test(host ?? "");
  return model.api === "openai-chat" && isOpenai ? { ...model, unkeyedBody: { store: false } } : model;
};

const httpModel = (declaration: ModelDeclaration, model: Omit<Model, "endpoint">): Either.Either<Model, InputError> =>
  Either.gen(function* () {
    const { base_url, revision: written, headers } = declaration.entry;
    // A variable that is not set is an error only for a command that uses the model. See identity.ts.
    const revision = written && fillRevision(written, declaration.env).revision;
    const connection = base_url === undefined ? undefined : yield* connectionOf(declaration, model.api, base_url);
    const endpoint = revision === undefined ? connection && { base_url: connection.baseUrl } : { revision };
    if (endpoint === undefined) return yield* refuse(declaration, [], '"base_url" is missing.', "Add it.");
    const known = {
      ...model,
      endpoint,
      ...(written?.includes("$") && { writtenRevision: written }),
      provider: model.provider ?? (connection && providerAt(connection.baseUrl)),
    };
    // `titer import` knows only the digest of a model's headers. Such a model reuses replies, but can't be called.
    if (typeof headers === "string") return { ...known, headersDigest: headers as Digest };
    return connection ? withoutLogging({ ...known, connection }) : known;
  });

/**
 * Whether an entry takes its URL and key from its name. One with its own `base_url` doesn't, or a provider's key could be
 * sent to another host. Nor does one with an `api` and a `revision`, which is how a model with only recorded replies is
 * written. Any other `api` must be one that the provider speaks.
 */
export const takesDefaults = ({ name, entry, env }: Pick<ModelDeclaration, "name" | "entry" | "env">): boolean => {
  const usual = impliedBy(name, env)?.entry;
  if (usual === undefined || entry.base_url !== undefined) return false;
  if (entry.api === undefined) return true;
  const familyOf = (api = ""): string | undefined => api.split("-")[0];
  return usual.base_url !== undefined && entry.revision === undefined && familyOf(entry.api) === familyOf(usual.api);
};

export const declaredModel = (written: ModelDeclaration): Either.Either<Model, InputError> =>
  Either.gen(function* () {
    const { name, env } = written;
    if (!/^[^\s,=\p{C}]+$/u.test(name))
      return yield* refuse(
        written,
        [],
        `${quoted(name)} can't be a model's name.`,
        "Leave out spaces, commas and equals signs.",
      );
    const implied = takesDefaults(written) ? impliedBy(name, env) : undefined;
    const { api_key_env: usualKey, ...defaults } = implied?.entry ?? {};
    const entry = {
      ...defaults,
      ...(usualKey && !written.entry.api_key_command && { api_key_env: usualKey }),
      ...written.entry,
    };
    const placeOf = (...path: string[]): Place =>
      implied?.urlFrom && path[0] === "base_url" ? { file: implied.urlFrom } : written.placeOf(...path);
    const declaration = { ...written, entry, placeOf };

    yield* checkKeyVariable(declaration);
    const { api } = entry;
    if (api === undefined)
      return yield* refuse(
        declaration,
        [],
        '"api" is missing.',
        `Add one of: ${WIRE_APIS.join(", ")}, huggingface, function, command, column.`,
      );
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
      ...(entry.reasoning === false && { answersAtOnce: true }),
      ...(entry.refusals && { refusals: entry.refusals }),
      allowPrivate: entry.allow_private ?? false,
      price: entry.price,
      ...(entry.training && { training: entry.training }),
      provider: implied?.provider,
    };
    if (api === "column") return yield* columnModel(declaration, model);
    if (api === "function" || api === "command") return yield* applicationModel(declaration, model);
    return yield* api === "huggingface" ? inProcessModel(declaration, model) : httpModel(declaration, model);
  });
