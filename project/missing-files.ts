// Looks for every source of a plan before any run starts, so that all the files which are missing are listed at once.
// A run that only `medhelm` or `medhelm_public` asks for is left out if it lacks one, and the others go on.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { InputError, inputError, showPlace } from "../base/errors.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { withholding } from "../base/withheld.ts";
import { counted, listed } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { fileResolver } from "../benchmarks/find-files.ts";
import type { BenchmarkFile } from "../benchmarks/schema/benchmark-file.ts";
import { wordingSources } from "../benchmarks/wording.ts";
import { folderOf } from "../models/local/model-files.ts";
import { isRemote, type Source, Sources } from "../stages/download/source.ts";
import type { Downloads } from "./downloads.ts";
import type { PartialPlan, Plan, UnloadedRun } from "./plan.ts";
import type { Project } from "./project.ts";
import type { SelectedRun } from "./selection.ts";

/** A benchmark that can't be run here. */
interface Unavailable {
  readonly benchmark: string;
  readonly reasons: readonly string[];
}

interface Lacking {
  readonly benchmark: string;
  readonly isOptional: boolean;
  readonly errors: readonly InputError[];
}

type Errors = Effect.Effect<InputError[], never, Sources | Warnings>;

const AT_ONCE = { concurrency: 8 };

const HOW_TO_FETCH =
  'To work with no network, run "titer fetch -o DIR" for the same runs on a machine that has one, copy DIR here, and set TITER_MIRROR to it.';

/** An error of any other kind, such as damage to the store, is left for the run itself to repair or report. */
const errorsOf = <R>(attempts: readonly Effect.Effect<unknown, unknown, R>[]): Effect.Effect<InputError[], never, R> =>
  Effect.map(
    Effect.partition(attempts, (each) => each, AT_ONCE),
    ([errors]) => errors.filter((error) => error instanceof InputError),
  );

const dataErrors = (sources: readonly Source[], access: Downloads["access"]): Errors =>
  Effect.flatMap(Sources, ({ obtain }) =>
    errorsOf(sources.filter(isRemote).map((source) => Effect.mapError(obtain(source), withholding(access)))),
  );

/** A catalog benchmark's files are under its `data_path`. If that itself is missing, one error is enough. */
const localErrors = (
  { cwd }: Project,
  { folder, arguments: { data_path }, attached }: SelectedRun,
  { definition, local }: Downloads,
): Effect.Effect<InputError[]> => {
  const dataPath = data_path && resolve(folder, data_path);
  if (definition.origin.kind === "catalog" && !(dataPath && existsSync(dataPath))) return Effect.succeed([]);
  const scoreFiles = new Map(attached.map(({ file }) => [file, resolve(folder, file)]));
  const { findData } = fileResolver(definition, cwd, { dataPath, scoreFiles });
  return errorsOf(local.map(({ written, place }, position) => findData(written, place, position)));
};

/** A benchmark that could not be built lists no sources, so its definition says what else it needs. */
const errorsOfUnloaded = (project: Project, { selected, error }: UnloadedRun): Errors =>
  Effect.gen(function* () {
    const { downloadsOf } = yield* Effect.promise(() => import("./downloads.ts"));
    const errors: InputError[] = [error];
    for (const needs of yield* downloadsOf(project, selected))
      errors.push(
        ...(yield* localErrors(project, selected, needs)),
        ...(yield* errorsOf(needs.wording.map(project.fetch))),
        ...(yield* dataErrors(needs.data, needs.access)),
      );
    return errors;
  }).pipe(Effect.catchAll((other) => Effect.succeed([error, other])));

/** Weights are needed only if they have work to do, so if nothing else is missing, a dry run decides on them later. */
const missingWeights = ({ project, selected }: PartialPlan, offline: boolean): Effect.Effect<InputError[]> =>
  Effect.gen(function* () {
    const { env } = project;
    if (!offline && !env.TITER_MIRROR) return [];
    const { downloadsOf } = yield* Effect.promise(() => import("./downloads.ts"));
    const downloads = yield* Effect.allSuccesses(selected.map((each) => downloadsOf(project, each)));
    return downloads
      .flat()
      .flatMap(({ weights }) => weights)
      .filter((weights) => !existsSync(folderOf(weights, env)))
      .map((weights) =>
        inputError({}, `the weights of ${weights.repository} are not in ${folderOf(weights, env)}.`, ""),
      );
  });

