// What a stage is. The engine knows nothing else about the work that it runs.
import type * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import type { Json, JsonObject } from "../base/json.ts";
import type { Blob, Blobs } from "../cache/blobs.ts";
import type { ReadError } from "../cache/records.ts";

/**
 * A stage is handed its config and its inputs' digests, and its key covers both. It has no other way in. Its only
 * service is the blob store, which is read by digest, and a plug-in or a model can only reach it as a `Keyed` setting.
 */
export interface Stage<
  Config extends object,
  Inputs extends Readonly<Record<string, Blob>>,
  Output extends Blob,
  Facts extends Json,
  E = never,
> {
  /** The stage, then a slash and the kind of node where it has several: "instances/sample". */
  readonly name: string;
  /** `advance` counts one item as done, for the progress display. */
  readonly run: (
    config: Config,
    inputs: Inputs,
    advance: Effect.Effect<void>,
  ) => Effect.Effect<StageResult<Output, Facts>, E | ReadError, Blobs>;
  /** Whether a cached output is still right. Only an output that later replies can outdate needs this check. */
  readonly isStillValid?: (facts: Facts, config: Config) => Effect.Effect<boolean, E>;
}

export interface StageResult<Output extends Blob, Facts> {
  readonly output: Output;
  /** A few counts or names that are cached with the output, so that a rerun need not open it. */
  readonly facts: Facts;
  /** True if something is missing that a rerun might supply. */
  readonly incomplete?: boolean;
}

export type NoConfig = Record<string, never>;

/**
 * A setting that is not JSON, such as a plug-in's code, together with the JSON that identifies it. The value is private
 * and only the engine takes it out. So no stage can use it, even through a closure, unless `key` is in that stage's key.
 */
export class Keyed<out Value> {
  readonly #value: Value;
  readonly key: Json;

  constructor(key: Json, value: Value) {
    this.key = key;
    this.#value = value;
  }

  /** Splits a node's settings into the JSON for its key and the values for its stage. Only the engine calls this. */
  static split<Config extends object>(settings: Settings<Config>): { json: JsonObject; config: Config } {
    const fields = settings as Readonly<Record<string, Json | Keyed<unknown>>>;
    return {
      json: Rec.map(fields, (field) => (field instanceof Keyed ? field.key : field)),
      config: Rec.map(fields, (field) => (field instanceof Keyed ? field.#value : field)) as Config,
    };
  }
}

type Setting<Value> = [Value] extends [Json] ? Value : Keyed<NonNullable<Value>> | Extract<Value, null>;

/** A stage's config as the graph gives it: each field is JSON, or else it is `Keyed`. */
export type Settings<Config> = { readonly [Field in keyof Config]: Setting<Required<Config>[Field]> };
