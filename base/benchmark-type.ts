// The type that a plug-in's author gives to a benchmark. It ships with the library.
import type { BenchmarkKeys } from "./benchmark-keys.ts";

/**
 * Also takes what TypeScript infers for a constant with no annotation: any string for one of a few words, and a list
 * for a tuple. Editors still suggest the words, and Titer checks the values when it loads the benchmark.
 */
type Widened<Value> = Value extends string
  ? Value | (string & Record<never, never>)
  : Value extends readonly (infer Item)[]
    ? readonly Widened<Item>[]
    : Value extends object
      ? { readonly [Key in keyof Value]: Widened<Value[Key]> | undefined }
      : Value;

/** The keys of a benchmark file. Its `name` is the one that it is exported under. */
export type Benchmark = Widened<BenchmarkKeys>;
