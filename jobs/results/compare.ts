// The commands that analyse finished results: compare and breakdown. They make no call.
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { withScratch } from "../../cache/scratch.ts";

import { breakdownOf } from "../../manifests/audit/breakdown.ts";
import { type Comparison, compareResults } from "../../manifests/audit/compare.ts";
import { unfitMetric } from "../../manifests/audit/observations.ts";
import { findManifest } from "../../manifests/lookup.ts";
import type { Project } from "../../project/project.ts";
import type { Group } from "../../report/types.ts";
import type { Job } from "../in-project.ts";
import { publicScore } from "../run/result.ts";

export interface Breakdown {
  readonly manifest: string;
  readonly name: string;
  /** The one that the text shows. Each group has the others too. */
  readonly metric: string;
  readonly groups: readonly Group[];
  readonly caveats: readonly string[];
}

export const compare = (project: Project, first: string, second: string, metric?: string): Job<Comparison> =>
  Effect.flatMap(Effect.all([findManifest(project, first), findManifest(project, second)]), (files) =>
    withScratch(project.store, compareResults(...files, metric)),
  );

export const breakdown = (project: Project, id: string, columns: readonly string[], asked?: string): Job<Breakdown> =>
  Effect.gen(function* () {
    const { id: found, manifest } = yield* findManifest(project, id);
    const groups = yield* withScratch(project.store, breakdownOf(manifest, columns));
    const isScored = (metric: string): boolean => groups.some(({ scores }) => Object.hasOwn(scores, metric));
    const metric = asked ?? manifest.metrics.find(isScored) ?? manifest.main_metric;
    const fault = !isScored(metric) && unfitMetric(manifest, metric);
    if (fault) return yield* fault;
    return {
      manifest: found,
      name: manifest.name,
      metric,
      groups: groups.map((group) => ({ ...group, scores: Rec.map(group.scores, publicScore) })),
      caveats: manifest.caveats,
    };
  });
