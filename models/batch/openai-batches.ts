// OpenAI's batch API: upload a file of requests, make a batch of it, and download files of results.
import { randomUUID } from "node:crypto";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { hexOf } from "../../cache/digest.ts";
import { MaybeText, maybe } from "../wire/reading.ts";
import { type BatchApi, listSince, requestJson, TOO_LARGE, WithId } from "./batch-api.ts";

const Batch = Schema.Struct({
  id: Schema.String,
  status: Schema.String,
  created_at: Schema.Number,
  input_file_id: Schema.String,
  output_file_id: MaybeText,
  error_file_id: MaybeText,
  request_counts: maybe(Schema.Struct({ completed: Schema.Number })),
  errors: maybe(Schema.Struct({ data: maybe(Schema.Array(Schema.Struct({ code: MaybeText, message: MaybeText }))) })),
});

const decodeLine = Schema.decodeUnknownOption(
  Schema.Struct({
    custom_id: Schema.String,
    response: maybe(Schema.Struct({ status_code: Schema.Int, body: Schema.Unknown })),
  }),
);

const ENDED = ["completed", "failed", "expired", "cancelled"];

const fileRoute = (id: string): string => `/files/${encodeURIComponent(id)}`;

export const openaiBatches: BatchApi = {
  upload: (server, requests) => {
    const boundary = randomUUID();
    const lines = requests.map(
      ({ key, route, body }) => `{"custom_id":"${hexOf(key)}","method":"POST","url":"/v1${route}","body":${body}}\n`,
    );
    const part = (header: string, content: string): string =>
      `--${boundary}\r\nContent-Disposition: form-data; ${header}\r\n\r\n${content}\r\n`;
    const file = part('name="file"; filename="requests.jsonl"\r\nContent-Type: application/jsonl', lines.join(""));
    const body = `${part('name="purpose"', "batch")}${file}--${boundary}--\r\n`;
    const contentType = `multipart/form-data; boundary=${boundary}`;
    return Effect.map(
      requestJson(WithId, server, { method: "POST", route: "/files", body, contentType }),
      ({ id }) => id,
    );
  },

  fileRoute,

  create: (server, [first], file) => {
    const body = JSON.stringify({ input_file_id: file, endpoint: `/v1${first?.route}`, completion_window: "24h" });
    return Effect.map(requestJson(WithId, server, { method: "POST", route: "/batches", body }), ({ id }) => id);
  },

  find: (server, { at, file }) =>
    listSince(at, {
      item: Batch,
      madeAt: ({ created_at }) => created_at * 1000,
      server,
      route: (after) => `/batches?limit=100${after ? `&after=${encodeURIComponent(after)}` : ""}`,
    }).pipe(Effect.map((batches) => batches.find(({ input_file_id }) => input_file_id === file)?.id)),

  poll: (server, id) =>
    Effect.map(requestJson(Batch, server, { method: "GET", route: `/batches/${encodeURIComponent(id)}` }), (batch) => {
      if (!ENDED.includes(batch.status)) return undefined;
      const files = [batch.output_file_id, batch.error_file_id].flatMap((file) => (file ? [fileRoute(file)] : []));
      return {
        results: files.map((route) => `${route}/content`),
        answered: batch.request_counts?.completed ?? 0,
        routesToDelete: [fileRoute(batch.input_file_id), ...files],
        problem: batch.status === "failed" ? (batch.errors?.data?.[0]?.message ?? "") : undefined,
        isTooLarge: batch.status === "failed" && TOO_LARGE.test(JSON.stringify(batch.errors ?? null)),
      };
    }),

  readLine: (line) =>
    Option.getOrUndefined(
      Option.map(decodeLine(line), ({ custom_id, response }) => ({
        hex: custom_id,
        response: response ? { status: response.status_code, body: JSON.stringify(response.body ?? null) } : undefined,
      })),
    ),
};
