// Cuts outputs into chunks of bounded size, each of which is read and written only when it is wanted.
import * as Effect from "effect/Effect";
import { readRange } from "../../base/file-reading.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { type AuditError, type Lines, visitOutput } from "../../manifests/audit/outputs.ts";
import type { CitedNode, Manifest } from "../../manifests/manifest.ts";
import { dataPath } from "./data.ts";

/** Makers of files' text, by path. They may throw if the store changes under them. */
export type LazyFiles = ReadonlyMap<string, () => string>;

/** With no "<" in it, no text can close the element that it stands in. */
export const inertJson = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

export const dataScript = (value: unknown): string => `document.currentScript.titerData = ${inertJson(value)};\n`;

/** An output whose lines have been checked, and of which only their places are kept. */
export interface Output<A> {
  readonly bytesAt: (position: number) => number;
  readonly slice: (from: number, to: number) => A[];
}

export const openOutput = <Kind extends keyof Lines>(
  manifest: Manifest,
  node: CitedNode,
  kind: Kind,
  visit: (record: Lines[Kind], position: number) => void = () => undefined,
): Effect.Effect<Output<Lines[Kind]>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const offsets = [0];
    let file = "";
    yield* visitOutput(manifest, node, kind, (record, { path, start, length }) => {
      visit(record, offsets.length - 1);
      offsets.push(start + length);
      file = path;
    });
    const bytesOf = (from: number, to: number): number => (offsets[to] ?? 0) - (offsets[from] ?? 0);
    return {
      bytesAt: (position) => bytesOf(position, position + 1),
      slice: (from, to) =>
        readRange(file, offsets[from] ?? 0, bytesOf(from, to))
          .toString()
          .trimEnd()
          .split("\n")
          .map((line) => JSON.parse(line) as Lines[Kind]),
    };
  });

const CHUNK_BYTES = 1 << 20;

/** `records` makes the chunk for a run of positions, out of `outputs`. */
export const chunksOf = (
  part: string,
  count: number,
  outputs: readonly Output<unknown>[],
  records: (from: number, to: number) => unknown[],
): { starts: number[]; files: LazyFiles } => {
  const starts: number[] = [];
  for (let position = 0, bytes = CHUNK_BYTES; position < count; position++) {
    if (bytes >= CHUNK_BYTES) {
      starts.push(position);
      bytes = 0;
    }
    for (const output of outputs) bytes += output.bytesAt(position);
  }
  const files = new Map(
    starts.map((from, chunk) => [
      dataPath(part, chunk),
      (): string => dataScript(records(from, starts[chunk + 1] ?? count)),
    ]),
  );
  return { starts, files };
};
