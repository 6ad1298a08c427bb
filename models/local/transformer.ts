// What a transformer's architecture must provide. A step takes some tokens, with the keys and values of the tokens
// before them, and gives the logits of the next token.
import * as Schema from "effect/Schema";
import type { Graph } from "./onnx-graph.ts";

export interface Weights {
  readonly has: (name: string) => boolean;
  readonly get: (name: string) => string;
}

export interface Architecture {
  readonly layers: number;
  readonly heads: number;
  /** Fewer than `heads` where several share their keys and values. */
  readonly keyHeads: number;
  readonly headSize: number;
  readonly window: number;
  /** Builds the graph that leads from the tokens' ids and positions to the logits of the next token. */
  readonly build: (graph: Graph, weights: Weights, ids: string, positions: string, attend: Attend) => string;
}

/** Takes queries, keys and values of the shape [tokens, heads × size]. `rotate` is applied to each head's queries and keys. */
export type Attend = (
  layer: number,
  query: string,
  key: string,
  value: string,
  rotate?: (heads: string) => string,
) => string;

export const Size = Schema.Int.pipe(Schema.positive());
/** As the end of a slice, it means the end of the axis. */
export const END = Number.MAX_SAFE_INTEGER;

export const logitsOf = (graph: Graph, weights: Weights, states: string, embedding: string): string =>
  graph.op(
    "Gemm",
    [graph.slice(states, 0, -1, END), weights.get(weights.has("lm_head.weight") ? "lm_head.weight" : embedding)],
    { transB: 1 },
  );
