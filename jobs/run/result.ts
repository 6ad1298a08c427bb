// The figures that `run` and `status` report for one evaluated graph.

import * as Rec from "effect/Record";
import { sampleNodeOf } from "../../manifests/cited.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { Tally } from "../../models/money/tally.ts";
import type { RunResult, Score } from "../../report/types.ts";
import { calledIn } from "../../stages/calls.ts";
import { type Evaluated, STAGES, type StageName, stageOf, type Walked } from "../../stages/graph.ts";

export const publicScore = ({ mean, n, clusters, missing, unavailable, not_applicable, ci95 }: Score): Score => ({
  mean,
  n,
  ...(clusters !== undefined && { clusters }),
  missing,
  ...(unavailable !== undefined && { unavailable }),
  ...(not_applicable !== undefined && { not_applicable }),
  ci95,
});

export const stateOf = ({ nodes }: Walked, stage: StageName): RunResult["stages"][StageName] => {
  const own = nodes.filter(({ ingredients }) => stageOf(ingredients.stage) === stage);
  if (own.length === 0) return "skipped";
  return own.some(({ computed }) => computed) ? "computed" : "cached";
};

const instancesDigestOf = (manifest: ManifestFile["manifest"]): Pick<RunResult, "instances_digest"> => {
  const node = sampleNodeOf(manifest);
  return node ? { instances_digest: node.output.digest } : {};
};

export const resultWith = (
  { id, manifest }: ManifestFile,
  { stages, calls, usage, groups }: Pick<RunResult, "stages" | "calls" | "usage" | "groups">,
): RunResult => ({
  name: manifest.name,
  benchmark: manifest.benchmark.name,
  model: manifest.model.name,
  status: manifest.status,
  manifest: id,
  instances: manifest.sample.instances,
  ...instancesDigestOf(manifest),
  main_metric: manifest.main_metric,
  scores: Rec.map(manifest.scores, publicScore),
  stages,
  calls,
  outcomes: manifest.model.outcomes,
  judges: (manifest.jury?.judges ?? []).map(({ name, verdicts }) => ({ name, ...verdicts })),
  usage,
  answers: manifest.answers ?? null,
  confusion: manifest.confusion ?? null,
  groups,
  caveats: manifest.caveats,
});

export const byStage = (stateAt: (stage: StageName) => RunResult["stages"][StageName]): RunResult["stages"] =>
  Object.fromEntries(STAGES.map((stage) => [stage, stateAt(stage)])) as RunResult["stages"];

export const callsOf = (walked: Walked, tally: Tally): RunResult["calls"] => {
  const made = tally.callsIn("made");
  const counts = calledIn(walked).map(({ node }) => node.facts.replies);
  const total = (kind: "recorded" | "missing"): number => counts.reduce((sum, count) => sum + count[kind], 0);
  // Two shards may have paid for the same verdict.
  return { made, reused: Math.max(0, total("recorded") - made), failed: total("missing") };
};

export const importedRepliesOf = (walked: Walked): number =>
  calledIn(walked).reduce((sum, { node }) => sum + node.facts.replies.imported, 0);

export const resultOf = (file: ManifestFile, run: Evaluated, tally: Tally, usage: RunResult["usage"]): RunResult =>
  resultWith(file, {
    stages: byStage((stage) => stateOf(run, stage)),
    calls: callsOf(run, tally),
    usage,
    groups: (run.groups?.facts ?? []).map((group) => ({ ...group, scores: Rec.map(group.scores, publicScore) })),
  });
