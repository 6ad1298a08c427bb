// Builds a request's exact bytes, and the key under which the ledger holds its reply.

import * as Rec from "effect/Record";
import { oncePerObject, sortedEntries } from "../base/collections.ts";
import { isObject, type Json, type JsonObject } from "../base/json.ts";
import { canonicalJson, type Digest, digestOf, digestOfJson, type RequestKey } from "../cache/digest.ts";
import type { Api, Endpoint, Model } from "./model.ts";
import type { Parameters, Question, Sampling } from "./protocol.ts";
import { PROTOCOLS } from "./protocols.ts";

const REQUEST_FORMAT = 1;

/**
 * Everything about a model that can change its replies. It holds no secret, so keys and manifests can be made from it.
 */
export type Target = {
  readonly api: Api;
  readonly endpoint: Endpoint;
  readonly parameters: Parameters;
  /** Only the headers' digest is kept, in case one holds a secret under a name that `isSecretHeader` doesn't know. */
  readonly headers: Digest | null;
  readonly salt?: string;
};

export interface Request {
  readonly key: RequestKey;
  readonly route: string;
  readonly body: string;
  readonly parameters: Parameters;
  readonly question: Question;
  /** The key that the same request has at another endpoint. */
  readonly keyAt: (endpoint: Endpoint) => RequestKey;
}

export const isSecretHeader = (name: string): boolean =>
  /authori[sz]ation|(^|[-_])auth($|[-_])|(api|access|subscription|functions|virtual|secret)[-_]?key$|(token|secret|password|cookie|signature)$/i.test(
    name,
  );

/** The parameters that Titer itself sends to a model. */
export const ownParameters = (
  { api, wireName, reasoning }: Pick<Model, "api" | "wireName" | "reasoning">,
  { maxTokens, temperature, stop, completions, schema }: Sampling,
): JsonObject => {
  const parameters = PROTOCOLS[api].parameters({
    model: wireName,
    maxTokens: maxTokens + (reasoning?.tokens ?? 0),
    temperature: reasoning?.strict ? undefined : temperature,
    // A stop sequence would end the reasoning, before any answer. The request stage cuts the answer instead.
    stop: reasoning || stop.length === 0 ? undefined : stop,
    completions: completions > 1 ? completions : undefined,
    strict: reasoning?.strict ?? false,
  });
  const all = { ...parameters, ...(schema && PROTOCOLS[api].schemaParameters?.(schema)) };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)) as JsonObject;
};

/**
 * Spreads the protocol's group in `extra_body` into separate parameters, so that setting one of its fields keeps the
 * others.
 */
const flattened = ({ api, extraBody }: Model): JsonObject =>
  Object.fromEntries(
    Object.entries(extraBody).flatMap(([name, value]) =>
      name === PROTOCOLS[api].group && isObject(value)
        ? Object.entries(value).map(([field, inner]) => [`${name}.${field}`, inner])
        : [[name, value]],
    ),
  );

/**
 * Some protocols put the response schema in an object that holds other settings too, such as the reasoning effort.
 * Setting one of those in `extra_body` must not take the schema out.
 */
const overridden = (own: Json | undefined, extra: Json): Json =>
  isObject(own) && isObject(extra) && !Object.keys(own).some((field) => Object.hasOwn(extra, field))
    ? ({ ...own, ...extra } as JsonObject)
    : extra;

const describeTarget = (model: Model, sampling: Sampling): Target => {
  const own = ownParameters(model, sampling);
  const extra = Rec.map(flattened(model), (value, name) => overridden(own[name], value));
  // A null in `extra_body` takes out one of Titer's own fields, for servers that reject it.
  const fields = sortedEntries({ ...own, ...extra }).filter(
    ([name, value]) => value !== null || !Object.hasOwn(own, name),
  );
  const headers = Object.entries(model.connection?.headers ?? {}).filter(([name]) => !isSecretHeader(name));
  return {
    api: model.api,
    endpoint: model.endpoint,
    parameters: Object.fromEntries(fields.map(([name, value]) => [name, JSON.stringify(value)])),
    headers: headers.length === 0 ? (model.headersDigest ?? null) : digestOfJson(Object.fromEntries(headers)),
    ...(model.salt !== undefined && { salt: model.salt }),
  };
};

/** Each run asks for the targets of its participants several times, and many runs have the same ones. */
const targetsOf = oncePerObject((model: Model) =>
  oncePerObject((sampling: Sampling) => describeTarget(model, sampling)),
);

export const targetOf = (model: Model, sampling: Sampling): Target => targetsOf(model)(sampling);

/** The fields of a key that are the same for all of a target's requests, as canonical JSON without its braces. */
const sharedFieldsOf = oncePerObject(({ api, endpoint, headers, parameters, salt }: Target): string => {
  const { route, fixedHeaders } = PROTOCOLS[api];
  return canonicalJson({
    format: REQUEST_FORMAT,
    endpoint,
    route: route(parameters),
    headers,
    ...(fixedHeaders && { fixedHeaders }),
    ...(salt !== undefined && { salt }),
  }).slice(1, -1);
});

/** A new `trial` samples the model again on purpose. A new `attempt` asks again after a reply that was of no use. */
type TrialAndAttempt = { readonly trial: number; readonly attempt: number };

/**
 * The digest of all the fields as canonical JSON, which sorts them by name. The name of each shared field must therefore
 * sort between "body" and "trial".
 */
const keyOf = (target: Target, body: string, { trial, attempt }: TrialAndAttempt): RequestKey =>
  digestOf(
    `{"attempt":${attempt},"body":"${digestOf(body)}",${sharedFieldsOf(target)},"trial":${trial}}`,
  ) as RequestKey;

export const requestFor = (target: Target, question: Question, numbers: TrialAndAttempt): Request => {
  const { api, parameters } = target;
  const { route: routeFor, body: write, takes = [], toolCalling } = PROTOCOLS[api];
  // Callers check `takes` first. This second check makes sure that a question is never asked and scored without its
  // image.
  const refused = question.media?.find(({ type }) => !takes.includes(type));
  if (refused) throw new Error(`The ${api} protocol can't send ${refused.type}.`);
  if (question.tools && !toolCalling) throw new Error(`The ${api} protocol can't offer tools.`);
  const [route, body] = [routeFor(parameters), write(parameters, question)];
  const keyAt = (endpoint: Endpoint): RequestKey => keyOf({ ...target, endpoint }, body, numbers);
  return { key: keyOf(target, body, numbers), route, body, parameters, question, keyAt };
};

/** The request as it is sent: with the model's unkeyed fields in its body, and still under the same key. */
export const asSent = ({ api, unkeyedBody }: Model, request: Request): Request => {
  if (unkeyedBody === undefined) return request;
  const added = Object.fromEntries(Object.entries(unkeyedBody).map(([name, value]) => [name, JSON.stringify(value)]));
  return { ...request, body: PROTOCOLS[api].body({ ...added, ...request.parameters }, request.question) };
};
