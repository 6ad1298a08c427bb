// Makes one attempt to download a file. It resumes an earlier attempt if the server still has the same version of the
// file.
import { appendFileSync, statSync } from "node:fs";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { codeOf } from "../../base/errors.ts";
import type { HttpResponse } from "../../base/http/client.ts";
import { type CallFailed, fatalFailure, transientFailure } from "../../base/http/failure.ts";
import type { FinalResponse, GetRequest, Getter } from "../../base/http/get.ts";
import { formatBytes } from "../../base/wording.ts";
import type { PartialFile } from "../../cache/partial-downloads.ts";

export const tooLarge = (maxBytes: number): CallFailed =>
  fatalFailure(`it is over ${formatBytes(maxBytes)}`, "Set TITER_MAX_DOWNLOAD_GB to allow more");

/**
 * The version to send as If-Range, if the download can be resumed. That header doesn't accept a weak ETag, and a
 * compressed body may have other bytes each time.
 */
const versionOf = ({ headers = {} }: HttpResponse): string | undefined => {
  const version = headers.etag ?? headers["last-modified"];
  const isPlain = (headers["content-encoding"] ?? "identity") === "identity";
  return isPlain && typeof version === "string" && !version.startsWith("W/") ? version : undefined;
};

const diskFailure = (cause: unknown): CallFailed =>
  fatalFailure(`the store can't be written (${codeOf(cause)})`, "Check the disk's space and permissions");

/** For use inside the sink, where the HTTP client would report any other error as a failure of the network. */
const onDisk = <A>(action: () => A): A => {
  try {
    return action();
  } catch (cause) {
    throw diskFailure(cause);
  }
};

export const transfer = (
  getter: Getter,
  get: GetRequest,
  partial: PartialFile,
  maxBytes: number,
): Effect.Effect<FinalResponse, CallFailed> =>
  Effect.suspend(() => {
    const held = partial.downloaded();
    const range = held && { range: `bytes=${held.bytes}-`, "if-range": held.version };

    const receive = async (body: AsyncIterable<Buffer>, head: HttpResponse): Promise<void> => {
      const [, start, whole] = /^bytes (\d+)-\d+\/(\d+)$/.exec(String(head.headers?.["content-range"])) ?? [];
      const isResumed = head.status === 206;
      // Some servers honour Range and ignore If-Range.
      if (isResumed && (held === undefined || Number(start) !== held.bytes || versionOf(head) !== held.version)) {
        onDisk(() => partial.restart());
        throw transientFailure("the server sent another part of the file than was asked for");
      }
      const expected = Number(isResumed ? whole : head.headers?.["content-length"]);
      if (expected > maxBytes) throw tooLarge(maxBytes);
      if (!isResumed) onDisk(() => partial.restart(versionOf(head)));
      let bytes = onDisk(() => statSync(partial.path).size);
      for await (const piece of body) {
        bytes += piece.length;
        if (bytes > maxBytes) throw tooLarge(maxBytes);
        onDisk(() => appendFileSync(partial.path, piece));
      }
      if (!Number.isNaN(expected) && bytes !== expected) throw transientFailure("it was cut short");
    };

    return Effect.catchIf(
      getter.send({ ...get, headers: { ...get.headers, ...range } }, receive),
      ({ status }) => status === 416 && held !== undefined,
      () =>
        attempt(() => partial.restart(), diskFailure).pipe(Effect.andThen(transfer(getter, get, partial, maxBytes))),
    );
  });
