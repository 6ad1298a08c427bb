// A transport is how a request gets its raw response: over HTTP, from weights or built-in code in this process, from the
// user's application, or from a column of the data.
// A protocol says what the bytes are, and names the transport that carries them. Other code asks the transport what it
// needs to know, so a new kind is one file in transports/ and one line in the list below.

import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { InputError } from "../base/errors.ts";
import type { Environment, HttpResponse } from "../base/http/client.ts";
import type { CallFailed } from "../base/http/failure.ts";
import type { Warnings } from "../base/warnings.ts";
import type { Model } from "./model.ts";
import { PROTOCOLS } from "./protocols.ts";
import type { Request } from "./request.ts";
import { applicationTransport } from "./transports/application.ts";
import { builtInTransport } from "./transports/built-in.ts";
import { columnTransport } from "./transports/column.ts";
import { httpTransport, type Server } from "./transports/http.ts";
import { toolTransport } from "./transports/tool.ts";
import { weightsTransport } from "./transports/weights.ts";

/** An open way to one model. */
export interface Channel {
  /** Models with the same host share its limit on the calls in flight. */
  readonly host: string;
  /** The host's limit on the calls in flight, if it is not the user's to choose. */
  readonly concurrency?: number;
  /** Makes one attempt. Pacing, retries and recording are the caller's job. */
  readonly send: (request: Request) => Effect.Effect<HttpResponse, CallFailed>;
  /** The HTTP server behind the channel, if there is one. Batches use its other routes. */
  readonly server?: Server;
}

/** Gives `undefined` for a model that can't be reached, because it is known only by its recorded replies. */
export type Connect = (model: Model) => Channel | undefined;

export type ReadinessCheck = Effect.Effect<void, InputError, Warnings>;

export interface Transport {
  /** The text stays in Titer's own process. Such a model may see private data, works offline, and is not billed. */
  readonly isLocal: boolean;
  /** Whether a language model writes the replies. If not, they have no token counts, served name or useful timing. */
  readonly isLanguageModel: boolean;
  /** Set if the user's own code writes the replies. That code may also give the passages that it retrieved. */
  readonly isApplication?: true;
  /** What must succeed before the model's first call. It gives `undefined` if the model is already known to be ready. */
  readonly readinessCheck: (model: Model, env: Environment, offline: boolean) => ReadinessCheck | undefined;
  /** Runs once for each command, whatever its models are, so it should load nothing until a request is sent. */
  readonly open: (env: Environment) => Effect.Effect<Connect, never, Scope.Scope>;
}

export const TRANSPORTS = {
  http: httpTransport,
  weights: weightsTransport,
  "built-in": builtInTransport,
  application: applicationTransport,
  column: columnTransport,
  tool: toolTransport,
};

export type TransportName = keyof typeof TRANSPORTS;

/** It needs only the protocol's name, so it also serves a model that a manifest cites. */
export const transportOf = ({ api }: Pick<Model, "api">): Transport => TRANSPORTS[PROTOCOLS[api].transport ?? "http"];

export const runsInProcess = (model: Pick<Model, "api">): boolean => transportOf(model).isLocal;
