// A model as a project declares it. What can change its replies is kept apart from its `Connection`, which only says
// how to reach it.
import type { Redacted } from "effect/Redacted";
import type { JsonObject } from "../base/json.ts";
import type { Digest } from "../cache/digest.ts";
import type { Application, DeclaredApplication, ToolDatabase } from "./applications/application.ts";
import { PROTOCOLS, WIRE_PROTOCOLS } from "./protocols.ts";
import type { Refusals } from "./refusals.ts";

/** The name of a protocol. */
export type Api = keyof typeof PROTOCOLS;

export const API_NAMES = Object.keys(PROTOCOLS) as readonly Api[];
export const WIRE_APIS = Object.keys(WIRE_PROTOCOLS) as readonly (keyof typeof WIRE_PROTOCOLS)[];
export const MODERATIONS = "openai-moderations" satisfies Api;

/**
 * A model's identity in the ledger. A declared revision means the same weights wherever they are served. Without one,
 * the base URL is the identity.
 */
export type Endpoint =
  | { readonly revision: string }
  | { readonly base_url: string }
  | { readonly weights: string }
  | { readonly built_in: string }
  /** The digest of each part of its code and of what it depends on, and any revision. */
  | { readonly application: Readonly<Record<string, string>> }
  | { readonly column: string };

export type Reasoning = {
  /** Tokens for reasoning. They are added to a benchmark's limit, which was meant for the answer alone. */
  readonly tokens: number;
  /** The model rejects a temperature and, at OpenAI, `max_tokens`. */
  readonly strict: boolean;
};

/** Dollars per million tokens. */
export interface Price {
  readonly input: number;
  readonly output: number;
}

/** What training the model took, as its entry declares. */
export type Training = { readonly energy_mwh?: number | undefined; readonly co2_kg?: number | undefined };

export interface Limits {
  readonly concurrency?: number | undefined;
  readonly requests_per_minute?: number | undefined;
  readonly tokens_per_minute?: number | undefined;
  readonly timeout_seconds?: number | undefined;
  readonly reply_megabytes?: number | undefined;
}

/** A key from one of HELM's files. */
export interface StoredKey {
  readonly secret: Redacted<string>;
  /** Where it is written, for messages. */
  readonly source: string;
}

export interface Connection {
  readonly baseUrl: string;
  readonly keyVariable?: string | undefined;
  /** It is used in preference to `keyVariable`. */
  readonly storedKey?: StoredKey | undefined;
  /** A program, with its arguments, that prints a short-lived token. */
  readonly keyCommand?: readonly [string, ...string[]] | undefined;
  /** The header that carries the key, in place of the protocol's own. */
  readonly keyHeader?: string | undefined;
  /** They may hold secrets. */
  readonly headers: Readonly<Record<string, string>>;
  /** More certificate authorities to trust, as PEM. */
  readonly authorities?: string | undefined;
  readonly limits?: Limits | undefined;
  /** Whether to use the batch API. If it is left out, `--batch` decides. */
  readonly batch?: boolean | undefined;
}

/** Where an in-process model's files are. */
export type WeightsSource = { readonly folder: string } | { readonly repository: string; readonly revision: string };

export interface Model {
  /** The user's name for the model. It is in no key, so renaming a model costs nothing. */
  readonly name: string;
  readonly api: Api;
  /** The name that requests use for the model. */
  readonly wireName: string;
  readonly endpoint: Endpoint;
  /** The revision as the entry has it, if variables were to be filled into it. */
  readonly writtenRevision?: string | undefined;
  /** The imported bundles that brought a model of this name at a loopback address. It may use their replies. */
  readonly bundles?: readonly string[] | undefined;
  readonly extraBody: JsonObject;
  /** Fields that are sent in each body and can't change a reply. They are in no key, so adding one costs no call. */
  readonly unkeyedBody?: JsonObject | undefined;
  readonly reasoning?: Reasoning | undefined;
  /** Its entry says that it doesn't reason, so its replies are scored even if none holds an answer. */
  readonly answersAtOnce?: boolean | undefined;
  readonly refusals?: Refusals | undefined;
  readonly allowPrivate: boolean;
  readonly price?: Price | undefined;
  readonly training?: Training;
  /** The provider whose list prices apply, if the model has no `price`. */
  readonly provider?: string | undefined;
  /** It goes into each request's key, so that replies recorded without it are not reused. */
  readonly salt?: string | undefined;
  /** The digest of the model's headers, if only a manifest's digest of them is known. */
  readonly headersDigest?: Digest;
  /** Absent for a model that runs in this process, and for one that is known only by its recorded replies. */
  readonly connection?: Connection;
  readonly source?: WeightsSource;
  readonly declaredApplication?: DeclaredApplication;
  /** It is set, together with the full identity in `endpoint`, once the declared files have been read. */
  readonly application?: Application;
  /** An application whose entry says that it can call tools. */
  readonly callsTools?: boolean;
  readonly database?: ToolDatabase;
  /** A baseline that is told a question's options, though not which is right. */
  readonly choosesAmongOptions?: boolean;
}
