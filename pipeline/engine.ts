// Brings one node of a graph up to date. The graph itself is ordinary Effect code that calls `build`.

import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Rec from "effect/Record";
import { getOrCreate } from "../base/collections.ts";
import { type KeyedLock, keyedLock } from "../base/concurrency.ts";
import type { Json } from "../base/json.ts";
import { Actions } from "../cache/actions.ts";
import { type Blob, Blobs } from "../cache/blobs.ts";
import type { ActionKey } from "../cache/digest.ts";
import { DamagedBlob } from "../cache/errors.ts";
import type { ReadError } from "../cache/records.ts";
import { type Ingredients, keyOf } from "./key.ts";
import { Release } from "./release.ts";
import { Keyed, type Settings, type Stage } from "./stage.ts";

/** One use of a stage in a graph. */
interface Node<Config, Inputs extends Readonly<Record<string, Blob>>> {
  /** Tells the node from the others of its run. Manifests store it. */
  readonly label: string;
  readonly config: Settings<Config>;
  readonly inputs: { readonly [Name in keyof Inputs]: Built<NonNullable<Inputs[Name]>> };
  /** How many times the stage will call `advance`. */
  readonly items?: number;
}

/** A node that is up to date, whether it was computed or found in the cache. */
export interface Built<Output extends Blob = Blob, Facts extends Json = Json> {
  readonly label: string;
  readonly ingredients: Ingredients;
  readonly output: Output;
  readonly facts: Facts;
  /** False if this node or one upstream lacks something. Such a node gets no cache entry. */
  readonly complete: boolean;
  readonly computed: boolean;
}

/** The inputs of a node that takes any number of others. */
export const byLabel = <Input extends Built>(nodes: readonly Input[]): Record<string, Input> =>
  Object.fromEntries(nodes.map((node) => [node.label, node]));

export interface NodeEvent {
  readonly key: ActionKey;
  readonly stage: string;
  readonly label: string;
  readonly state: "running" | "cached" | "computed" | "incomplete";
  readonly done: number;
  readonly items: number;
}

type NodeResult = Omit<Built, "label" | "ingredients">;

/** One pass over a graph. Nodes with equal keys are run once in it, unless more replies could complete one. */
export class Walk extends Context.Tag("Walk")<
  Walk,
  {
    /** A dry run leaves the action cache as it was. */
    readonly dryRun: boolean;
    readonly done: Map<ActionKey, NodeResult>;
    /** The results of `sharedPart`. */
    readonly parts: Map<object, Map<string, unknown>>;
    readonly oneAtATime: KeyedLock;
    readonly onEvent?: (event: NodeEvent) => void;
  }
>() {}

export const newWalk = (dryRun: boolean): Layer.Layer<Walk> =>
  Layer.sync(Walk, () => ({ dryRun, done: new Map(), parts: new Map(), oneAtATime: keyedLock() }));

export type Engine = Walk | Release | Actions | Blobs;

export const build = <
  Config extends object,
  Inputs extends Readonly<Record<string, Blob>>,
  Output extends Blob,
  Facts extends Json,
  E,
>(
  stage: Stage<Config, Inputs, Output, Facts, E>,
  node: NoInfer<Node<Config, Inputs>>,
): Effect.Effect<Built<Output, Facts>, E | ReadError, Engine> =>
  Effect.gen(function* () {
    const services = yield* Effect.context<Engine>();
    const [walk, { code }] = [Context.get(services, Walk), Context.get(services, Release)];
    const [actions, blobs] = [Context.get(services, Actions), Context.get(services, Blobs)];
    const upstream: Readonly<Record<string, Built>> = node.inputs;
    const inputs = Rec.map(upstream, ({ output }) => output);
    const { json, config } = Keyed.split<Config>(node.config);
    const ingredients = { stage: stage.name, code, config: json, inputs: Rec.map(inputs, ({ digest }) => digest) };
    const key = keyOf(ingredients);
    const inputsComplete = Object.values(upstream).every(({ complete }) => complete);

    let done = 0;
    const report = (state: NodeEvent["state"]): void =>
      walk.onEvent?.({ key, stage: stage.name, label: node.label, state, done, items: node.items ?? 0 });
    const advance = Effect.sync(() => {
      done++;
      report("running");
    });

    // Optional services and references don't show in an effect's type, so they are taken away as well.
    const confined = <A, E2>(work: Effect.Effect<A, E2, Blobs>): Effect.Effect<A, E2> =>
      Effect.mapInputContext(work, () => Context.make(Blobs, blobs));

    const findOrCompute: Effect.Effect<NodeResult, E | ReadError> = Effect.gen(function* () {
      const shared = walk.done.get(key);
      if (shared && (yield* blobs.has(shared.output))) return shared;
      const cached = yield* actions.find(key);
      if (cached && (!stage.isStillValid || (yield* confined(stage.isStillValid(cached.facts as Facts, config))))) {
        report("cached");
        return { ...cached, complete: inputsComplete, computed: false };
      }
      report("running");
      const { output, facts, incomplete } = yield* confined(stage.run(config, inputs as Inputs, advance));
      const complete = inputsComplete && !incomplete;
      if (complete && !walk.dryRun) yield* actions.put(key, { output, facts });
      report(complete ? "computed" : "incomplete");
      return { output, facts, complete, computed: true };
    });

    const result = yield* walk.oneAtATime(
      key,
      Effect.tap(findOrCompute, (found) => (found.complete || walk.dryRun) && walk.done.set(key, found)),
    );
    // The key covers the stage and its code, so whatever was found under it has this stage's types.
    return { ...result, label: node.label, ingredients } as Built<Output, Facts>;
  });

/**
 * Walks a part of a graph once, however many runs have it in common. `subject` and `settings` together must be all
 * that the part reads. Nothing is kept beyond the walk.
 */
export const sharedPart = <A, E, R>(
  subject: object,
  settings: string,
  part: Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R | Walk> =>
  Effect.flatMap(Walk, ({ parts }) => {
    const walked = getOrCreate(parts, subject, () => new Map()) as Map<string, A>;
    if (walked.has(settings)) return Effect.succeed(walked.get(settings) as A);
    return Effect.tap(part, (value) => void walked.set(settings, value));
  });

/** Damage shows only when a blob is read, and the blob is then removed. Walking the graph again computes it afresh. */
export const retryingAfterDamage = <A, E, R>(graph: Effect.Effect<A, E, R>, retries = 100): Effect.Effect<A, E, R> =>
  Effect.catchIf(
    graph,
    (error) => error instanceof DamagedBlob && retries > 0,
    () =>
      Effect.flatMap(Effect.serviceOption(Walk), (walk) => {
        // The damaged blob may be the output of a shared part.
        Option.getOrUndefined(walk)?.parts.clear();
        return retryingAfterDamage(graph, retries - 1);
      }),
  );
