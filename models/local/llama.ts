// The Llama architecture: the settings that it needs from config.json, and its ONNX graph. It also serves Qwen2, which
// differs only in having biases.
import * as Schema from "effect/Schema";
import { maybe } from "../wire/reading.ts";
import type { Graph } from "./onnx-graph.ts";
import { type Architecture, END, logitsOf, Size } from "./transformer.ts";

const Rope = Schema.Union(
  Schema.Struct({ rope_type: Schema.Literal("default"), rope_theta: maybe(Schema.Number) }),
  Schema.Struct({
    rope_type: Schema.Literal("llama3"),
    rope_theta: maybe(Schema.Number),
    factor: Schema.Number,
    low_freq_factor: Schema.Number,
    high_freq_factor: Schema.Number,
    original_max_position_embeddings: Size,
  }),
);

export const Llama = Schema.Struct({
  num_hidden_layers: Size,
  num_attention_heads: Size,
  num_key_value_heads: maybe(Size),
  head_dim: maybe(Size),
  hidden_size: Size,
  max_position_embeddings: Size,
  rms_norm_eps: Schema.Number,
  hidden_act: Schema.Literal("silu"),
  rope_theta: maybe(Schema.Number),
  rope_scaling: maybe(Rope),
  rope_parameters: maybe(Rope),
  use_sliding_window: maybe(Schema.Literal(false)),
  quantization_config: Schema.optional(Schema.Null.annotations({ description: "absent" })),
});

/**
 * The frequencies of the rotary position embedding (RoPE), one for each pair of a head's dimensions. Llama 3 scales the
 * lowest ones down.
 */
const frequenciesOf = (config: typeof Llama.Type, headSize: number): number[] => {
  const rope = config.rope_parameters ?? config.rope_scaling;
  return Array.from({ length: headSize / 2 }, (_, pair) => {
    const frequency = (rope?.rope_theta ?? config.rope_theta ?? 10_000) ** ((-2 * pair) / headSize);
    if (rope?.rope_type !== "llama3") return frequency;
    const turns = (rope.original_max_position_embeddings * frequency) / (2 * Math.PI);
    const kept = Math.min(
      1,
      Math.max(0, (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor)),
    );
    return frequency * (kept + (1 - kept) / rope.factor);
  });
};

const rotation = (graph: Graph, positions: string, frequencies: readonly number[]): ((heads: string) => string) => {
  const half = frequencies.length;
  const rates = graph.constant("frequencies", () => ({
    data: Float32Array.from([...frequencies, ...frequencies]),
    dims: [2 * half],
  }));
  const angles = graph.op("Mul", [
    graph.op("Reshape", [graph.op("Cast", [positions], { to: 1 }), graph.integers(-1, 1)]),
    rates,
  ]);
  const [cosines, sines] = [graph.op("Cos", [angles]), graph.op("Sin", [angles])];
  return (heads: string): string => {
    const quarterTurned = graph.op(
      "Concat",
      [graph.op("Neg", [graph.slice(heads, 3, half, END)]), graph.slice(heads, 3, 0, half)],
      { axis: 3 },
    );
    return graph.op("Add", [graph.op("Mul", [heads, cosines]), graph.op("Mul", [quarterTurned, sines])]);
  };
};

export const llama = (config: typeof Llama.Type): Architecture => {
  const { num_hidden_layers: layers, num_attention_heads: heads } = config;
  const headSize = config.head_dim ?? config.hidden_size / heads;
  const build: Architecture["build"] = (graph, weights, ids, positions, attend) => {
    const norm = (x: string, name: string): string => {
      const power = graph.op("ReduceMean", [graph.op("Mul", [x, x]), graph.integers(1)]);
      const scaled = graph.op("Div", [
        x,
        graph.op("Sqrt", [graph.op("Add", [power, graph.number(config.rms_norm_eps)])]),
      ]);
      return graph.op("Mul", [scaled, weights.get(`${name}.weight`)]);
    };
    const linear = (x: string, name: string): string =>
      graph.op("Gemm", [x, weights.get(`${name}.weight`), ...[`${name}.bias`].filter(weights.has).map(weights.get)], {
        transB: 1,
      });
    const rotate = rotation(graph, positions, frequenciesOf(config, headSize));
    let x = graph.op("Gather", [weights.get("embed_tokens.weight"), ids]);
    for (let layer = 0; layer < layers; layer++) {
      const at = `layers.${layer}`;
      const normed = norm(x, `${at}.input_layernorm`);
      const project = (role: string): string => linear(normed, `${at}.self_attn.${role}_proj`);
      x = graph.op("Add", [
        x,
        linear(attend(layer, project("q"), project("k"), project("v"), rotate), `${at}.self_attn.o_proj`),
      ]);
      const inner = norm(x, `${at}.post_attention_layernorm`);
      const gate = linear(inner, `${at}.mlp.gate_proj`);
      const wide = graph.op("Mul", [
        graph.op("Mul", [gate, graph.op("Sigmoid", [gate])]),
        linear(inner, `${at}.mlp.up_proj`),
      ]);
      x = graph.op("Add", [x, linear(wide, `${at}.mlp.down_proj`)]);
    }
    return logitsOf(graph, weights, norm(x, "norm"), "embed_tokens.weight");
  };
  return {
    layers,
    heads,
    keyHeads: config.num_key_value_heads ?? heads,
    headSize,
    window: config.max_position_embeddings,
    build,
  };
};
