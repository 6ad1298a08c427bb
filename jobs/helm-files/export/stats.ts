// Converts a result's scores and settings to the contents of HELM's files. None of these files holds an instance's
// text.

import * as Rec from "effect/Record";
import { CATALOG } from "../../../benchmarks/catalog/catalog.ts";
import type { ValueTable } from "../../../manifests/audit/values.ts";
import type { Manifest } from "../../../manifests/manifest.ts";
import type { ManifestFile } from "../../../manifests/manifest-file.ts";
import { JURY_SCORE } from "../../../stages/metric/jury.ts";
import { applicable } from "../../../stages/records.ts";
import { FILES, type TiterMetadata } from "../schemas.ts";

/** HELM scores only the splits "valid" and "test". */
export const splitOf = ({ split }: Manifest): string => (/^(val|dev)/i.test(split ?? "") ? "valid" : "test");

/** HELM uses a run's name as the name of its folder, so it cannot contain a slash. */
export const helmName = ({ name }: Manifest): string => name.replace(/[/\\]/g, "_");

/** Finds a parameter by a pattern, because each provider has its own name for it. */
const parameter = ({ model: { parameters } }: Manifest, pattern: RegExp): unknown =>
  Object.entries(parameters).find(([name]) => pattern.test(name))?.[1];

export const samplingOf = (manifest: Manifest): object => ({
  model: manifest.model.name,
  model_deployment: manifest.model.name,
  temperature: parameter(manifest, /temperature$/) ?? 0,
  max_tokens: parameter(manifest, /max_?(\w+_?)?tokens$/i) ?? 0,
  stop_sequences: parameter(manifest, /stop(_?sequences)?$/i) ?? [],
});

export const adapterSpecOf = (manifest: Manifest): object => ({
  method: manifest.task === "multiple_choice" ? "multiple_choice_joint" : "generation",
  max_train_instances: manifest.examples?.count ?? 0,
  max_eval_instances: manifest.sample.method === "all" ? null : manifest.sample.instances,
  num_outputs: manifest.sample.completions,
  num_train_trials: manifest.sample.trials,
  ...samplingOf(manifest),
});

const statOf = (name: string, split: string, value: number): object => ({
  name: { name, split },
  count: 1,
  sum: value,
  sum_squared: value * value,
  min: value,
  max: value,
  mean: value,
  variance: 0,
  stddev: 0,
});

export const numberFiles = ({ id, manifest }: ManifestFile, values: ValueTable): Record<string, unknown> => {
  const { benchmark, scores, sample, jury, main_metric } = manifest;
  const split = splitOf(manifest);
  const means = { ...Rec.map(scores, ({ mean }) => mean), num_instances: sample.instances };
  const metadata: TiterMetadata = {
    manifest: id,
    main_metric,
    ...(benchmark.access && { access: benchmark.access }),
    ...(jury && { jury: { metric: jury.metric ?? JURY_SCORE, scale: jury.scale, quorum: jury.quorum } }),
  };
  return {
    [FILES.spec]: {
      name: helmName(manifest),
      scenario_spec: { class_name: `titer.${benchmark.name}`, args: manifest.arguments ?? {} },
      adapter_spec: adapterSpecOf(manifest),
      metric_specs: [],
      groups: [CATALOG.find(({ name }) => name === benchmark.name)?.group ?? benchmark.name],
    },
    [FILES.scenario]: { name: benchmark.name, description: "", tags: [], definition_path: "" },
    [FILES.stats]: Object.entries(means).flatMap(([name, mean]) => (mean === null ? [] : [statOf(name, split, mean)])),
    [FILES.instanceStats]: [...values].flatMap(([instance_id, trials]) =>
      trials.map((own, train_trial_index) => ({
        instance_id,
        train_trial_index,
        stats: Object.entries(applicable(own)).map(([name, value]) => statOf(name, split, value)),
      })),
    ),
    [FILES.metadata]: { ...metadata, caveats: manifest.caveats },
  };
};
