// What a provider's batch API must offer, and the helpers that such APIs share. A request's id in a batch is its ledger
// key, so a batch's reply is recorded exactly as a direct call's would be.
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

export type ProviderCall<A> = Effect.Effect<A, CallFailed>;

export interface BatchRequest extends Pick<Request, "key" | "route" | "body"> {
  /** The most that the request can cost, in dollars. */
  readonly maxCost: number;
}

export interface FinishedBatch {
  /** The routes of its files of results. */
  readonly results: readonly string[];
  /** How many replies the provider says that they hold. */
  readonly answered: number;
  /** The routes to delete once the replies are recorded, so that no prompt stays with the provider. */
  readonly routesToDelete: readonly string[];
  /** Why the provider rejected the whole batch, if it did. */
  readonly problem?: string | undefined;
  /** Whether that was for its size, or for want of room in the account's queue. */
  readonly isTooLarge?: boolean;
}

export interface BatchApi {
  /** Uploads the requests as a file, and gives its id. It costs nothing, so it may be repeated. */
  readonly upload?: (server: Server, requests: readonly BatchRequest[]) => ProviderCall<string>;
  readonly fileRoute?: (file: string) => string;
  /** Creates the batch, and gives its id. This is the step that is billed. */
  readonly create: (server: Server, requests: readonly BatchRequest[], file: string | null) => ProviderCall<string>;
  /** Looks for a batch whose `create` gave no answer. `taken` holds ids that are known to belong to other batches. */
  readonly find: (
    server: Server,
    batch: PendingBatch,
    taken: readonly (string | null)[],
  ) => ProviderCall<string | undefined>;
  /** Gives `undefined` while the batch is still running. */
  readonly poll: (server: Server, id: string) => ProviderCall<FinishedBatch | undefined>;
  /**
   * Reads a line of results. `hex` is the request's key. There is no response if the request expired or was cancelled.
   */
  readonly readLine: (
    line: unknown,
  ) => { readonly hex: string; readonly response: RawResponse | undefined } | undefined;
}

/** The codes and words with which providers refuse a batch that is too large, by itself or for the account's queue. */
export const TOO_LARGE =
  /(token|request)_limit_exceeded|too_many_tasks|request_too_large|enqueued[ _-](token|request)|processing queue/i;

export const tooLargeFailure = (detail: string | undefined, status?: number): CallFailed =>
  new CallFailed({
    kind: "rejected",
    reason: "batch-too-large",
    summary: "the provider has no room for a batch",
    detail,
    advice: "Wait for the account's other batches to end, or do without batches",
    ...(status !== undefined && { status }),
  });

export const requireSuccess = (response: HttpResponse): ProviderCall<HttpResponse> => {
  if (succeeded(response)) return Effect.succeed(response);
  const { status, body } = response;
  if (status === 413 || (status < 500 && TOO_LARGE.test(body))) return tooLargeFailure(body, status);
  return Either.getOrElse(
    Either.flip(readFailure(response)),
    () => new CallFailed({ kind: "rejected", summary: `HTTP ${status}`, status }),
  );
};

export const requestJson = <A, I>(
  schema: Schema.Schema<A, I>,
  server: Server,
  request: ServerRequest,
): ProviderCall<A> =>
  Effect.flatMap(Effect.flatMap(server.send(request), requireSuccess), ({ body }) =>
    Effect.mapError(
      Schema.decodeUnknown(Schema.parseJson(schema))(body),
      () => new CallFailed({ kind: "transient", summary: "an answer that is not the batch API's", detail: body }),
    ),
  );

export const WithId = Schema.Struct({ id: Schema.String });

/**
 * This machine's clock may be hours from the provider's, or may have been corrected since. A batch that is overlooked
 * would be paid for again.
 */
const CLOCK_SLACK_MILLIS = 24 * 3_600_000;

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
): ProviderCall<Item[]> =>
  Effect.gen(function* () {
    const Page = Schema.Struct({ data: Schema.Array(item), has_more: Schema.optional(Schema.Boolean) });
    const found: Item[] = [];
    for (;;) {
      const { data, has_more } = yield* requestJson(Page, server, { method: "GET", route: route(found.at(-1)?.id) });
      const recent = data.filter((each) => madeAt(each) >= at - CLOCK_SLACK_MILLIS);
      found.push(...recent);
      if (!has_more || recent.length === 0 || recent.length < data.length) return found;
    }
  });
