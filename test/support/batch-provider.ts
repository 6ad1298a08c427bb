// A provider on loopback with OpenAI's and Anthropic's direct and batch routes.
import { loopback, type Said, type Seen } from "./loopback.ts";
import { SUCCESSES } from "./providers.ts";
import { verdict } from "./stand-in.ts";

const jsonLines = (lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

export const batchProvider = async (api: "openai-chat" | "anthropic-messages") => {
  const files = new Map<string, string>();
  const batches: {
    id: string;
    file?: string;
    requests: { custom_id: string; body }[];
    deleted?: boolean;
    failed?: boolean;
    read?: boolean;
  }[] = [];
  const provider = {
    /** The body of every request that was billed, in a batch or not. */
    billed: [] as string[],
    batches,
    files,
    ended: true,
    /** "expired", "too long", or nothing for a success. */
    fate: (_body): string | undefined => undefined,
    /** Runs once a batch exists, and may replace the answer that says so. */
    onCreate: (): Said | undefined => undefined,
    /** Gives no lines where the results should be. */
    empty: false,
    /** If set, this answers the request to create a batch, and no batch is created. */
    refusal: undefined as Said | undefined,
    /** The most requests that may be queued. OpenAI fails a batch that passes it, and Anthropic refuses to create one. */
    room: Number.POSITIVE_INFINITY,
  };
  const success = (body) => SUCCESSES[api](body.model.startsWith("judge") ? verdict(4) : "yes");
  const tooLong = { type: "error", error: { type: "invalid_request_error", message: "prompt is too long" } };

  const resultOf = ({ custom_id, body }) => {
    const fate = provider.fate(body);
    if (api === "openai-chat")
      return {
        custom_id,
        response: fate === "expired" ? null : { status_code: fate ? 400 : 200, body: fate ? tooLong : success(body) },
      };
    return {
      custom_id,
      result:
        fate === "expired"
          ? { type: fate }
          : fate
            ? { type: "errored", error: tooLong }
            : { type: "succeeded", message: success(body) },
    };
  };

  const answered = (requests) => requests.filter(({ body }) => !provider.fate(body)).length;

  const stateOf = ({ id, file, requests, failed = false }) =>
    api === "openai-chat"
      ? {
          id,
          input_file_id: file,
          created_at: Date.now() / 1000,
          status: provider.ended ? "completed" : "in_progress",
          request_counts: { completed: answered(requests) },
          output_file_id: provider.ended ? `out-${id}` : null,
          ...(failed && {
            status: "failed",
            request_counts: { completed: 0 },
            output_file_id: null,
            errors: { data: [{ code: "token_limit_exceeded", message: "No room." }] },
          }),
        }
      : {
          id,
          created_at: new Date().toISOString(),
          processing_status: provider.ended ? "ended" : "in_progress",
          request_counts: { succeeded: answered(requests), errored: requests.length - answered(requests) },
        };

  const create = (raw: string): Said => {
    if (provider.refusal) return provider.refusal;
    const { input_file_id: file, requests } = JSON.parse(raw);
    const given =
      requests?.map(({ custom_id, params }) => ({ custom_id, body: params })) ??
      files
        .get(file)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const queued = batches.flatMap((batch) => (batch.failed || batch.read ? [] : batch.requests));
    const failed = queued.length + given.length > provider.room;
    if (failed && api === "anthropic-messages") return { status: 413 };
    batches.push({ id: `batch-${batches.length}`, file, requests: given, failed });
    if (!failed) provider.billed.push(...given.map(({ body }) => JSON.stringify(body)));
    return provider.onCreate() ?? { body: stateOf(batches.at(-1)) };
  };

  const answer = async ({ method, url, raw, headers }: Seen): Promise<Said> => {
    const batch = batches.find(({ id, deleted }) => !deleted && new RegExp(`${id}(/|$)`).test(url));
    if (method === "DELETE") {
      files.delete(url.split("/").at(-1));
      if (batch && api === "anthropic-messages") batch.deleted = true;
      return { body: {} };
    }
    if (url.endsWith("/files")) {
      const form = await new Response(raw, { headers: { "content-type": headers["content-type"] } }).formData();
      const id = `file-${server.seen.length}`;
      files.set(id, await (form.get("file") as File).text());
      return form.get("purpose") === "batch" ? { body: { id } } : { status: 400 };
    }
    if (url.endsWith("/batches")) return create(raw);
    if (url.includes("/batches?"))
      return {
        body: {
          data: batches
            .filter(({ deleted }) => !deleted)
            .map(stateOf)
            .reverse(),
          has_more: false,
        },
      };
    if (batch && /(content|results)$/.test(url)) batch.read = true;
    if (batch)
      return {
        body: /(content|results)$/.test(url)
          ? jsonLines(provider.empty ? [] : batch.requests.map(resultOf).reverse())
          : stateOf(batch),
      };
    if (method === "GET") return { status: 404 };
    provider.billed.push(raw);
    return { body: success(JSON.parse(raw)) };
  };
  const server = await loopback(answer);
  return Object.assign(provider, server);
};
