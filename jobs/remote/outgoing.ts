// The ledger's lines that a push considers for one benchmark.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { blocksOf, linesOf, NEWLINE, readRange } from "../../base/file-reading.ts";
import type { InputError } from "../../base/input-error.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { allSound } from "../../cache/blobs.ts";
import { indexError } from "../../cache/errors.ts";
import type { Folder } from "../../cache/folder.ts";
import type { StoredSegment } from "../../cache/inventory.ts";
import { type Location, locationsOf } from "../../cache/ledger-index.ts";
import { manifestPathsIn } from "../../cache/roots.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Store } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { pinnedBy } from "../../manifests/audit/pinned.ts";
import { respondentsOf } from "../../manifests/cited.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import { shelfOf } from "../../models/shelf.ts";

export interface Outgoing {
  readonly line: Buffer;
  /** As its segment has it. */
  readonly access: string | null;
  /** For a line that doesn't name its own. */
  readonly shelf?: string;
}

export interface Result {
  readonly path: string;
  readonly benchmark: unknown;
  readonly access: unknown;
}

/** Read loosely, since a store may have thousands. It throws. */
export const resultsIn = ({ manifests }: Folder): Result[] =>
  manifestPathsIn(manifests).flatMap((path) => {
    const manifest = parseJson(readFileSync(path, "utf8"));
    const benchmark = isObject(manifest) ? manifest.benchmark : undefined;
    return isObject(benchmark) ? [{ path, benchmark: benchmark.name, access: benchmark.access }] : [];
  });

/** It throws. */
export function* linesIn(segments: readonly StoredSegment[]): Generator<Outgoing> {
  for (const { path, header } of segments)
    for (const line of linesOf(blocksOf(path)))
      if (line.at(-1) === NEWLINE) yield { line, access: header?.access ?? null };
}

type Pin = Location & { readonly shelf: string };

/** The replies that a result rests on. Some may be imported, older than shelves, or recorded for another benchmark. */
export const pinsOf = ({ path }: Result): Effect.Effect<Pin[], AuditError | InputError, Store> =>
  Effect.gen(function* () {
    const [index, { manifest }] = yield* Effect.all([Index, readManifest({ path, shown: path })]);
    const pins: Pin[][] = [];
    for (const { model, node } of respondentsOf(manifest)) {
      if (isFromHelm(model.endpoint) || !(yield* allSound([node.output]))) continue;
      const [{ requests }, shelf] = [yield* pinnedBy(manifest, node), shelfOf(model.endpoint)];
      pins.push(
        yield* attempt(
          () => [...requests].flatMap((key) => locationsOf(index, key).map((at) => ({ ...at, shelf }))),
          indexError,
        ),
      );
    }
    return pins.flat();
  });

/** A segment whose header is damaged could be private. It throws. */
export function* linesAt(
  { ledger }: Folder,
  segments: readonly StoredSegment[],
  pins: readonly Pin[],
): Generator<Outgoing> {
  const headers = new Map(segments.map(({ name, header }) => [name, header]));
  for (const { segment, start, length, shelf } of pins) {
    if (!headers.has(segment)) continue;
    const [header, line] = [headers.get(segment), readRange(join(ledger, segment), start, length)];
    const whole = line.at(-1) === NEWLINE ? line : Buffer.concat([line, Buffer.of(NEWLINE)]);
    yield { line: whole, access: header ? header.access : "private", shelf };
  }
}
