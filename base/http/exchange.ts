// Sends one request and receives its response, either into memory (`call`) or into a file or a sink (`download`).
import { createWriteStream } from "node:fs";
import type { Dispatcher } from "undici";
import { formatBytes } from "../wording.ts";
import { CallFailed } from "./failure.ts";

export interface RawResponse {
  readonly status: number;
  readonly body: string;
}

export interface HttpRequest {
  readonly method: "GET" | "PUT" | "POST" | "DELETE";
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  /**
   * Where the body goes instead of memory: a file's path (for status 200) or a sink (for 200 or 206). The body then has
   * no limit on its size or its total time.
   */
  readonly into?: string | Sink | undefined;
  /** More certificate authorities to trust, as PEM. */
  readonly authorities?: string | undefined;
  readonly timeoutSeconds?: number | undefined;
  /** The largest body that is read into memory. */
  readonly mostMegabytes?: number | undefined;
}

export interface HttpResponse extends RawResponse {
  readonly headers?: Readonly<Record<string, string | string[] | undefined>>;
}

export type Sink = (body: AsyncIterable<Buffer>, head: HttpResponse) => Promise<void>;

interface Exchange {
  readonly response: Promise<HttpResponse>;
  readonly cancel: () => void;
}

/** It is long because a server may work for many minutes in silence, and may charge for a request that is given up. */
const DEFAULT_TIMEOUT_SECONDS = 1800;
const DOWNLOAD_IDLE_MILLIS = 300_000;
const DEFAULT_MAX_MEGABYTES = 64;

const optionsOf = ({ method, url, headers, body }: HttpRequest, idleMillis: number): Dispatcher.DispatchOptions => ({
  origin: url.origin,
  path: url.pathname + url.search,
  method,
  headers,
  body: body ?? null,
  headersTimeout: idleMillis,
  bodyTimeout: idleMillis,
});

const timedOut = ({ origin }: URL, seconds: number, wasSent: boolean): CallFailed =>
  new CallFailed({
    kind: "transient",
    summary: `no answer from ${origin} in ${seconds} s`,
    reason: "timeout",
    maybeBilled: wasSent,
  });

interface BodyBuffer {
  readonly add: (piece: Buffer) => void;
  readonly text: () => string;
}

/** Collects a body in memory. `add` throws if the body grows past the request's limit. */
const bodyBuffer = ({ mostMegabytes = DEFAULT_MAX_MEGABYTES }: HttpRequest): BodyBuffer => {
  const pieces: Buffer[] = [];
  let bytes = 0;
  return {
    add: (piece: Buffer): void => {
      pieces.push(piece);
      bytes += piece.length;
      if (bytes <= mostMegabytes * 1e6) return;
      throw new CallFailed({
        kind: "rejected",
        summary: `a reply of over ${formatBytes(mostMegabytes * 1e6)}`,
        reason: "response-too-large",
        maybeBilled: true,
      });
    },
    text: (): string =>
      Buffer.concat(pieces)
        .toString()
        .replace(/^\ufeff/, ""),
  };
};

/**
 * It uses undici's low-level callbacks, because a stream and an abort signal for each request would double its cost.
 */
export const call = (dispatcher: Promise<Dispatcher>, request: HttpRequest): Exchange => {
  const { url, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = request;
  const body = bodyBuffer(request);
  let head: Omit<HttpResponse, "body"> = { status: 0 };
  let [controller, failure]: [Dispatcher.DispatchController?, Error?] = [];
  let fail: (cause: Error) => void;
  const response = new Promise<HttpResponse>((resolve, reject) => {
    const timer = setTimeout(
      () => fail(timedOut(url, timeoutSeconds, controller !== undefined)),
      Math.min(timeoutSeconds * 1000, 2 ** 31 - 1),
    );
    fail = (cause: Error): void => {
      if (failure) return;
      failure = cause;
      clearTimeout(timer);
      reject(cause);
      controller?.abort(cause);
    };
    const handler: Dispatcher.DispatchHandler = {
      onRequestStart: (given) => {
        controller = given;
        if (failure) given.abort(failure);
      },
      onResponseStart: (_, status, headers) => {
        head = { status, headers };
      },
      onResponseData: (_, piece) => body.add(piece),
      onResponseEnd: () => {
        clearTimeout(timer);
        resolve({ ...head, body: body.text() });
      },
      onResponseError: (_, cause) => fail(cause),
    };
    dispatcher.then((open) => open.dispatch(optionsOf(request, 0), handler)).catch(fail);
  });
  return { response, cancel: (): void => fail(new Error("It was cancelled.")) };
};

export const download = (dispatcher: Promise<Dispatcher>, request: HttpRequest, into: string | Sink): Exchange => {
  const controller = new AbortController();
  const receive = async (): Promise<HttpResponse> => {
    const { pipeline } = await import("node:stream/promises");
    const options = { ...optionsOf(request, DOWNLOAD_IDLE_MILLIS), signal: controller.signal };
    const { statusCode: status, headers, body } = await (await dispatcher).request(options);
    const head = { status, headers, body: "" };
    if (status !== 200 && (status !== 206 || typeof into === "string")) {
      const errorBody = bodyBuffer(request);
      for await (const piece of body) errorBody.add(piece);
      return { ...head, body: errorBody.text() };
    }
    const saving = typeof into === "string" ? pipeline(body, createWriteStream(into)) : into(body, head);
    // Destroying a body that was not read to its end emits an error event, which must have a listener.
    await saving.finally(() => body.on("error", () => undefined).destroy());
    return head;
  };
  return { response: receive(), cancel: (): void => controller.abort() };
};
