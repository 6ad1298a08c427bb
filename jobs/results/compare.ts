// The commands that compare scores: `titer compare` across two results, and `titer breakdown` across the groups within
// one. Neither calls a model.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { withProgress } from "../../base/progress.ts";
import { breakdownOf } from "../../manifests/audit/breakdown.ts";
import { compareResults } from "../../manifests/audit/compare.ts";
import type { Comparison } from "../../manifests/audit/comparison.ts";
import { type GroupGap, gapsBetween, MAX_TESTED_GROUPS } from "../../manifests/audit/group-gaps.ts";
import { perInstanceMetricError } from "../../manifests/audit/values.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import { findResult } from "../../project/find-result.ts";
import type { Project } from "../../project/project.ts";
import type { Group } from "../../report/types.ts";
import type { Job } from "../in-project.ts";
import { publicScore } from "../run/result.ts";

export interface Breakdown {
  readonly manifest: string;
  readonly name: string;
  /** The metric that the terminal output shows. Each group also has the scores of the other metrics. */
  readonly metric: string;
  /** The clinical measures that are shown and tested beside it, if no metric was asked for. */
  readonly measures: readonly string[];
  readonly groups: readonly Group[];
  /** A test for each pair of groups of one field, on `metric` and on each of `measures`. */
  readonly gaps: readonly GroupGap[];
  readonly caveats: readonly string[];
}

const CLINICAL_MEASURES = ["sensitivity", "specificity", "ppv", "npv", "auroc"];

export const compare = (project: Project, first: string, second: string, metric?: string): Job<Comparison> =>
  Effect.flatMap(Effect.all([findResult(project, first), findResult(project, second)]), (files) =>
    withResultBlobs(
      project,
      withProgress({ step: "compare", subject: files[0].manifest.name }, compareResults(...files, metric)),
    ),
  );

export const breakdown = (
  project: Project,
  id: string,
  columns: readonly string[],
  requestedMetric?: string,
): Job<Breakdown> =>
  Effect.gen(function* () {
    const { id: found, manifest } = yield* findResult(project, id);
    const groups = yield* withResultBlobs(project, breakdownOf(manifest, columns, requestedMetric));
    const isScored = (metric: string): boolean => groups.some(({ scores }) => Object.hasOwn(scores, metric));
    const metric = requestedMetric ?? manifest.metrics.find(isScored) ?? manifest.main_metric;
    const error = !isScored(metric) && perInstanceMetricError(manifest, metric);
    if (error) return yield* error;
    const isClinical = requestedMetric === undefined && typeof manifest.classes?.positive === "string";
    const measures = isClinical ? CLINICAL_MEASURES.filter((each) => each !== metric && isScored(each)) : [];
    const fields = Arr.dedupe(groups.map(({ field }) => field)).map((field) =>
      groups.filter((group) => group.field === field),
    );
    const untested = fields.filter(({ length }) => length > MAX_TESTED_GROUPS);
    return {
      manifest: found,
      name: manifest.name,
      metric,
      measures,
      groups: groups.map((group) => ({ ...group, scores: Rec.map(group.scores, publicScore) })),
      gaps: fields.flatMap((own) => [metric, ...measures].flatMap((each) => gapsBetween(own, each))),
      caveats: [
        ...untested.map(([group]) => `${group?.field} has more than ${MAX_TESTED_GROUPS} groups, so no gap is tested.`),
        ...manifest.caveats,
      ],
    };
  });
