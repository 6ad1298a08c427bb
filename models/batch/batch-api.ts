// What a provider's batch API must offer. A request's id in a batch is its ledger key, so its reply is the same reply.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import type { HttpResponse } from "../../base/http/client.ts";
import type { RawResponse } from "../../base/http/exchange.ts";
import { CallFailed } from "../../base/http/failure.ts";
import type { PendingBatch } from "../../cache/pending-batches.ts";
import type { Request } from "../request.ts";
import type { Server, ServerRequest } from "../transports/http.ts";
import { readFailure, succeeded } from "../wire/reading.ts";

export type Asking<A> = Effect.Effect<A, CallFailed>;

export interface BatchRequest extends Pick<Request, "key" | "route" | "body"> {
  /** The most that it can cost. */
  readonly most: number;
}

export interface Finished {
  /** The routes of its files of results. */
  readonly results: readonly string[];
  /** How many replies the provider says that they hold. */
  readonly answered: number;
  /** The routes to delete once the replies are recorded, so that no prompt stays with the provider. */
  readonly leftovers: readonly string[];
  /** Why it was turned down as a whole. */
  readonly problem?: string | undefined;
}

export interface BatchApi {
  /** Costs nothing, so it may be repeated. Gives the file's id. */
  readonly upload?: (server: Server, requests: readonly BatchRequest[]) => Asking<string>;
  readonly fileRoute?: (file: string) => string;
  /** Gives the batch's id. This is what is billed. */
  readonly create: (server: Server, requests: readonly BatchRequest[], file: string | null) => Asking<string>;
  /** Looks for a batch whose `create` was never seen to end. `taken` are ids that are known to be other batches. */
  readonly find: (server: Server, batch: PendingBatch, taken: readonly (string | null)[]) => Asking<string | undefined>;
  /** `undefined` while it is under way. */
  readonly poll: (server: Server, id: string) => Asking<Finished | undefined>;
  /** A line of results. It has no response if the request expired or was cancelled. */
  readonly readLine: (
    line: unknown,
  ) => { readonly hex: string; readonly response: RawResponse | undefined } | undefined;
}

export const checked = (response: HttpResponse): Asking<HttpResponse> => {
  if (succeeded(response)) return Effect.succeed(response);
  const { status } = response;
  return Either.getOrElse(
    Either.flip(readFailure(response)),
    () => new CallFailed({ kind: "rejected", summary: `HTTP ${status}`, status }),
  );
};

export const askFor = <A, I>(schema: Schema.Schema<A, I>, server: Server, request: ServerRequest): Asking<A> =>
  Effect.flatMap(Effect.flatMap(server.send(request), checked), ({ body }) =>
    Effect.mapError(
      Schema.decodeUnknown(Schema.parseJson(schema))(body),
      () => new CallFailed({ kind: "transient", summary: "an answer that is not the batch API's", detail: body }),
    ),
  );

export const WithId = Schema.Struct({ id: Schema.String });

/** Allows for a clock that is not the provider's. */
const CLOCK_SLACK_MILLIS = 15 * 60_000;

/** The batches made since about `at`, from a list that is paged and newest first. */
export const listSince = <Item extends { readonly id: string }, I>(
  at: number,
  {
    item,
    madeAt,
    server,
    route,
  }: {
    item: Schema.Schema<Item, I>;
    madeAt: (item: Item) => number;
    server: Server;
    route: (after: string | undefined) => string;
  },
): Asking<Item[]> =>
  Effect.gen(function* () {
    const Page = Schema.Struct({ data: Schema.Array(item), has_more: Schema.optional(Schema.Boolean) });
    const found: Item[] = [];
    for (;;) {
      const { data, has_more } = yield* askFor(Page, server, { method: "GET", route: route(found.at(-1)?.id) });
      const recent = data.filter((each) => madeAt(each) >= at - CLOCK_SLACK_MILLIS);
      found.push(...recent);
      if (!has_more || recent.length === 0 || recent.length < data.length) return found;
    }
  });
