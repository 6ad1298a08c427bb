// Turns a selection into runs, and refuses any that must not go ahead.

import * as Effect from "effect/Effect";
import { isPrivate } from "../base/access.ts";
import { type InputError, inputError, type Place } from "../base/input-error.ts";
import { type Notes, warn } from "../base/notes.ts";
import { type UserFile, within } from "../base/user-file.ts";
import { quoted } from "../base/wording.ts";
import { type Arguments, argumentSets } from "../benchmarks/arguments.ts";
import { computedAmong } from "../benchmarks/attached.ts";
import { type Location, loadBenchmark, peekBenchmark, readDefinition } from "../benchmarks/benchmark.ts";
import { loadFromCatalog } from "../benchmarks/from-catalog.ts";
import { checkMeasurable, metricNamed, pluggedAmong } from "../benchmarks/metric-names.ts";
import { type LogLine, readLog } from "../manifests/results.ts";
import { listParticipants } from "../models/participant.ts";
import { PROTOCOLS } from "../models/protocols.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import type { Benchmark, RunSpec } from "../stages/run-spec.ts";
import { checkHelmArguments } from "./helm/arguments.ts";
import { identityOf, relocate } from "./locate.ts";
import { checkWriters, moderatorFor } from "./moderator.ts";
import { type Project, suiteOf } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { type Overrides, type Selected, select } from "./selection.ts";

export interface PlannedRun extends RunSpec {
  /** Where the user asked for it. */
  readonly place: Place;
}

export interface Plan {
  readonly project: Project;
  readonly suite: { readonly name: string; readonly folder: UserFile; readonly log: readonly LogLine[] };
  readonly runs: readonly PlannedRun[];
}

const nameTaken = (benchmark: Benchmark, other: UserFile): InputError =>
  inputError(
    benchmark.placeOf("name"),
    `${benchmark.file.shown} and ${other.shown} are both named ${quoted(benchmark.name)}, so one's results would displace the other's.`,
    "Give one another name.",
  );

/** A file that ran under this name before and still declares it. One that was only moved is gone from there. */
const earlierNamesake = (
  project: Project,
  log: readonly LogLine[],
  benchmark: Benchmark,
  own: string,
): Effect.Effect<Location | undefined> =>
  Effect.gen(function* () {
    for (const way of new Set(log.filter((line) => line.benchmark === benchmark.name).map(({ file }) => file))) {
      const other = yield* relocate(project, way);
      if (other && identityOf(other) !== own && (yield* peekBenchmark(other))?.name === benchmark.name) return other;
    }
    return undefined;
  });

const plannedRun = (
  project: Project,
  benchmark: Benchmark,
  selected: Selected,
): Effect.Effect<PlannedRun, InputError, Notes> =>
  Effect.gen(function* () {
    const { place, model, maxInstances, sample, trials } = selected;
    const { plugins } = project;
    const writers = [model, ...(benchmark.jury?.judges ?? [])];
    yield* checkWriters(writers, place);
    const moderator = yield* moderatorFor(project, [
      ...benchmark.metrics,
      ...selected.addedMetrics.map(({ name }) => name),
    ]);
    const participants = listParticipants(model, benchmark.jury?.judges, moderator);
    const outsider = participants.find((each) => !each.model.allowPrivate)?.model;
    if (isPrivate(benchmark.access) && outsider) {
      const problem = `${benchmark.file.shown} is ${benchmark.access}, and ${outsider.name} may not see private text.`;
      return yield* inputError(place, problem, `If it may, set "allow_private: true" for it in ${PROJECT_FILE}.`);
    }
    if (benchmark.sampling.completions > 1 && !PROTOCOLS[model.api].severalCompletions) {
      const problem = `${benchmark.file.shown} asks for several completions, and ${model.name} (${model.api}) gives one per request.`;
      return yield* inputError(place, problem, 'Remove "completions", and use --trials instead.');
    }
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
    const metrics = yield* computedAmong(benchmark, [...benchmark.metrics, ...added], benchmark.placeOf("metrics"));
    for (const [index, name] of benchmark.metrics.entries()) {
      const asked = { name, place: benchmark.placeOf("metrics", index), role: index === 0 ? "main" : "other" } as const;
      if (metrics.includes(name)) yield* checkMeasurable(asked, model, moderator);
    }
    for (const asked of selected.addedMetrics) yield* checkMeasurable({ ...asked, role: "added" }, model, moderator);
    const plugged = yield* pluggedAmong(metrics, plugins.find);
    return { place, benchmark, model, participants, maxInstances, sample, trials, metrics, plugged };
  });

const salted = (run: PlannedRun, salt: string): PlannedRun => ({
  ...run,
  model: { ...run.model, salt },
  participants: run.participants.map(({ role, model }) => ({ role, model: { ...model, salt } })),
});

export const plan = (
  project: Project,
  flags: Overrides & { readonly suite?: string | undefined },
): Effect.Effect<Plan, InputError, Notes> =>
  Effect.gen(function* () {
    const name = suiteOf(project, flags.suite);
    const folder = within(project.results, name);
    const log = yield* readLog(folder);

    const holders = new Map<string, Location>();
    const load = ({ file, juryConfig }: Selected, given: Arguments): Effect.Effect<Benchmark, InputError, Notes> =>
      Effect.gen(function* () {
        const benchmark = yield* loadBenchmark(project, file, given, { juryConfig });
        const holder =
          holders.get(benchmark.name) ?? (yield* earlierNamesake(project, log, benchmark, identityOf(file))) ?? file;
        holders.set(benchmark.name, holder);
        return identityOf(holder) === identityOf(file) ? benchmark : yield* nameTaken(benchmark, holder);
      });

    const loaded = new Map<string, Benchmark[]>();
    const benchmarksOf = (selected: Selected): Effect.Effect<Benchmark[], InputError, Notes> =>
      Effect.gen(function* () {
        const { file, place, folder: base, juryConfig, attached } = selected;
        const key = JSON.stringify([identityOf(file), selected.arguments, base, juryConfig, attached]);
        if (!loaded.has(key)) yield* checkHelmArguments(project, selected);
        const benchmarks =
          loaded.get(key) ??
          ("entry" in file && file.entry ? yield* loadFromCatalog(project, file.entry, selected) : undefined) ??
          (yield* Effect.forEach(yield* argumentSets(yield* readDefinition(file), selected.arguments, place), (given) =>
            load(selected, given),
          ));
        loaded.set(key, benchmarks);
        return benchmarks;
      });

    const { numTrainTrials = 1, salt } = flags;
    const runs: PlannedRun[] = [];
    for (const selected of yield* select(project, flags)) {
      const benchmarks = [...(yield* benchmarksOf(selected))];
      const resamples = selected.arguments.train_trial === undefined && benchmarks.some(({ fewShot }) => fewShot);
      for (let trial = 1; resamples && trial < numTrainTrials; trial++) {
        const drawn = yield* benchmarksOf({
          ...selected,
          arguments: { ...selected.arguments, train_trial: `${trial}` },
        });
        benchmarks.push(...drawn.filter(({ fewShot }) => fewShot));
      }
      runs.push(...(yield* Effect.forEach(benchmarks, (benchmark) => plannedRun(project, benchmark, selected))));
    }
    if (salt === undefined) return { project, suite: { name, folder, log }, runs };
    yield* warn(`Only replies under the salt ${salt} are used. To use them again, or to go on, pass --salt ${salt}.`);
    return { project, suite: { name, folder, log }, runs: runs.map((run) => salted(run, salt)) };
  });
