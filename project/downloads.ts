// Lists what a run would download. It reads only the benchmark's definition, so it needs no network, no cited wording
// and none of the user's own data.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { Access } from "../base/access.ts";
import type { InputError } from "../base/errors.ts";
import { argumentSets, withArguments } from "../benchmarks/arguments.ts";
import { type LocalPath, namedSources } from "../benchmarks/data-sources.ts";
import { type Definition, readDefinition } from "../benchmarks/definition.ts";
import { catalogVariants } from "../benchmarks/from-catalog.ts";
import { metricEntriesOf } from "../benchmarks/metric-entries.ts";
import { BERT_SCORE } from "../benchmarks/metric-names.ts";
import { wordingSources } from "../benchmarks/wording.ts";
import { ENCODER_SOURCE } from "../models/local/encoder-files.ts";
import type { WeightsSource } from "../models/model.ts";
import type { Source } from "../stages/download/source.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import { modelNamed } from "./helm/models.ts";
import type { Project } from "./project.ts";
import type { SelectedRun } from "./selection.ts";

export type HubWeights = Extract<WeightsSource, { readonly repository: string }>;

export interface Downloads {
  readonly access: Access | null;
  /** The files that hold cited prompts. */
  readonly wording: readonly Source[];
  readonly data: readonly Source[];
  /** What is not downloaded: the user's own data and templates, as the definition names them. */
  readonly local: readonly LocalPath[];
  readonly definition: Definition;
  /** The weights of the models that run in this process: the model, its judges, and a metric's. */
  readonly weights: readonly HubWeights[];
}

const weightsOfJudge = (project: Project, name: string): WeightsSource | undefined => {
  const named = modelNamed(project, name, {});
  return (project.models.get(name) ?? (named && Either.getOrUndefined(named)))?.source;
};

/** One item for each combination of arguments that the run entry stands for. */
export const downloadsOf = (project: Project, selected: SelectedRun): Effect.Effect<Downloads[], InputError> =>
  Effect.gen(function* () {
    const { file, place, model, addedMetrics } = selected;
    const variants = yield* "entry" in file
      ? catalogVariants(file.entry, selected)
      : Effect.flatMap(readDefinition(file), (definition) =>
          Effect.map(argumentSets(definition, selected.arguments, place), (sets) =>
            sets.map((set) => ({ definition, arguments: set })),
          ),
        );
    return yield* Effect.forEach(variants, ({ definition, arguments: given }) =>
      Effect.gen(function* () {
        const { value: written, placeOf } = definition;
        const value = withArguments(written, given);
        const metrics = metricEntriesOf(value) ?? [];
        const judges = metrics
          .filter(({ name }) => name === JURY_SCORE)
          .flatMap((jury) => jury.judges?.map(({ name }) => name) ?? project.file?.value.judges ?? []);
        const weights = [
          model.source,
          ...judges.map((name) => weightsOfJudge(project, name)),
          [...metrics, ...addedMetrics].some(({ name }) => BERT_SCORE.test(name)) ? ENCODER_SOURCE : undefined,
        ];
        const { remote, local } = yield* namedSources({ value, placeOf }, given.split !== undefined);
        const templates = [
          { written: value.prompt_file, place: placeOf("prompt_file") },
          ...metrics.map((metric, index) => ({
            written: metric.prompt_file,
            place: placeOf("metrics", index, "prompt_file"),
          })),
        ].flatMap(({ written, place }) => (written === undefined ? [] : [{ written, place }]));
        return {
          definition,
          local: [...templates, ...local],
          access: value.access ?? null,
          wording: yield* wordingSources({ value, placeOf }),
          data: remote,
          weights: weights.filter((each) => each !== undefined && "repository" in each),
        };
      }),
    );
  });
