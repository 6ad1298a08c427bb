// The GPT-2 architecture: the settings that it needs from config.json, and its ONNX graph.
import * as Schema from "effect/Schema";
import { maybe } from "../wire/reading.ts";
import { type Architecture, logitsOf, Size } from "./transformer.ts";

export const Gpt2 = Schema.Struct({
  n_layer: Size,
  n_head: Size,
  n_embd: Size,
  n_positions: Size,
  layer_norm_epsilon: Schema.Number,
  activation_function: Schema.Literal("gelu_new"),
  scale_attn_weights: maybe(Schema.Literal(true)),
  scale_attn_by_inverse_layer_idx: maybe(Schema.Literal(false)),
});

export const gpt2 = ({ n_layer, n_head, n_embd, n_positions, layer_norm_epsilon }: typeof Gpt2.Type): Architecture => ({
  layers: n_layer,
  heads: n_head,
  keyHeads: n_head,
  headSize: n_embd / n_head,
  window: n_positions,
  build: (graph, weights, ids, positions, attend): string => {
    const withWeights = (x: string, name: string): string[] => [
      x,
      weights.get(`${name}.weight`),
      weights.get(`${name}.bias`),
    ];
    const norm = (x: string, name: string): string =>
      graph.op("LayerNormalization", withWeights(x, name), { epsilon: { float: layer_norm_epsilon } });
    const linear = (x: string, name: string): string => graph.op("Gemm", withWeights(x, name));
    let x = graph.op("Add", [
      graph.op("Gather", [weights.get("wte.weight"), ids]),
      graph.op("Gather", [weights.get("wpe.weight"), positions]),
    ]);
    for (let layer = 0; layer < n_layer; layer++) {
      const all = linear(norm(x, `h.${layer}.ln_1`), `h.${layer}.attn.c_attn`);
      const third = (index: number): string => graph.slice(all, 1, index * n_embd, (index + 1) * n_embd);
      x = graph.op("Add", [x, linear(attend(layer, third(0), third(1), third(2)), `h.${layer}.attn.c_proj`)]);
      const wide = graph.op("Gelu", [linear(norm(x, `h.${layer}.ln_2`), `h.${layer}.mlp.c_fc`)], {
        approximate: "tanh",
      });
      x = graph.op("Add", [x, linear(wide, `h.${layer}.mlp.c_proj`)]);
    }
    return logitsOf(graph, weights, norm(x, "ln_f"), "wte.weight");
  },
});
