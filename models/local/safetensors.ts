// Reads weights from safetensors files as 32-bit floats. Such files hold numbers and no code. The format is only a JSON
// header and raw bytes, so it needs no library.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { readRange } from "../../base/file-reading.ts";
import { isWeightsFile } from "./model-files.ts";
import type { Tensor } from "./runtime.ts";

const TensorInfo = Schema.Struct({
  dtype: Schema.String,
  shape: Schema.Array(Schema.Int),
  data_offsets: Schema.Tuple(Schema.Int, Schema.Int),
});

const fromHalf = (bits: number): number => {
  const [exponent, fraction] = [(bits >> 10) & 0x1f, (bits & 0x3ff) / 1024];
  return (bits & 0x8000 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
};

const floatsOf = (bytes: Buffer, dtype: string): Float32Array => {
  if (dtype === "F32") return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  if (dtype !== "BF16" && dtype !== "F16")
    throw new Error(`its weights are ${dtype}, and only F32, F16 and BF16 are read`);
  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  // A bfloat16 is the upper half of a float32.
  return dtype === "F16"
    ? new Float32Array(halves).map(fromHalf)
    : new Float32Array(new Uint32Array(halves).map((bits) => bits << 16).buffer);
};

/** A reader for each tensor, by its name without the prefix that a language model's head adds. */
export const tensorsIn = (folder: string): Map<string, () => Tensor> =>
  new Map(
    readdirSync(folder)
      .filter(isWeightsFile)
      .flatMap((file) => {
        const path = join(folder, file);
        const headerBytes = Number(readRange(path, 0, 8).readBigUInt64LE());
        const { __metadata__: _, ...header } = JSON.parse(readRange(path, 8, headerBytes).toString()) as Record<
          string,
          unknown
        >;
        return Object.entries(header).map(([name, entry]) => {
          const {
            dtype,
            shape,
            data_offsets: [start, end],
          } = Schema.decodeUnknownSync(TensorInfo)(entry);
          const read = (): Tensor => ({
            data: floatsOf(readRange(path, 8 + headerBytes + start, end - start), dtype),
            dims: shape,
          });
          return [name.replace(/^(transformer|model)\./, ""), read] as const;
        });
      }),
  );
