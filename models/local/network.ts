// A loaded transformer. It reads tokens a step at a time, and keeps their keys and values (the KV cache) between steps.
import { architectureOf } from "./architectures.ts";
import { Graph } from "./onnx-graph.ts";
import { loadRuntime, type Tensor } from "./runtime.ts";
import { tensorsIn } from "./safetensors.ts";
import type { Architecture, Attend } from "./transformer.ts";

interface Network {
  /** The most tokens that it can read. */
  readonly window: number;
  /**
   * Starts a new text. The function that it returns reads more tokens of that text, and gives the logits of the next
   * token.
   */
  readonly begin: () => (ids: readonly number[]) => Promise<Float32Array>;
  readonly release: () => Promise<void>;
}

/**
 * This bounds the memory that attention needs, which for each head is the step's tokens times all the tokens so far.
 */
const TOKENS_PER_STEP = 256;
const MASKED = -1e30;

/**
 * Heads are laid out as [key heads, query heads for each, tokens, size], so that a shared key is broadcast to its
 * queries.
 */
const attention = (graph: Graph, { heads, keyHeads, headSize }: Architecture, mask: string): Attend => {
  const split = (x: string, group: number): string =>
    graph.op("Transpose", [graph.op("Reshape", [x, graph.integers(-1, keyHeads, group, headSize)])], {
      perm: [1, 2, 0, 3],
    });
  const withCache = (name: string, fresh: string): string => {
    const all = graph.op("Concat", [graph.input(`past ${name}`, "float"), fresh], { axis: 2 });
    graph.output(name, all);
    return all;
  };
  return (layer, query, key, value, rotate = (x: string): string => x): string => {
    const keys = graph.op("Transpose", [withCache(`keys ${layer}`, rotate(split(key, 1)))], { perm: [0, 1, 3, 2] });
    const queries = graph.op("Mul", [rotate(split(query, heads / keyHeads)), graph.number(headSize ** -0.5)]);
    const probabilities = graph.op("Softmax", [graph.op("Add", [graph.op("MatMul", [queries, keys]), mask])], {
      axis: 3,
    });
    const mixed = graph.op("MatMul", [probabilities, withCache(`values ${layer}`, split(value, 1))]);
    return graph.op("Reshape", [
      graph.op("Transpose", [mixed], { perm: [2, 0, 1, 3] }),
      graph.integers(-1, heads * headSize),
    ]);
  };
};

const graphOf = (folder: string, architecture: Architecture): Graph => {
  const graph = new Graph();
  const tensors = tensorsIn(folder);
  const get = (name: string): string => {
    const read = tensors.get(name);
    if (read === undefined) throw new Error(`its weights lack ${name}`);
    return graph.constant(name, read);
  };
  const attend = attention(graph, architecture, graph.input("mask", "float"));
  const weights = { has: (name: string): boolean => tensors.has(name), get };
  graph.output(
    "logits",
    architecture.build(graph, weights, graph.input("ids", "int64"), graph.input("positions", "int64"), attend),
  );
  return graph;
};

export const loadNetwork = async (folder: string): Promise<Network> => {
  const { Tensor, InferenceSession } = loadRuntime();
  const architecture = architectureOf(folder);
  const { layers, keyHeads, headSize, window } = architecture;
  const graph = graphOf(folder, architecture);
  const session = await InferenceSession.create(graph.encode(), { logSeverityLevel: 3 });
  const constants = Object.fromEntries(
    [...graph.constants].map(([name, { data, dims }]) => [name, new Tensor(data, dims)]),
  );
  const cacheNames = Array.from({ length: layers }, (_, layer) => [`keys ${layer}`, `values ${layer}`]).flat();

  const begin: Network["begin"] = () => {
    let last: Record<string, Tensor> = {};
    let seen = 0;
    const step = async (ids: readonly number[]): Promise<void> => {
      const total = seen + ids.length;
      const mask = new Float32Array(ids.length * total).map((_, index) =>
        index % total > seen + Math.floor(index / total) ? MASKED : 0,
      );
      last = await session.run({
        ...constants,
        ...Object.fromEntries(
          cacheNames.map((name) => [
            `past ${name}`,
            last[name] ?? new Tensor(new Float32Array(), [keyHeads, 1, 0, headSize]),
          ]),
        ),
        ids: new Tensor(BigInt64Array.from(ids, BigInt), [ids.length]),
        positions: new Tensor(
          BigInt64Array.from(ids, (_, index) => BigInt(seen + index)),
          [ids.length],
        ),
        mask: new Tensor(mask, [ids.length, total]),
      });
      seen = total;
    };
    return async (ids: readonly number[]): Promise<Float32Array> => {
      for (let start = 0; start < ids.length; start += TOKENS_PER_STEP)
        await step(ids.slice(start, start + TOKENS_PER_STEP));
      return last.logits?.data as Float32Array;
    };
  };

  return { window, begin, release: (): Promise<void> => session.release() };
};
