// Gives each model a client: a channel from its transport, and a queue that paces the calls through that channel.
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { getOrCreate } from "../base/collections.ts";
import { sharedSemaphore } from "../base/concurrency.ts";
import type { Environment } from "../base/http/client.ts";
import { type CallQueue, openCallQueue } from "./call-queue.ts";
import type { Model } from "./model.ts";
import { dividedAmong } from "./pace.ts";
import { type Channel, type Connect, TRANSPORTS, type Transport, transportOf } from "./transport.ts";

export interface Client {
  readonly channel: Channel;
  readonly queue: CallQueue;
}

/**
 * `concurrency` applies to each host separately, so that a slow host doesn't hold up the others. A model that can't be
 * reached has no client.
 */
export const openClients = (
  env: Environment,
  concurrency: number,
  shards: number,
): Effect.Effect<(model: Model) => Client | undefined, never, Scope.Scope> =>
  Effect.gen(function* () {
    const opened = new Map<Transport, Connect>();
    for (const transport of Object.values(TRANSPORTS)) opened.set(transport, yield* transport.open(env));
    const hosts = new Map<string, ReturnType<typeof sharedSemaphore>>();
    const clients = new Map<string, Client>();

    return (model: Model): Client | undefined => {
      if (clients.has(model.name)) return clients.get(model.name);
      const channel = opened.get(transportOf(model))?.(model);
      if (channel === undefined) return undefined;
      const shareOfHost = getOrCreate(hosts, channel.host, () => sharedSemaphore(channel.concurrency ?? concurrency));
      const limits = dividedAmong(shards, (model.connection ?? model.application)?.limits ?? {});
      const client = { channel, queue: openCallQueue(shareOfHost, limits, concurrency) };
      clients.set(model.name, client);
      return client;
    };
  });
