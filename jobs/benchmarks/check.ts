// The work of `titer check`: looks for faults in benchmarks and their data, without calling a model.
import * as Effect from "effect/Effect";
import { withStore } from "../../cache/store.ts";
import { builtInModels } from "../../models/transports/built-in.ts";
import { newWalk } from "../../pipeline/engine.ts";
import { withoutUnavailable } from "../../project/missing-files.ts";
import { partialPlan } from "../../project/plan.ts";
import type { Project } from "../../project/project.ts";
import { sourcesFor } from "../../project/sources.ts";
import type { Job } from "../in-project.ts";
import { type CheckReport, checkBenchmark } from "../onboard/check.ts";

export interface CheckFlags {
  readonly show: number;
  readonly offline?: boolean | undefined;
  readonly updateSources?: boolean | undefined;
}

export const check = (
  project: Project,
  entries: readonly string[],
  { show, offline = false, updateSources }: CheckFlags,
): Job<{ readonly ok: boolean; readonly benchmarks: readonly CheckReport[] }> =>
  Effect.gen(function* () {
    // The plan needs a model, and a built-in one may see any benchmark.
    const planned = yield* partialPlan({ ...project, needsJudges: false }, { entries, model: builtInModels[0] });
    const checks = Effect.gen(function* () {
      const { runs, unavailable } = yield* withoutUnavailable(planned, { offline });
      const benchmarks = yield* Effect.forEach(new Set(runs.map(({ benchmark }) => benchmark)), (benchmark) =>
        checkBenchmark(benchmark, show),
      );
      return { ok: unavailable.length === 0 && benchmarks.every(({ ok }) => ok), benchmarks };
    });
    return yield* withStore(
      project.store,
      Effect.provide(checks, [sourcesFor(project, { offline, updateSources }), newWalk(true)]),
    );
  });
