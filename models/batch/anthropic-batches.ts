// Anthropic's Message Batches API.
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { hexOf } from "../../cache/digest.ts";
import { type BatchApi, listSince, requestJson, WithId } from "./batch-api.ts";

const ROUTE = "/v1/messages/batches";

const Batch = Schema.Struct({
  id: Schema.String,
  processing_status: Schema.String,
  created_at: Schema.String,
  request_counts: Schema.Record({ key: Schema.String, value: Schema.Number }),
});

const Result = Schema.Struct({
  type: Schema.String,
  message: Schema.optional(Schema.Unknown),
  error: Schema.optional(Schema.Unknown),
});

const decodeLine = Schema.decodeUnknownOption(Schema.Struct({ custom_id: Schema.String, result: Result }));

/**
 * A result has no HTTP status, so it is given the one that a direct call would have had. An invalid request becomes a
 * 400, whose text then decides whether it is recorded (as a prompt that is too long, for example).
 */
const responseOf = ({ type, message, error }: typeof Result.Type): { status: number; body: string } | undefined => {
  if (type === "succeeded") return { status: 200, body: JSON.stringify(message ?? null) };
  const body = JSON.stringify(error ?? null);
  return type === "errored" ? { status: body.includes("invalid_request_error") ? 400 : 500, body } : undefined;
};

export const anthropicBatches: BatchApi = {
  create: (server, requests) => {
    const body = `{"requests":[${requests.map((request) => `{"custom_id":"${hexOf(request.key)}","params":${request.body}}`).join(",")}]}`;
    return Effect.map(requestJson(WithId, server, { method: "POST", route: ROUTE, body }), ({ id }) => id);
  },

  // A batch can't be given a label, so it is recognised by its size and its time. A wrong guess is harmless: none of
  // that batch's keys match, so nothing is recorded.
  find: (server, { at, keys }, taken) =>
    listSince(at, {
      item: Batch,
      madeAt: ({ created_at }) => Date.parse(created_at),
      server,
      route: (after) => `${ROUTE}?limit=100${after ? `&after_id=${encodeURIComponent(after)}` : ""}`,
    }).pipe(
      Effect.map((batches) => {
        const gap = ({ created_at }: typeof Batch.Type): number => Math.abs(Date.parse(created_at) - at);
        return batches
          .filter(
            ({ id, request_counts }) =>
              !taken.includes(id) &&
              Object.values(request_counts).reduce((sum, count) => sum + count, 0) === keys.length,
          )
          .sort((a, b) => gap(a) - gap(b))[0]?.id;
      }),
    ),

  // The route of the results is built here and not taken from `results_url`, so that the API key goes to no other host.
  poll: (server, id) => {
    const route = `${ROUTE}/${encodeURIComponent(id)}`;
    return Effect.map(requestJson(Batch, server, { method: "GET", route }), ({ processing_status, request_counts }) =>
      processing_status === "ended"
        ? { results: [`${route}/results`], answered: request_counts.succeeded ?? 0, routesToDelete: [route] }
        : undefined,
    );
  },

  readLine: (line) =>
    Option.getOrUndefined(
      Option.map(decodeLine(line), ({ custom_id, result }) => ({ hex: custom_id, response: responseOf(result) })),
    ),
};
