// Reads text that a manifest leaves out for privacy: the names of groups, and the benchmark's description and notes.
// Each function returns an empty value if the store lacks that text.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { peekDefinition } from "../../benchmarks/definition.ts";
import type { BenchmarkFile } from "../../benchmarks/schema/benchmark-file.ts";
import { allSound, type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import type { Group } from "../../stages/summarize/groups.ts";
import { nodesOf } from "../cited.ts";
import { byName, type Manifest, Score } from "../manifest.ts";

const isGroup = Schema.is(Schema.Struct({ field: Schema.String, value: Schema.String, scores: byName(Score) }));

export const groupsOf = (manifest: Manifest): Effect.Effect<Group[], Records.ReadError, Blobs> =>
  Effect.gen(function* () {
    const [node] = nodesOf(manifest, "groups");
    return node && (yield* allSound([node.output])) ? (yield* Records.readAll(node.output)).filter(isGroup) : [];
  });

export type BenchmarkText = Pick<BenchmarkFile, "description" | "notes">;

export const benchmarkTextOf = ({ benchmark }: Manifest): Effect.Effect<BenchmarkText, Records.ReadError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound([benchmark]))) return {};
    return (yield* peekDefinition({ path: yield* pathOfBlob(benchmark), shown: benchmark.file })) ?? {};
  });
