// The few-shot examples: the same ones, from the training split, for every instance.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { cellsAsked } from "../../base/formats/columns.ts";
import { getOrMake } from "../../base/memo.ts";
import type { Blob } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Instance } from "../records.ts";
import { helmDraw } from "./helm-draw.ts";
import { type RowFacts, readSplit, type Split, type SplitConfig, type SplitError } from "./read-split.ts";

interface Drawn {
  readonly ticket: string;
  readonly instance: Instance;
}

const byTicket = (a: Drawn, b: Drawn): number => (a.ticket < b.ticket ? -1 : 1);

/** Examples take turns by label or by the right option's position, so that they don't teach one answer. */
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
      const drawn = getOrMake(classes, classOf(instance, config), () => []);
      // By content, so that a row added to the split seldom changes the prompts.
      drawn.push({ ticket: digestOfJson([seed, ...cellsAsked(instance.fields)]), instance });
      drawn.sort(byTicket).splice(count);
    });
    return [...classes.values()]
      .flatMap((drawn) => drawn.map((each, turn) => ({ ...each, turn })))
      .sort((a, b) => a.turn - b.turn || byTicket(a, b))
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
      if (correct?.trim()) getOrMake(idsByAnswer, correct, () => []).push(id);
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
