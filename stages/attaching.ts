// The nodes for scores that were made outside Titer. Each file is checked before any call, and read for its values once
// the replies are in.
import * as Effect from "effect/Effect";
import type { InputError } from "../base/input-error.ts";
import { counted } from "../base/wording.ts";
import type { Blob } from "../cache/blobs.ts";
import type { ReadError, Records } from "../cache/records.ts";
import { type Built, build, type Engine } from "../pipeline/engine.ts";
import { attachedNode } from "./attached-node.ts";
import { ANY_NUMBER, type AttachedFacts, attachedStage, checkAttached } from "./metric/attached.ts";
import type { ScoreFile } from "./metric/score-file.ts";
import type { Prepared } from "./prepare.ts";
import type { Range, Replies, Values } from "./records.ts";
import { type Benchmark, type DataSource, type RunSpec, sourcesFor } from "./run-spec.ts";
import type { Scores } from "./summarize/scoreboard.ts";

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

export const attachedCaveats = (attached: readonly AttachedValues[], scores: Scores): string[] =>
  attached.flatMap(({ node: { facts }, metrics: [metric] }) => {
    const missing = scores[metric]?.missing ?? 0;
    const others =
      facts.unused > 0 ? ` Its file has ${counted(facts.unused, "score")} for other replies of this model.` : "";
    return missing > 0 ? [`${metric} has no score for the reply to ${counted(missing, "instance")}.${others}`] : [];
  });
