// Splits a result's outputs into data files of bounded size. Each file is read and built only when it is needed.
import * as Effect from "effect/Effect";
import { linesOf, readRange } from "../../base/file-reading.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { type AuditError, lineParser, type OutputRecords, visitLines } from "../../manifests/audit/outputs.ts";
import type { CitedNode, Manifest } from "../../manifests/manifest.ts";
import { dataPath } from "./data.ts";

/** For each path, a function that builds the file's text. It throws if a line that it reads is not valid. */
export type LazyFiles = ReadonlyMap<string, () => string>;

/** Escapes every "<", so that no text in the JSON can close the script element that holds it. */
export const scriptSafeJson = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

export const dataScript = (value: unknown): string => `document.currentScript.titerData = ${scriptSafeJson(value)};\n`;

/** An output of which only the offsets of its lines are kept in memory. A line is parsed and checked on demand. */
export interface IndexedOutput<A> {
  readonly bytesAt: (position: number) => number;
  readonly slice: (from: number, to: number) => A[];
}

export const openOutput = <Kind extends keyof OutputRecords>(
  manifest: Manifest,
  node: CitedNode,
  kind: Kind,
  visit?: (record: OutputRecords[Kind], position: number) => void,
): Effect.Effect<IndexedOutput<OutputRecords[Kind]>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const offsets = [0];
    let file = "";
    const parse = lineParser(manifest, node, kind);
    yield* visitLines(manifest, node, (line, position, { path, start, length }) => {
      if (visit) visit(parse(line, position), position);
      offsets.push(start + length);
      file = path;
    });
    const bytesOf = (from: number, to: number): number => (offsets[to] ?? 0) - (offsets[from] ?? 0);
    return {
      bytesAt: (position) => bytesOf(position, position + 1),
      slice: (from, to) =>
        Array.from(linesOf([readRange(file, offsets[from] ?? 0, bytesOf(from, to))]), (line, index) =>
          parse(line, from + index),
        ),
    };
  });

const CHUNK_BYTES = 1 << 20;

/**
 * `records` builds the chunk for a range of instances. `outputs` are what it reads, and their sizes decide where chunks
 * end.
 */
export const chunksOf = (
  part: string,
  count: number,
  outputs: readonly IndexedOutput<unknown>[],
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
