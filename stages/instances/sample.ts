// Picks some of the instances, and keeps them in the data's order.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { questionCells } from "../../base/formats/columns.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { digestOf, digestOfJson } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance } from "../records.ts";
import { numpyPermutation } from "./random.ts";

export const SAMPLE_METHODS = ["helm", "stable"] as const;
export type SampleMethod = (typeof SAMPLE_METHODS)[number];

/** The lengths of the stretches of rows that HELM draws from, if the other split is not first. Its own are negative. */
type Order = readonly number[] | null;
type Config = { method: SampleMethod; size: number; others: number; order: Order; answerColumns: readonly string[] };
type Rows = Records.Records<Instance>;
/** The rows' positions, in the order in which they are picked. */
type Ranking = (rows: Rows, config: Config) => Effect.Effect<Iterable<number>, Records.ReadError, Blobs>;

/**
 * HELM draws from the other split's rows and the scored rows together. This keeps the scored ones.
 */
const drawnByHelm = (rows: number, others: number, order: Order, cap?: number): number[] => {
  let next = 0;
  const positions = (order ?? [-others, rows]).flatMap((length) =>
    Array.from({ length: Math.abs(length) }, () => (length < 0 ? undefined : next++)),
  );
  return [...numpyPermutation(others + rows)].slice(0, cap).flatMap((position) => positions[position] ?? []);
};

/** How many of the scored rows end up in a sample of the given size. */
export const sampleSize = (
  rows: number,
  others: number,
  cap: number = Number.POSITIVE_INFINITY,
  order: Order = null,
): number =>
  others === 0 || cap >= rows + others ? Math.min(rows, cap) : drawnByHelm(rows, others, order, cap).length;

const asHelmDoes: Ranking = (rows, { others, order }) =>
  Effect.map(
    Stream.runFold(Records.read(rows), 0, (count, batch) => count + batch.length),
    (count) => drawnByHelm(count, others, order),
  );

/**
 * Ranks rows by a digest of their content without the answers. Correcting an answer then keeps the sample that was
 * already paid for.
 */
const byContent: Ranking = (rows, { answerColumns }) =>
  Effect.gen(function* () {
    const copies = new Map<string, number>();
    const ranked: { sortKey: string; position: number }[] = [];
    yield* Records.forEach(Records.read(rows), (row) => {
      const content = digestOfJson(questionCells(row.fields, answerColumns));
      // Each copy of a repeated row gets its own rank. Otherwise the copies would all be picked or all be left out.
      const copy = copies.get(content) ?? 0;
      copies.set(content, copy + 1);
      ranked.push({ sortKey: digestOf(`${content} ${copy}`), position: ranked.length });
    });
    return ranked.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1)).map(({ position }) => position);
  });

const RANKINGS: Readonly<Record<SampleMethod, Ranking>> = { helm: asHelmDoes, stable: byContent };

export const sample: Stage<Config, { rows: Rows }, Rows, null> = {
  name: "instances/sample",
  run: (config, { rows }) =>
    Effect.gen(function* () {
      const picked = new Set([...(yield* RANKINGS[config.method](rows, config))].slice(0, config.size));
      let position = 0;
      const kept = Stream.map(Records.read(rows), (batch) => batch.filter(() => picked.has(position++)));
      return { output: yield* Records.write(kept), facts: null };
    }),
};
