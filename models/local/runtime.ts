// Loads ONNX Runtime, and declares the parts of it that Titer uses. It is hundreds of megabytes, so it is an optional
// peer dependency.
import { createRequire } from "node:module";
import { join } from "node:path";

export type TensorData = Float32Array | BigInt64Array;

export interface Tensor {
  readonly data: TensorData;
  readonly dims: readonly number[];
}

interface Session {
  readonly run: (feeds: Readonly<Record<string, Tensor>>) => Promise<Record<string, Tensor>>;
  readonly release: () => Promise<void>;
}

interface Runtime {
  readonly Tensor: new (data: TensorData, dims: readonly number[]) => Tensor;
  readonly InferenceSession: { readonly create: (model: Uint8Array, options: object) => Promise<Session> };
}

/** Loads the package from beside Titer, or else from the working folder. Throws if it is in neither. */
export const loadRuntime = (): Runtime => {
  const from = (place: string): Runtime => createRequire(place)("onnxruntime-node") as Runtime;
  try {
    return from(import.meta.url);
  } catch {
    return from(join(process.cwd(), "titer.yaml"));
  }
};
