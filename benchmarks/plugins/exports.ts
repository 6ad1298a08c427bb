// The shape of what a plug-in module exports.
import * as Schema from "effect/Schema";
import type { Annotator, Benchmark, Loader, Metric } from "../../base/plugin-types.ts";
import { Finite, listOf, mapOf, optional, Text } from "../schema/fields.ts";

export interface Definitions {
  readonly loader: Loader;
  readonly metric: Metric;
  readonly annotator: Annotator;
  readonly benchmark: Benchmark;
}

const Callable = Schema.declare((value): value is () => unknown => typeof value === "function", {
  description: "a function",
});

const RISING = "the lowest and the highest score, like [0, 1]";
const Range = Schema.Tuple(Finite, Finite)
  .annotations({ description: RISING })
  .pipe(Schema.filter(([lowest, highest]) => lowest < highest, { description: RISING }));

export const PluginExports = Schema.Struct({
  loaders: optional(mapOf(Callable)),
  metrics: optional(mapOf(Schema.Struct({ range: optional(Range), score: Callable }))),
  annotators: optional(
    mapOf(Schema.Struct({ criteria: listOf(Text, "a list of one or more names"), prompt: Callable, read: Callable })),
  ),
  benchmarks: optional(mapOf(mapOf(Schema.Unknown))),
});
