// Reads a result's prompt template and its judges' rubric from the store. Both count as text.
import * as Effect from "effect/Effect";
import { decodeTextFile } from "../../base/text-file.ts";
import { peekDefinition } from "../../benchmarks/definition.ts";
import type { BenchmarkFile, MetricEntry } from "../../benchmarks/schema/benchmark-file.ts";
import { allSound, type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { CitedFile, Manifest } from "../../manifests/manifest.ts";
import type { Templates } from "./data.ts";

export const NO_TEMPLATES: Templates = { prompt: null, judges: null, definitions: [], checklist: null };

const definitionOf = ({ benchmark }: Manifest): Effect.Effect<BenchmarkFile | undefined, ReadError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound([benchmark]))) return undefined;
    return yield* peekDefinition({ path: yield* pathOfBlob(benchmark), shown: benchmark.file });
  });

const textOf = (cited: CitedFile | undefined, encoding?: string): Effect.Effect<string | null, ReadError, Blobs> =>
  Effect.gen(function* () {
    if (cited === undefined || !(yield* allSound([cited]))) return null;
    const decoded = decodeTextFile({ path: yield* pathOfBlob(cited), shown: cited.file }, encoding);
    return yield* Effect.match(decoded, { onSuccess: ({ text }) => text, onFailure: () => null });
  });

export const templatesOf = (manifest: Manifest): Effect.Effect<Templates, ReadError, Blobs> =>
  Effect.gen(function* () {
    const { encoding, metrics = [] } = (yield* definitionOf(manifest)) ?? {};
    const entries: readonly (typeof MetricEntry.Type)[] = metrics.filter((entry) => typeof entry !== "string");
    const dimensions = entries.find((entry) => entry.dimensions)?.dimensions ?? [];
    return {
      prompt: yield* textOf(manifest.prompt, encoding),
      judges: yield* textOf(manifest.jury?.prompt, encoding),
      definitions: Array.isArray(dimensions) ? [] : Object.entries(dimensions),
      checklist: entries.find((entry) => entry.checklist)?.checklist ?? null,
    };
  });
