// Converts a result to a record in the Every Eval Ever format (schema 0.3.0), and its instances to that record's
// samples.

import { portableName } from "../../base/escaping.ts";
import { hexOf } from "../../cache/digest.ts";
import { classesFor } from "../../manifests/audit/classified.ts";
import { perInstanceMetricError } from "../../manifests/audit/values.ts";
import { showSample } from "../../manifests/inputs.ts";
import type { CitedModel, Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { LogLine } from "../../manifests/results.ts";
import { runsInProcess } from "../../models/transport.ts";
import { isPooled } from "../../stages/classes.ts";
import { JURY_SCORE } from "../../stages/metric/jury.ts";
import type { Cell } from "../leaderboard/leaderboard.ts";
import { scaleOf } from "../leaderboard/scale.ts";
import type { InstanceRecord } from "./instances.ts";

const SCHEMA_VERSION = "0.3.0";

/** The Every Eval Ever datastore reserves the folder names "data" and "unknown". */
const folderName = (name: string): string => portableName(name).replace(/^(data|unknown)$/i, "$1_");

/** The datastore needs a model's id to be developer/model, where both parts are valid folder names. */
const modelId = (name: string): string => {
  const [first = "", ...rest] = name.split("/");
  return (rest.length > 0 ? [first, rest.join("_")] : ["local", first]).map(folderName).join("/");
};

/**
 * A record's file name must look like a random UUID. It is derived from the manifest's id, so that exporting a result
 * again gives the same file.
 */
export const recordPaths = ({
  benchmark,
  model,
  manifest,
}: Pick<LogLine, "benchmark" | "model"> & { readonly manifest: string }): { record: string; samples: string } => {
  const uuid = hexOf(manifest).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
  const stem = `data/${folderName(benchmark)}/${modelId(model)}/${uuid}`;
  return { record: `${stem}.json`, samples: `${stem}_samples.jsonl` };
};

const modelInfo = (model: CitedModel): object => ({
  name: model.name,
  id: modelId(model.name),
  additional_details: {
    deployment_type: runsInProcess(model) ? "self_deployed" : "unknown",
    model_availability: "unknown",
    api: model.api,
    served: model.served.map((each) => each.model).join(", "),
  },
});

const evaluationId = ({ id, manifest }: ManifestFile): string =>
  `${folderName(manifest.benchmark.name)}/${modelId(manifest.model.name)}/${hexOf(id)}`;

const metricConfig = (manifest: Manifest, metric: string, mean: number): object => {
  const { range, sign } = scaleOf(manifest, metric);
  const { jury } = manifest;
  const isJudged = jury !== null && metric.split(".")[0] === (jury.metric ?? JURY_SCORE);
  return {
    metric_name: metric,
    lower_is_better: sign < 0,
    ...(range && {
      score_type: "continuous",
      // Rounding can put a mean just outside its range, and the format's validator refuses that.
      min_score: Math.min(range[0], mean),
      max_score: Math.max(range[1], mean),
    }),
    ...(isJudged && {
      llm_scoring: {
        judges: jury.judges.map((judge) => ({ model_info: modelInfo(judge) })),
        input_prompt: `The template ${jury.prompt.file}, whose digest is ${jury.prompt.digest}.`,
        aggregation_method: "average",
      },
    }),
  };
};

interface RecordDetails {
  readonly cell: Pick<Cell, "marks" | "caveats">;
  /** When the result was logged. */
  readonly date: string;
  readonly authors: readonly string[];
  /** The path of its samples, if they are written. */
  readonly samples: string | undefined;
}

export const evaluationRecord = (file: ManifestFile, { cell, date, authors, samples }: RecordDetails): object => {
  const { id, manifest } = file;
  const { benchmark, data, sample, titer } = manifest;
  const source_data = {
    dataset_name: benchmark.name,
    source_type: "other",
    additional_details: {
      ...manifest.arguments,
      data: data.map(({ file: name, digest }) => `${name} ${digest}`).join(", "),
      sample: showSample(sample),
    },
  };
  const results = Object.entries(manifest.scores).flatMap(([metric, { mean, ci95, n, interval }]) => {
    if (mean === null) return [];
    const confidence_interval = ci95 && { lower: ci95[0], upper: ci95[1], confidence_level: 0.95, method: interval };
    return {
      evaluation_result_id: `${hexOf(id)}/${metric}`,
      evaluation_name: benchmark.name,
      source_data,
      metric_config: metricConfig(manifest, metric, mean),
      score_details: {
        score: mean,
        uncertainty: { num_samples: n, ...(confidence_interval && { confidence_interval }) },
      },
      generation_config: { additional_details: { parameters: JSON.stringify(manifest.model.parameters) } },
    };
  });
  return {
    schema_version: SCHEMA_VERSION,
    evaluation_id: evaluationId(file),
    retrieved_timestamp: String(Math.floor(Date.parse(date) / 1000)),
    source_metadata: {
      source_name: "Titer",
      source_type: "evaluation_run",
      source_organization_name: authors.join("; ") || "Not stated",
      evaluator_relationship: "other",
      additional_details: {
        run: manifest.name,
        manifest: id,
        marks: cell.marks.join(" "),
        caveats: cell.caveats.join(" "),
      },
    },
    eval_library: { name: "titer", version: titer.version, additional_details: { code: titer.code } },
    model_info: modelInfo(manifest.model),
    evaluation_results: results,
    ...(samples !== undefined && { detailed_evaluation_results: { format: "jsonl", file_path: samples } }),
  };
};

/**
 * The format gives each sample a score and says whether it is correct. That needs a main metric with a bounded value
 * for each instance.
 */
export const hasSamples = (manifest: Manifest): boolean => {
  const { range, sign } = scaleOf(manifest, manifest.main_metric);
  if (classesFor(manifest, manifest.main_metric) && isPooled(manifest.main_metric)) return false;
  return range !== null && sign !== 0 && perInstanceMetricError(manifest, manifest.main_metric) === undefined;
};

/**
 * Gives one sample for each trial that has a value for the main metric. Only the best score on the scale counts as
 * correct.
 */
export const samplesOf = (
  file: ManifestFile,
  { id, prompt = "", references = [], options, trials }: InstanceRecord,
): object[] => {
  const { benchmark, model, main_metric } = file.manifest;
  const { range, sign } = scaleOf(file.manifest, main_metric);
  return trials.flatMap(({ values: { [main_metric]: score }, answers = [], reply }, trial) =>
    score === undefined
      ? []
      : {
          schema_version: SCHEMA_VERSION,
          evaluation_id: evaluationId(file),
          model_id: modelId(model.name),
          evaluation_name: benchmark.name,
          evaluation_result_id: `${hexOf(file.id)}/${main_metric}`,
          sample_id: id,
          interaction_type: "single_turn",
          input: { raw: prompt, reference: references, ...(options && { choices: options }) },
          output: { raw: answers, ...(reply?.reasoning !== undefined && { reasoning_trace: [reply.reasoning] }) },
          answer_attribution: [],
          evaluation: { score, is_correct: score === range?.[sign > 0 ? 1 : 0] },
          metadata: { trial: String(trial + 1), outcome: reply?.outcome ?? "" },
        },
  );
};
