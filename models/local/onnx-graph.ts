// Builds an ONNX model in memory. Weights and constants are inputs to it, so the graph itself is only a few kilobytes.
// ONNX Runtime can run a graph but has no JavaScript API to build one, so this writes the protocol buffer itself.
import { PbfWriter } from "pbf";
import type { Tensor } from "./runtime.ts";

const IR_VERSION = 8;
const OPERATOR_SET = 20;
const ELEMENT_TYPES = { float: 1, int64: 7 } as const;

/** A plain number is an integer attribute, so a float is written as `{ float }`. */
type Attribute = number | string | readonly number[] | { readonly float: number };

/** A protocol buffer's fields by number, as onnx.proto gives them. */
type Fields = readonly (readonly [number, number | string | { readonly float: number } | Fields])[];

const write = (fields: Fields, writer: PbfWriter): void => {
  for (const [tag, value] of fields) {
    if (typeof value === "number") writer.writeVarintField(tag, value);
    else if (typeof value === "string") writer.writeStringField(tag, value);
    else if ("float" in value) writer.writeFloatField(tag, value.float);
    else writer.writeMessage(tag, write, value);
  }
};

const attributeFields = (name: string, value: Attribute): Fields => {
  const typed = (type: number, ...content: Fields): Fields => [[1, name], [20, type], ...content];
  if (typeof value === "number") return typed(2, [3, value]);
  if (typeof value === "string") return typed(3, [4, value]);
  return "float" in value ? typed(1, [2, value]) : typed(7, ...value.map((item) => [8, item] as const));
};

const valueFields = (name: string, type: keyof typeof ELEMENT_TYPES): Fields => [
  [1, name],
  [2, [[1, [[1, ELEMENT_TYPES[type]]]]]],
];

/** Each method takes and gives the names of values in the graph. */
export class Graph {
  /** The inputs that are the same at every step. */
  readonly constants = new Map<string, Tensor>();
  readonly #fields: Fields[number][] = [[2, "model"]];

  input(name: string, type: keyof typeof ELEMENT_TYPES): string {
    this.#fields.push([11, valueFields(name, type)]);
    return name;
  }

  output(name: string, value: string): void {
    this.#fields.push(
      [
        1,
        [
          [1, value],
          [2, name],
          [4, "Identity"],
        ],
      ],
      [12, valueFields(name, "float")],
    );
  }

  constant(name: string, make: () => Tensor): string {
    if (this.constants.has(name)) return name;
    const tensor = make();
    this.constants.set(name, tensor);
    return this.input(name, tensor.data instanceof Float32Array ? "float" : "int64");
  }

  integers(...values: number[]): string {
    return this.constant(`integers ${values}`, () => ({
      data: BigInt64Array.from(values, BigInt),
      dims: [values.length],
    }));
  }

  number(value: number): string {
    return this.constant(`number ${value}`, () => ({ data: Float32Array.of(value), dims: [1] }));
  }

  op(type: string, inputs: readonly string[], attributes: Readonly<Record<string, Attribute>> = {}): string {
    const name = `${type} ${this.#fields.length}`;
    const settings = Object.entries(attributes).map(([key, value]) => [5, attributeFields(key, value)] as const);
    this.#fields.push([1, [...inputs.map((input) => [1, input] as const), [2, name], [4, type], ...settings]]);
    return name;
  }

  slice(value: string, axis: number, start: number, end: number): string {
    return this.op("Slice", [value, this.integers(start), this.integers(end), this.integers(axis)]);
  }

  encode(): Uint8Array {
    const writer = new PbfWriter();
    write(
      [
        [1, IR_VERSION],
        [8, [[2, OPERATOR_SET]]],
        [7, this.#fields],
      ],
      writer,
    );
    return writer.finish();
  }
}
