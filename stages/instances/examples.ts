// The few-shot examples: the same ones, from the training split, for every instance.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { getOrCreate } from "../../base/collections.ts";
import { questionCells } from "../../base/formats/columns.ts";
import type { Blob } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance } from "../records.ts";
import { pythonRandom } from "./random.ts";
import { type RowFacts, readSplit, type Split, type SplitConfig, type SplitError } from "./read-split.ts";

/**
 * Chooses examples as HELM does. It cycles through the answers, the most common first, and picks a random row for each.
 * `seed` is HELM's train trial index. Each answer's rows must be in the data's order.
 */
const helmDraw = <Row>(rowsByAnswer: ReadonlyMap<string, readonly Row[]>, count: number, seed: number): Row[] => {
  const random = pythonRandom(seed);
  // Python sorts text by code point. Comparing UTF-8 bytes gives that order, and comparing JavaScript strings doesn't.
  const sorted = [...rowsByAnswer]
    .map(([answer, rows]) => ({ key: Buffer.from(answer), rows: [...rows] }))
    .sort((a, b) => b.rows.length - a.rows.length || Buffer.compare(a.key, b.key));
  const bySize = new Map<number, Row[][]>();
  for (const { rows } of sorted) getOrCreate(bySize, rows.length, () => []).push(rows);

  const drawn: Row[] = [];
  let pools = [...bySize.values()].flatMap((tied) => random.shuffled(tied));
  while (drawn.length < count && pools.length > 0) {
    for (const pool of pools.slice(0, count - drawn.length)) drawn.push(...pool.splice(random.below(pool.length), 1));
    pools = pools.filter((pool) => pool.length > 0);
  }
  return drawn;
};

interface Drawn {
  readonly sortKey: string;
  readonly instance: Instance;
}

const bySortKey = (a: Drawn, b: Drawn): number => (a.sortKey < b.sortKey ? -1 : 1);

/**
 * Examples are drawn from each class in turn, so that they don't all teach one answer. A class is a label, or the right
 * option's position.
 */
const classOf = ({ correct, options }: Instance, { task }: SplitConfig): string =>
  options ? String(options.indexOf(correct ?? "")) : task === "classification" ? (correct ?? "") : "";

const drawByContent = (
  instances: Split["instances"],
  config: SplitConfig,
  count: number,
  seed: number,
): Effect.Effect<Instance[], SplitError | StoreError> =>
  Effect.gen(function* () {
    const classes = new Map<string, Drawn[]>();
    yield* Records.forEach(instances, (instance) => {
      if (!instance.correct?.trim()) return;
      const drawn = getOrCreate(classes, classOf(instance, config), () => []);
      // Rows are ranked by a digest of their content, so that adding a row to the split seldom changes the prompts.
      drawn.push({ sortKey: digestOfJson([seed, ...questionCells(instance.fields)]), instance });
      drawn.sort(bySortKey).splice(count);
    });
    return [...classes.values()]
      .flatMap((drawn) => drawn.map((each, turn) => ({ ...each, turn })))
      .sort((a, b) => a.turn - b.turn || bySortKey(a, b))
      .slice(0, count)
      .map(({ instance }) => instance);
  });

/** HELM's draw needs every row's answer first. Reading the split twice keeps a large one out of memory. */
const drawAsHelmDoes = (
  instances: Split["instances"],
  again: Split["instances"],
  count: number,
  seed: number,
): Effect.Effect<Instance[], SplitError | StoreError> =>
  Effect.gen(function* () {
    const idsByAnswer = new Map<string, string[]>();
    yield* Records.forEach(instances, ({ id, correct }) => {
      if (correct?.trim()) getOrCreate(idsByAnswer, correct, () => []).push(id);
    });
    const turns = new Map(helmDraw(idsByAnswer, count, seed).map((id, turn) => [id, turn]));
    const examples: Instance[] = [];
    yield* Records.forEach(again, (instance) => {
      const turn = turns.get(instance.id);
      if (turn !== undefined) examples[turn] = instance;
    });
    return examples;
  });

export const examplesStage: Stage<
  SplitConfig & { count: number; seed: number; method: "helm" | null },
  Record<string, Blob>,
  Records.Records<Instance>,
  RowFacts,
  SplitError
> = {
  name: "instances/examples",
  run: ({ count, seed, method, ...config }, inputs) =>
    Effect.gen(function* () {
      const split = readSplit(config, inputs);
      const { instances, facts } = yield* split;
      const examples = yield* method === "helm"
        ? drawAsHelmDoes(instances, (yield* split).instances, count, seed)
        : drawByContent(instances, config, count, seed);
      return yield* Effect.all({ output: Records.write(Stream.make(examples)), facts });
    }),
};
