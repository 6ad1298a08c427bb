// How each model is reached: its line, and its server unless it runs in this process.
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Environment, type HttpResponse, openHttp } from "../base/http/client.ts";
import type { CallFailed } from "../base/http/failure.ts";
import { getOrMake } from "../base/memo.ts";
import { sharedPermits } from "../base/permits.ts";
import { answerInProcess } from "./built-in.ts";
import { type Line, openLine } from "./line.ts";
import { openLocalModels } from "./local/local-models.ts";
import type { Model } from "./model.ts";
import { dividedAmong } from "./pace.ts";
import type { Request } from "./request.ts";
import { type Server, serverOf } from "./server.ts";

export interface Reach {
  readonly line: Line;
  readonly server: Server | undefined;
  readonly transmit: (request: Request) => Effect.Effect<HttpResponse, CallFailed>;
}

/** `concurrency` is each server's, so a slow one holds up no other. */
export const openEndpoints = (
  env: Environment,
  concurrency: number,
  shards: number,
): Effect.Effect<(model: Model) => Reach, never, Scope.Scope> =>
  Effect.gen(function* () {
    const http = yield* openHttp(env);
    const generate = yield* openLocalModels(env);
    const servers = new Map<string, ReturnType<typeof sharedPermits>>();
    const reaches = new Map<string, Reach>();

    const reachOf = (model: Model): Reach => {
      const { api, connection } = model;
      const host = connection ? new URL(connection.baseUrl).origin : api;
      // A model in this process already uses every core.
      const lanes = getOrMake(servers, host, () => sharedPermits(api === "huggingface" ? 1 : concurrency));
      const line = openLine(lanes, dividedAmong(shards, connection?.limits ?? {}), concurrency);
      const server = connection && serverOf(model, connection, http, env);
      const transmit: Reach["transmit"] = (request) => {
        if (server) return server.send({ method: "POST", route: request.route, body: request.body });
        return api === "huggingface"
          ? generate(model, request)
          : Effect.sync(() => answerInProcess(model, request.question, request.key));
      };
      return { line, server, transmit };
    };

    return (model: Model): Reach => getOrMake(reaches, model.name, () => reachOf(model));
  });
