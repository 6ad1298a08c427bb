// Runs DistilBERT for BERTScore. For each token of one text, it finds the most similar token of another.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { Graph } from "./onnx-graph.ts";
import { loadRuntime, type Tensor } from "./runtime.ts";
import { tensorsIn } from "./safetensors.ts";

interface Encoder {
  /**
   * Gives each text's tokens their highest cosine similarity with a token of the other. Only a text's first 510 tokens
   * are read.
   */
  readonly match: (first: string, second: string) => Promise<[number[], number[]]>;
  readonly release: () => Promise<void>;
}

/** The model has six layers, and the bert-score library reads the output of the fifth. */
const LAYERS = 5;
const [HEADS, HEAD_SIZE, WINDOW] = [12, 64, 512];
const [START_TOKEN, END_TOKEN] = [101, 102];

const graphOf = (folder: string): Graph => {
  const graph = new Graph();
  const tensors = tensorsIn(folder);
  const weight = (name: string): string => {
    const read = tensors.get(`distilbert.${name}`);
    if (read === undefined) throw new Error(`its weights lack ${name}`);
    return graph.constant(name, read);
  };
  const withWeights = (x: string, name: string): string[] => [x, weight(`${name}.weight`), weight(`${name}.bias`)];
  const linear = (x: string, name: string): string => graph.op("Gemm", withWeights(x, name), { transB: 1 });
  const normedSum = (a: string, b: string, name: string): string =>
    graph.op("LayerNormalization", withWeights(graph.op("Add", [a, b]), name), { epsilon: { float: 1e-12 } });

  const attention = (x: string, name: string): string => {
    const heads = (part: string, perm: number[]): string =>
      graph.op(
        "Transpose",
        [graph.op("Reshape", [linear(x, `${name}.${part}`), graph.integers(-1, HEADS, HEAD_SIZE)])],
        {
          perm,
        },
      );
    const queries = graph.op("Mul", [heads("q_lin", [1, 0, 2]), graph.number(HEAD_SIZE ** -0.5)]);
    const probabilities = graph.op("Softmax", [graph.op("MatMul", [queries, heads("k_lin", [1, 2, 0])])], { axis: 2 });
    const mixed = graph.op("Transpose", [graph.op("MatMul", [probabilities, heads("v_lin", [1, 0, 2])])], {
      perm: [1, 0, 2],
    });
    return linear(graph.op("Reshape", [mixed, graph.integers(-1, HEADS * HEAD_SIZE)]), `${name}.out_lin`);
  };

  const unitVectors = (input: string): string => {
    const ids = graph.input(input, "int64");
    let x = normedSum(
      graph.op("Gather", [weight("embeddings.word_embeddings.weight"), ids]),
      graph.op("Slice", [weight("embeddings.position_embeddings.weight"), graph.integers(0), graph.op("Shape", [ids])]),
      "embeddings.LayerNorm",
    );
    for (let index = 0; index < LAYERS; index++) {
      const layer = `transformer.layer.${index}`;
      x = normedSum(x, attention(x, `${layer}.attention`), `${layer}.sa_layer_norm`);
      const wide = graph.op("Gelu", [linear(x, `${layer}.ffn.lin1`)]);
      x = normedSum(x, linear(wide, `${layer}.ffn.lin2`), `${layer}.output_layer_norm`);
    }
    return graph.op("Div", [x, graph.op("ReduceL2", [x, graph.integers(1)])]);
  };

  const cosines = graph.op("Gemm", [unitVectors("first"), unitVectors("second")], { transB: 1 });
  graph.output("rows", graph.op("ReduceMax", [cosines, graph.integers(1)]));
  graph.output("columns", graph.op("ReduceMax", [cosines, graph.integers(0)]));
  return graph;
};

/** The start and end tokens can be another token's best match, but their own matches are not counted. */
const withoutSpecialTokens = (best: Tensor | undefined, ids: readonly number[]): number[] =>
  Array.from(best?.data as Float32Array).filter((_, index) => ids[index] !== START_TOKEN && ids[index] !== END_TOKEN);

export const loadEncoder = async (folder: string): Promise<Encoder> => {
  const { Tensor, InferenceSession } = loadRuntime();
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")), {});
  const graph = graphOf(folder);
  const session = await InferenceSession.create(graph.encode(), { logSeverityLevel: 3 });
  const constants = Object.fromEntries(
    [...graph.constants].map(([name, { data, dims }]) => [name, new Tensor(data, dims)]),
  );
  const idsOf = (text: string): number[] => [
    START_TOKEN,
    ...tokenizer.encode(text, { add_special_tokens: false }).ids.slice(0, WINDOW - 2),
    END_TOKEN,
  ];
  const tensorOf = (ids: readonly number[]): Tensor => new Tensor(BigInt64Array.from(ids, BigInt), [ids.length]);
  return {
    match: async (firstText, secondText): Promise<[number[], number[]]> => {
      const [first, second] = [idsOf(firstText), idsOf(secondText)];
      const { rows, columns } = await session.run({ ...constants, first: tensorOf(first), second: tensorOf(second) });
      return [withoutSpecialTokens(rows, first), withoutSpecialTokens(columns, second)];
    },
    release: (): Promise<void> => session.release(),
  };
};
