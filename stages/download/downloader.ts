// Downloads a file into the store. It becomes a blob only when all of it has arrived.
import { createReadStream } from "node:fs";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import { fifoSemaphore, keyedLock } from "../../base/concurrency.ts";
import { openOnFirstRead, readRange } from "../../base/file-reading.ts";
import type { Environment } from "../../base/http/client.ts";
import { type CallFailed, fatalFailure, transientFailure } from "../../base/http/failure.ts";
import { type FinalResponse, type Getter, retrying } from "../../base/http/get.ts";
import { type Blob, Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { storeReadError, storeWriteError } from "../../cache/errors.ts";
import { partialFor } from "../../cache/partial-downloads.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Download, Downloader } from "./fetcher.ts";
import { tooLarge, transfer } from "./transfer.ts";

const MAX_DOWNLOADS_AT_ONCE = 8;
const DEFAULT_MAX_GIGABYTES = 20;

const DECODERS: Readonly<Record<string, () => Transform>> = {
  gzip: createUnzip,
  "x-gzip": createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

export const maxDownloadBytes = (env: Environment): number =>
  (Number(env.TITER_MAX_DOWNLOAD_GB) || DEFAULT_MAX_GIGABYTES) * 1e9;

export const decoded = (path: string, decoder: Transform): Readable =>
  pipeline(createReadStream(path), decoder, () => undefined);

/**
 * Makes a filter that fails once more than `maxBytes` have passed through it, over all the streams that it is used on.
 */
export const byteLimit = (
  maxBytes: number,
): (<E>(bytes: Stream.Stream<Buffer, E>) => Stream.Stream<Buffer, E | CallFailed>) => {
  let passed = 0;
  return Stream.tap(({ length }: Buffer) => {
    passed += length;
    return passed > maxBytes ? tooLarge(maxBytes) : Effect.void;
  });
};

const contentOf = (path: string, { headers, hops }: FinalResponse): Stream.Stream<Buffer, CallFailed> => {
  const encoding = String(headers?.["content-encoding"] ?? "identity").toLowerCase();
  // Servers often report a .gz file's own compression as its content encoding. Such a file must be kept as it is.
  const isGzipFile = encoding.endsWith("gzip") && /\.t?gz$/i.test(hops[0]?.url.pathname ?? "");
  const decoder = isGzipFile ? undefined : DECODERS[encoding];
  if (decoder === undefined && !isGzipFile && encoding !== "identity")
    return Stream.fail(fatalFailure("the server sent it in an unknown content encoding"));
  const open = (): Readable =>
    decoder ? decoded(path, decoder()) : createReadStream(path, { highWaterMark: 1 << 20 });
  return Stream.suspend(() =>
    Stream.fromAsyncIterable(openOnFirstRead(open), () => transientFailure("it arrived damaged")),
  );
};

export const firstBytesOf = (blob: Blob, bytes: number): Effect.Effect<string, ReadError, Blobs> =>
  Effect.flatMap(pathOfBlob(blob), (path) =>
    attempt(() => readRange(path, 0, Math.min(bytes, blob.bytes)).toString(), storeReadError),
  );

export const downloader = (getter: Getter, env: Environment): Downloader => {
  const [oneAtATime, aFewAtOnce, maxBytes] = [keyedLock(), fifoSemaphore(MAX_DOWNLOADS_AT_ONCE), maxDownloadBytes(env)];
  return (download: Download): ReturnType<Downloader> => {
    const { url, resumeAs = url, matchesHash = (): boolean => true } = download;
    const whole = Effect.gen(function* () {
      const [blobs, partial] = yield* Effect.all([Blobs, partialFor(resumeAs)]);
      const once = Effect.gen(function* () {
        const response = yield* transfer(getter, download, partial, maxBytes);
        const blob = yield* blobs.put(byteLimit(maxBytes)(contentOf(partial.path, response)));
        yield* attempt(() => partial.restart(), storeWriteError);
        const path = yield* blobs.verifiedPath(blob);
        if (yield* attempt(() => matchesHash(blob, path), storeReadError)) return { blob, response };
        return yield* transientFailure("its bytes don't match the hash that the service gives");
      });
      return yield* retrying(once, () => partial.downloaded()?.bytes ?? 0);
    });
    return oneAtATime(resumeAs, aFewAtOnce(Effect.scoped(whole)));
  };
};
