// One try at a file's bytes, which carries on from an earlier one if the server still has the same version.
import { appendFileSync, statSync } from "node:fs";
import * as Effect from "effect/Effect";
import type { HttpResponse } from "../../base/http/client.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import type { Followed } from "../../base/http/get.ts";
import { codeOf } from "../../base/input-error.ts";
import { size } from "../../base/wording.ts";
import type { PartialFile } from "../../cache/partials.ts";
import { type Get, mishap, refusal, type Web } from "./web.ts";

export const tooLarge = (mostBytes: number): CallFailed =>
  refusal(`it is over ${size(mostBytes)}`, "Set TITER_MAX_DOWNLOAD_GB to allow more");

/** If-Range takes no weak tag. An encoded body is not resumed, since it may be compressed anew each time. */
const versionOf = ({ headers = {} }: HttpResponse): string | undefined => {
  const version = headers.etag ?? headers["last-modified"];
  const isPlain = (headers["content-encoding"] ?? "identity") === "identity";
  return isPlain && typeof version === "string" && !version.startsWith("W/") ? version : undefined;
};

const onDisk = <A>(action: () => A): A => {
  try {
    return action();
  } catch (cause) {
    throw refusal(`the store can't be written (${codeOf(cause)})`, "Check the disk's space and permissions");
  }
};

export const transfer = (
  web: Web,
  get: Get,
  partial: PartialFile,
  mostBytes: number,
): Effect.Effect<Followed, CallFailed> =>
  Effect.suspend(() => {
    const held = partial.held();
    const range = held && { range: `bytes=${held.bytes}-`, "if-range": held.version };

    const receive = async (body: AsyncIterable<Buffer>, head: HttpResponse): Promise<void> => {
      const [, start, whole] = /^bytes (\d+)-\d+\/(\d+)$/.exec(String(head.headers?.["content-range"])) ?? [];
      const isRest = head.status === 206;
      // Some servers honour Range and ignore If-Range.
      if (isRest && (held === undefined || Number(start) !== held.bytes || versionOf(head) !== held.version)) {
        onDisk(() => partial.restart());
        throw mishap("the server sent another part of the file than was asked for");
      }
      const expected = Number(isRest ? whole : head.headers?.["content-length"]);
      if (expected > mostBytes) throw tooLarge(mostBytes);
      if (!isRest) onDisk(() => partial.restart(versionOf(head)));
      let bytes = onDisk(() => statSync(partial.path).size);
      for await (const piece of body) {
        bytes += piece.length;
        if (bytes > mostBytes) throw tooLarge(mostBytes);
        onDisk(() => appendFileSync(partial.path, piece));
      }
      if (!Number.isNaN(expected) && bytes !== expected) throw mishap("it was cut short");
    };

    return Effect.catchIf(
      web.send({ ...get, headers: { ...get.headers, ...range } }, receive),
      ({ status }) => status === 416 && held !== undefined,
      () =>
        Effect.try({ try: () => onDisk(() => partial.restart()), catch: (cause) => cause as CallFailed }).pipe(
          Effect.andThen(transfer(web, get, partial, mostBytes)),
        ),
    );
  });
