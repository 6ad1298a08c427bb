// Finds the ledger lines that a push considers for one benchmark: those in its segments, and those that its results
// used.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { blocksOf, linesOf, NEWLINE, readRange } from "../../base/file-reading.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { allSound } from "../../cache/blobs.ts";
import { indexError } from "../../cache/errors.ts";
import type { Folder } from "../../cache/folder.ts";
import { manifestPathsIn } from "../../cache/gc-roots.ts";
import type { StoredSegment } from "../../cache/inventory.ts";
import { type Location, locationsOf } from "../../cache/ledger-index.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Store } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { pinnedReplies } from "../../manifests/audit/pinned-replies.ts";
import { repliersOf } from "../../manifests/cited.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import { remoteSubfolderOf } from "../../models/remote-subfolder.ts";

export interface OutgoingLine {
  readonly line: Buffer;
  /** The access in its segment's header. */
  readonly access: string | null;
  /** The subfolder to use if the line doesn't name one. */
  readonly subfolder?: string;
}

export interface StoredResult {
  readonly path: string;
  readonly benchmark: unknown;
  readonly access: unknown;
}

/** The store's manifests. They are not validated, since a store may have thousands. It throws. */
export const resultsIn = ({ manifests }: Folder): StoredResult[] =>
  manifestPathsIn(manifests).flatMap((path) => {
    const manifest = parseJson(readFileSync(path, "utf8"));
    const benchmark = isObject(manifest) ? manifest.benchmark : undefined;
    return isObject(benchmark) ? [{ path, benchmark: benchmark.name, access: benchmark.access }] : [];
  });

/** Every complete line of these segments. It throws. */
export function* linesIn(segments: readonly StoredSegment[]): Generator<OutgoingLine> {
  for (const { path, header } of segments)
    for (const line of linesOf(blocksOf(path)))
      if (line.at(-1) === NEWLINE) yield { line, access: header?.access ?? null };
}

type UsedReply = Location & { readonly subfolder: string };

/**
 * Locates the replies that a result used. This finds replies that its benchmark's segments can't place: imported ones,
 * ones that name no subfolder, and ones that were recorded for another benchmark.
 */
export const repliesUsedBy = ({ path }: StoredResult): Effect.Effect<UsedReply[], AuditError | InputError, Store> =>
  Effect.gen(function* () {
    const [index, { manifest }] = yield* Effect.all([Index, readManifest({ path, shown: path })]);
    const used: UsedReply[][] = [];
    for (const participant of repliersOf(manifest)) {
      const { model, node } = participant;
      if (isFromHelm(model.endpoint) || !(yield* allSound([node.output]))) continue;
      const [{ requests }, subfolder] = [
        yield* pinnedReplies(manifest, participant),
        remoteSubfolderOf(model.endpoint),
      ];
      used.push(
        yield* attempt(
          () => [...requests].flatMap((key) => locationsOf(index, key).map((at) => ({ ...at, subfolder }))),
          indexError,
        ),
      );
    }
    return used.flat();
  });

/**
 * Reads the lines at these places. A segment whose header is damaged could be private, so it is treated as private. It
 * throws.
 */
export function* linesAt(
  { ledger }: Folder,
  segments: readonly StoredSegment[],
  used: readonly UsedReply[],
): Generator<OutgoingLine> {
  const headers = new Map(segments.map(({ name, header }) => [name, header]));
  for (const { segment, start, length, subfolder } of used) {
    if (!headers.has(segment)) continue;
    const [header, line] = [headers.get(segment), readRange(join(ledger, segment), start, length)];
    const whole = line.at(-1) === NEWLINE ? line : Buffer.concat([line, Buffer.of(NEWLINE)]);
    yield { line: whole, access: header ? header.access : "private", subfolder };
  }
}
