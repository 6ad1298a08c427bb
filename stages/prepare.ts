// The stages before any call.
import * as Effect from "effect/Effect";
import type { InputError } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import type { ReadError, Records } from "../cache/records.ts";
import { type Built, type Engine, mendingDamage } from "../pipeline/engine.ts";
import { adaptNode } from "./adapt/nodes.ts";
import { downloadNodes } from "./download/nodes.ts";
import type { Sources } from "./download/source.ts";
import { type InstanceNodes, instanceNodes } from "./instances/nodes.ts";
import type { Downloaded, Prompt } from "./records.ts";
import type { Selection } from "./run-spec.ts";

export type GraphError = InputError | ReadError;
export type GraphServices = Engine | Sources | Notes;

export interface Prepared extends InstanceNodes {
  readonly data: readonly Downloaded[];
  readonly prompts: Built<Records<Prompt>>;
}

/** The first three stages cost nothing, so a command takes every run through them before it makes any call. */
export const prepare = (selection: Selection): Effect.Effect<Prepared, GraphError, GraphServices> =>
  Effect.gen(function* () {
    const data = yield* downloadNodes(selection.benchmark);
    const instances = yield* instanceNodes(selection, data);
    const prompts = yield* adaptNode(selection.benchmark, instances);
    return { data, ...instances, prompts };
  }).pipe(mendingDamage);
