// Plans one run: it pairs a loaded benchmark with its participants and its metrics, and checks that they suit each other.

import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { computedMetrics } from "../benchmarks/attached.ts";
import { classMeasureError } from "../benchmarks/class-measures.ts";
import { checkMeasurable, metricNamed, pluginMetrics } from "../benchmarks/metric-names.ts";
import type { Model } from "../models/model.ts";
import { listParticipants } from "../models/participant.ts";
import { LATEST_EDITION } from "../stages/edition.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import { SUMMAC } from "../stages/metric/summac.ts";
import type { Benchmark, RunSpec } from "../stages/run-spec.ts";
import { speakersOf } from "../stages/run-spec.ts";
import { moderatorFor } from "./moderator.ts";
import { checkAbilities, checkPrivacy, checkWriters } from "./participant-checks.ts";
import type { Project } from "./project.ts";
import type { SelectedRun } from "./selection.ts";
import { summacFor } from "./summac.ts";

export interface PlannedRun extends RunSpec {
  /** Where the user asked for it. */
  readonly place: Place;
  readonly isOptional: SelectedRun["isOptional"];
}

/** The benchmark's metrics and those that the user added, with the code that computes any that are not built in. */
const metricsFor = (
  project: Project,
  benchmark: Benchmark,
  selected: SelectedRun,
  moderator: Model | undefined,
): Effect.Effect<Pick<RunSpec, "metrics" | "plugged" | "summac">, InputError, Warnings> =>
  Effect.gen(function* () {
    const { model } = selected;
    const { plugins } = project;
    const added = yield* Effect.forEach(selected.addedMetrics, ({ name, place: asked }) =>
      name === benchmark.jury?.metric || (name === JURY_SCORE && benchmark.jury)
        ? Effect.succeed(benchmark.jury.metric)
        : name === JURY_SCORE
          ? inputError(
              asked,
              `${benchmark.file.shown} has no jury.`,
              `Add ${JURY_SCORE} there, with its prompt_file and judges.`,
            )
          : metricNamed({ name, place: asked, role: "added", task: benchmark.mapping.task }, plugins.find),
    );
    const metrics = yield* computedMetrics(benchmark, [...benchmark.metrics, ...added], benchmark.placeOf("metrics"));
    const misfit = classMeasureError(benchmark, metrics, benchmark.placeOf("metrics"));
    if (misfit) return yield* misfit;
    for (const [index, name] of benchmark.metrics.entries()) {
      const asked = { name, place: benchmark.placeOf("metrics", index), role: index === 0 ? "main" : "other" } as const;
      if (metrics.includes(name)) yield* checkMeasurable(asked, model, moderator);
    }
    for (const asked of selected.addedMetrics) yield* checkMeasurable({ ...asked, role: "added" }, model, moderator);
    const plugged = yield* pluginMetrics(metrics, plugins.find);
    // SummaC is slow, so a benchmark that lists it after its main metric doesn't start it.
    const summacPlace =
      benchmark.metrics[0] === SUMMAC
        ? benchmark.placeOf("metrics", 0)
        : selected.addedMetrics.find(({ name }) => name === SUMMAC)?.place;
    const summac = summacPlace && metrics.includes(SUMMAC) ? yield* summacFor(project, summacPlace) : undefined;
    return { metrics, plugged, ...(summac && { summac }) };
  });

export const plannedRun = (
  project: Project,
  benchmark: Benchmark,
  selected: SelectedRun,
): Effect.Effect<PlannedRun, InputError, Warnings> =>
  Effect.gen(function* () {
    const { place, model, maxInstances, sample, trials } = selected;
    const simulated = benchmark.dialogue?.simulated ?? [];
    const writers = [model, ...simulated.map((each) => each.model), ...(benchmark.jury?.judges ?? [])];
    yield* checkWriters(writers, place);
    const moderator = yield* moderatorFor(project, [
      ...benchmark.metrics,
      ...selected.addedMetrics.map(({ name }) => name),
    ]);
    const participants = listParticipants(model, benchmark.jury?.judges, moderator, speakersOf(benchmark));
    yield* checkPrivacy(benchmark.file.shown, benchmark.access, participants, place);
    yield* checkAbilities({ benchmark, model, participants }, place);
    return {
      place,
      isOptional: selected.isOptional,
      benchmark,
      model,
      participants,
      maxInstances,
      sample,
      trials,
      ...(yield* metricsFor(project, benchmark, selected, moderator)),
      edition: LATEST_EDITION,
    };
  });
