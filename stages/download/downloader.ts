// Downloads a file into the store. Nothing becomes a blob until all of it has come.
import { createReadStream } from "node:fs";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { onceRead, readRange } from "../../base/file-reading.ts";
import type { Environment } from "../../base/http/client.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import type { Followed } from "../../base/http/get.ts";
import { keyedLock } from "../../base/keyed-lock.ts";
import { permits } from "../../base/permits.ts";
import { type Blob, Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { storeTry } from "../../cache/errors.ts";
import { partialFor } from "../../cache/partials.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Download, Downloader } from "./kind.ts";
import { tooLarge, transfer } from "./transfer.ts";
import { mishap, refusal, retrying, type Web } from "./web.ts";

const AT_ONCE = 8;
const MOST_GIGABYTES = 20;

const DECODERS: Readonly<Record<string, () => Transform>> = {
  gzip: createUnzip,
  "x-gzip": createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

export const mostBytesIn = (env: Environment): number => (Number(env.TITER_MAX_DOWNLOAD_GB) || MOST_GIGABYTES) * 1e9;

export const decoded = (path: string, decoder: Transform): Readable =>
  pipeline(createReadStream(path), decoder, () => undefined);

/** Fails once more than `mostBytes` have passed. */
export const limited = (
  mostBytes: number,
): (<E>(bytes: Stream.Stream<Buffer, E>) => Stream.Stream<Buffer, E | CallFailed>) => {
  let passed = 0;
  return Stream.tap(({ length }: Buffer) => {
    passed += length;
    return passed > mostBytes ? tooLarge(mostBytes) : Effect.void;
  });
};

const contentOf = (path: string, { headers, hops }: Followed): Stream.Stream<Buffer, CallFailed> => {
  const encoding = String(headers?.["content-encoding"] ?? "identity").toLowerCase();
  // Servers often give a .gz file's own compression as its encoding.
  const isOwn = encoding.endsWith("gzip") && /\.t?gz$/i.test(hops[0]?.url.pathname ?? "");
  const decoder = isOwn ? undefined : DECODERS[encoding];
  if (decoder === undefined && !isOwn && encoding !== "identity")
    return Stream.fail(refusal("the server sent it in an unknown content encoding"));
  const open = (): Readable =>
    decoder ? decoded(path, decoder()) : createReadStream(path, { highWaterMark: 1 << 20 });
  return Stream.suspend(() => Stream.fromAsyncIterable(onceRead(open), () => mishap("it arrived damaged")));
};

export const startOf = (blob: Blob, bytes: number): Effect.Effect<string, ReadError, Blobs> =>
  Effect.flatMap(pathOfBlob(blob), (path) =>
    storeTry("read from the store", () => readRange(path, 0, Math.min(bytes, blob.bytes)).toString()),
  );

export const downloader = (web: Web, env: Environment): Downloader => {
  const [oneAtATime, aFewAtOnce, mostBytes] = [keyedLock(), permits(AT_ONCE), mostBytesIn(env)];
  return (download: Download): ReturnType<Downloader> => {
    const { url, resumeAs = url, isSound = (): boolean => true } = download;
    const whole = Effect.gen(function* () {
      const [blobs, partial] = yield* Effect.all([Blobs, partialFor(resumeAs)]);
      const attempt = Effect.gen(function* () {
        const response = yield* transfer(web, download, partial, mostBytes);
        const blob = yield* blobs.put(limited(mostBytes)(contentOf(partial.path, response)));
        yield* storeTry("write to the store", () => partial.restart());
        const path = yield* blobs.verifiedPath(blob);
        if (yield* storeTry("read from the store", () => isSound(blob, path))) return { blob, response };
        return yield* mishap("its bytes don't match the hash that the service gives");
      });
      return yield* retrying(attempt, () => partial.held()?.bytes ?? 0);
    });
    return oneAtATime(resumeAs, aFewAtOnce(Effect.scoped(whole)));
  };
};