const distinct = (texts: readonly string[]): string[] => [...new Set(texts)].filter(Boolean);

/** Lists each problem once, and then each piece of advice once. */
const listOf = (errors: readonly InputError[]): string => {
  const byProblem = new Map(errors.toReversed().map((error) => [error.problem, error]));
  const lines = distinct(errors.map(({ problem }) => problem)).map((problem) =>
    [showPlace(byProblem.get(problem)?.place ?? {}), problem].filter(Boolean).join(": "),
  );
  const advice = distinct(errors.flatMap(({ fix }) => fix.split(/(?<=\.) (?=[A-Z])/)));
  return [...lines.map((line) => `  ${line}`), advice.join(" ")].join("\n");
};

/** One error for all of them. A single problem keeps its own place. */
export const combined = (errors: readonly [InputError, ...InputError[]], advice = ""): InputError => {
  const [first] = errors;
  const count = distinct(errors.map(({ problem }) => problem)).length;
  if (count === 1) return advice === "" ? first : inputError(first.place, first.problem, `${first.fix} ${advice}`);
  return inputError({}, `${count} things that are needed are missing, or can't be used:\n${listOf(errors)}`, advice);
};

const isAboutFetching = ({ problem }: InputError): boolean => /could not be fetched|must be downloaded/.test(problem);

/** Fails with a list of every file of cited wording that a definition needs and that can't be had. */
export const checkWording = (
  project: Project,
  definition: YamlFile<BenchmarkFile>,
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const [first, ...others] = yield* errorsOf((yield* wordingSources(definition)).map(project.fetch));
    if (first) return yield* combined([first, ...others], HOW_TO_FETCH);
  });

/** The plan without the runs that can't be made here. It fails unless each of those is optional, and some run is left. */
export const withoutUnavailable = (
  planned: PartialPlan,
  { offline }: { readonly offline: boolean },
): Effect.Effect<Plan & { readonly unavailable: readonly Unavailable[] }, InputError, Sources | Warnings> =>
  Effect.gen(function* () {
    const { project, suite, unloaded } = planned;
    const benchmarks = [...new Set(planned.runs.map(({ benchmark }) => benchmark))];
    const found = yield* Effect.forEach(benchmarks, ({ sources, access }) => dataErrors(sources, access), AT_ONCE);
    const errorsByBenchmark = new Map(benchmarks.map((benchmark, index) => [benchmark, found[index] ?? []]));
    const runs = planned.runs.filter(({ benchmark }) => errorsByBenchmark.get(benchmark)?.length === 0);
    const ofUnloaded = yield* Effect.forEach(unloaded, (run) => errorsOfUnloaded(project, run), AT_ONCE);
    const lacking: Lacking[] = [
      ...unloaded.map(({ selected: { file, isOptional } }, index) => ({
        benchmark: file.shown,
        isOptional,
        errors: ofUnloaded[index] ?? [],
      })),
      ...planned.runs.map(({ benchmark, isOptional }) => ({
        benchmark: benchmark.name,
        isOptional,
        errors: errorsByBenchmark.get(benchmark) ?? [],
      })),
    ].filter(({ errors }) => errors.length > 0);

    const [first, ...others] = lacking.flatMap(({ errors }) => errors);
    if (first === undefined) return { project, suite, runs, unavailable: [] };
    const errors = [first, ...others, ...(yield* missingWeights(planned, offline))] as const;
    const advice = errors.some(isAboutFetching) ? HOW_TO_FETCH : "";
    if (runs.length === 0 || lacking.some(({ isOptional }) => !isOptional)) return yield* combined(errors, advice);

    const names = distinct(lacking.map(({ benchmark }) => benchmark)).sort();
    const title = `Leaving out ${counted(names.length, "benchmark")} that can't run here: ${listed(names, names.length)}.`;
    yield* warn(`${title}\n${listOf(errors)} ${advice}`.trimEnd());
    const reasonsFor = (name: string): string[] =>
      distinct(lacking.flatMap((each) => (each.benchmark === name ? each.errors.map(({ problem }) => problem) : [])));
    return { project, suite, runs, unavailable: names.map((name) => ({ benchmark: name, reasons: reasonsFor(name) })) };
  });
