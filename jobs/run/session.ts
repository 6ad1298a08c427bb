// What `run` and `status` share: the plan, the open store, and the checks that come before any call.
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { type InputError, inputError, showPlace } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed } from "../../base/wording.ts";
import { canonicalJson } from "../../cache/digest.ts";
import { type Store, withStore } from "../../cache/store.ts";
import { describeInputs, runName } from "../../manifests/describe.ts";
import type { Inputs } from "../../manifests/inputs.ts";
import { type Gateway, newGateway, type Spending } from "../../models/gateway.ts";
import { API_NAMES, type Api } from "../../models/model.ts";
import { PROTOCOLS } from "../../models/protocols.ts";
import { type NodeEvent, newWalk, Walk } from "../../pipeline/engine.ts";
import type { Release } from "../../pipeline/release.ts";
import { type DeclaredRun, declaredRuns } from "../../project/declared-runs.ts";
import { withoutUnavailable } from "../../project/missing-files.ts";
import { type Plan, partialPlan } from "../../project/plan.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import { sourcesFor } from "../../project/sources.ts";
import type { Options, Report } from "../../report/types.ts";
import type { Sources } from "../../stages/download/source.ts";
import { type GraphError, type GraphServices, type Prepared, prepare } from "../../stages/graph.ts";
import { checkModelInputs } from "../../stages/request/check-inputs.ts";
import type { Benchmark } from "../../stages/run-spec.ts";
import { inProject } from "../in-project.ts";
import type { Settings } from "../options.ts";

export interface Observer {
  readonly onWarning?: (text: string) => void;
  readonly onNode?: (event: NodeEvent & { readonly benchmark: string }) => void;
}

export interface Session extends Plan {
  readonly settings: Settings;
  /** The runs that the project file lists, whichever runs the command asks for. */
  readonly declared: readonly DeclaredRun[];
}

export type SessionServices = Store | Sources | Warnings | Release;

export const inSession = <Run, E>(
  options: Options,
  observer: Observer,
  purpose: "look" | "run",
  job: (session: Session) => Effect.Effect<readonly Run[], E, SessionServices>,
): Effect.Effect<Report<Run>, E | GraphError, Release> =>
  inProject(options, observer.onWarning, (project, settings) =>
    Effect.gen(function* () {
      const planned = yield* partialPlan({ ...project, mayDownload: purpose === "run" && !settings.offline }, settings);
      const declared = yield* declaredRuns(project, planned.suite.log);
      const work = Effect.gen(function* () {
        const { unavailable, ...available } = yield* withoutUnavailable(planned, settings);
        const runs = yield* job({ ...available, settings, declared });
        return { suite: planned.suite.name, runs, ...(unavailable.length > 0 && { unavailable }) };
      }).pipe(Effect.provide(sourcesFor(project, settings)));
      if (project.file?.value.remote === undefined || settings.offline) return yield* withStore(project.store, work);
      const { sharing } = yield* Effect.promise(() => import("./sharing.ts"));
      const session = { ...planned, settings, declared };
      const { value: report, unpushed } = yield* withStore(project.store, sharing(session, purpose, work));
      return { ...report, ...(unpushed && { unpushed }) };
    }),
  );

/** A dry run does all that a run would, but makes no call and leaves the action cache as it was. */
export const walkLayer = (
  { settings }: Session,
  dryRun: boolean,
): Layer.Layer<Walk | Gateway | Spending, never, SessionServices> =>
  Layer.merge(newWalk(dryRun), newGateway({ ...settings, dryRun }));

/** The benchmark with its arguments, as an entry writes them. */
export const variantOf = ({ name, arguments: own }: Benchmark): string => {
  const given = Object.entries(own).map((pair) => pair.join("="));
  return given.length === 0 ? name : `${name}:${given.join(",")}`;
};

export const observed =
  ({ benchmark }: PlannedRun, { onNode }: Observer) =>
  <A, E, R>(graph: Effect.Effect<A, E, R>): Effect.Effect<A, E, R | Walk> =>
    Effect.updateService(graph, Walk, (walk) => {
      const variant = variantOf(benchmark);
      return { ...walk, onEvent: (event: NodeEvent): void => onNode?.({ ...event, benchmark: variant }) };
    });

const conflictError = (name: string, first: PlannedRun, second: PlannedRun): InputError =>
  inputError(
    second.place,
    `${name} is also asked for at ${showPlace(first.place)}, with other settings.`,
    "Keep one, or run them in different suites.",
  );

/** Says what the reader inferred about a file, such as its delimiter. A rerun finds the rows cached, and stays quiet. */
const reportInferred = ({ sources }: Benchmark, { rows, examples }: Prepared): Effect.Effect<void, never, Warnings> =>
  Effect.forEach(
    sources,
    ({ shown, part: { label } }) => {
      const read = [rows, examples].find((node) => node?.facts.inferred[label]);
      const inferred = read?.computed ? (read.facts.inferred[label] ?? []) : [];
      return inferred.length > 0 ? warn(`${shown}: ${inferred.join("; ")}.`) : Effect.void;
    },
    { discard: true },
  );

/** A column, or a baseline that picks an option, never reads the prompt, so any media will do. */
const checkMedia = (
  { place, benchmark, model }: PlannedRun,
  types: readonly string[],
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const refusedBy = (api: Api): string[] => types.filter((type) => !PROTOCOLS[api].takes?.includes(type));
    if (model.choosesAmongOptions || model.api === "column") return;
    if (refusedBy(model.api).length > 0) {
      const able = API_NAMES.filter((api) => refusedBy(api).length === 0);
      return yield* inputError(
        place,
        `${benchmark.name} has ${listed(refusedBy(model.api))} inputs, which ${model.name} (${model.api}) can't take.`,
        able.length > 0
          ? `Use a model whose "api" is one of ${able.join(", ")}.`
          : "Convert them to a more common type.",
      );
    }
    if (model.price === undefined && types.some((type) => type.startsWith("audio/")))
      yield* warn(
        `Audio often costs more than text, so the costs of ${model.name} may be too low. Declare its "price".`,
      );
  });

export interface CheckedRun extends PlannedRun {
  readonly inputs: Inputs;
}

/** Takes every run through the free stages, and gives each distinct run once. */
export const checkedRuns = (
  { runs }: Session,
  observer: Observer,
): Effect.Effect<CheckedRun[], GraphError, GraphServices> =>
  Effect.gen(function* () {
    const byName = new Map<string, { run: CheckedRun; settings: string }>();
    for (const run of runs) {
      const prepared = yield* observed(run, observer)(prepare(run));
      yield* reportInferred(run.benchmark, prepared);
      yield* checkMedia(run, prepared.media?.facts.types ?? []);
      yield* checkModelInputs(run, prepared);
      const inputs = describeInputs(run, prepared);
      const name = runName(inputs);
      const settings = canonicalJson([
        prepared.instances.ingredients,
        run.trials,
        run.metrics.toSorted(),
        JSON.stringify(inputs.jury),
      ]);
      const first = byName.get(name) ?? { run: { ...run, inputs }, settings };
      if (first.settings !== settings) return yield* conflictError(name, first.run, run);
      byName.set(name, first);
    }
    return [...byName.values()].map(({ run }) => run);
  });
