// The nodes for scores that were made outside Titer. Each file is checked before any call, and read for its values once
// the replies are in.
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import { type Built, build, type Engine } from "../../pipeline/engine.ts";
import type { Prepared } from "../graph.ts";
import type { Range, Replies, Values } from "../records.ts";
import { attachedNode } from "../records.ts";
import { type Benchmark, type DataSource, type RunSpec, sourcesFor } from "../run-spec.ts";
import { ANY_NUMBER, type AttachedFacts, attachedStage, checkAttached } from "./attached.ts";
import type { ScoreFile } from "./score-file.ts";

export interface AttachedValues {
  readonly node: Built<Records<Values>, AttachedFacts>;
  readonly metrics: readonly [string];
  readonly range: Range;
}

const filesOf = (
  benchmark: Benchmark,
  { data, rows }: Pick<Prepared, "data" | "rows">,
): { readonly config: ScoreFile; readonly file: Built<Blob> }[] =>
  benchmark.attached.map(({ metric, range, file }) => {
    const source = sourcesFor(benchmark, "attached")[file] as DataSource;
    const { label, name } = source.part;
    return {
      config: { metric, range: range ?? ANY_NUMBER, label, name, fields: rows.facts.columns },
      file: data[benchmark.sources.indexOf(source)] as Built<Blob>,
    };
  });

export const checkAttachedFiles = (
  benchmark: Benchmark,
  prepared: Pick<Prepared, "data" | "rows">,
): Effect.Effect<void, InputError | ReadError, Engine> =>
  Effect.forEach(
    filesOf(benchmark, prepared),
    ({ config, file }) =>
      build(checkAttached, {
        label: `file of ${config.metric}`,
        config,
        inputs: { file, rows: prepared.rows },
      }),
    { discard: true },
  );

export const attachedValues = (
  { benchmark, model }: RunSpec,
  prepared: Pick<Prepared, "data" | "rows" | "instances" | "prompts">,
  replies: Built<Records<Replies>>,
): Effect.Effect<AttachedValues[], InputError | ReadError, Engine> =>
  Effect.forEach(filesOf(benchmark, prepared), ({ config, file }) =>
    build(attachedStage, {
      label: attachedNode(config.metric),
      config: { ...config, model: model.name },
      inputs: { file, instances: prepared.instances, prompts: prepared.prompts, replies },
    }).pipe(Effect.map((node) => ({ node, metrics: [config.metric] as const, range: config.range }))),
  );
