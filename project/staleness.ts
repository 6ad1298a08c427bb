// Says which logged results are stale, for the commands that show or archive them. It plans each result's run as the
// project has it today and walks the graph as `status` does, so the two can't disagree. No model is called.

import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { isFile } from "../base/user-file.ts";
import { ignoreWarnings, type Warnings } from "../base/warnings.ts";
import { isStore } from "../cache/folder.ts";
import { withScratchBlobs } from "../cache/scratch.ts";
import { SnapshotsLive } from "../cache/snapshots.ts";
import { type Store, withStore } from "../cache/store.ts";
import { citedParticipants } from "../manifests/cited.ts";
import { describe, describeInputs, describeSettings } from "../manifests/describe.ts";
import { differingNames, type Inputs, namedInputs } from "../manifests/inputs.ts";
import type { CitedModel, Manifest } from "../manifests/manifest.ts";
import type { LogLine } from "../manifests/results.ts";
import { type Gateway, newGateway } from "../models/gateway.ts";
import type { Model } from "../models/model.ts";
import { Tally } from "../models/money/tally.ts";
import { isFromHelm } from "../models/recorded-reply.ts";
import { newWalk, type Walk } from "../pipeline/engine.ts";
import { Release } from "../pipeline/release.ts";
import type { Sources } from "../stages/download/source.ts";
import { evaluate, type GraphError, type GraphServices, prepare } from "../stages/graph.ts";
import { toxicity } from "../stages/metric/built-in/toxicity.ts";
import { Encoder, NO_SAVED_VALUES } from "../stages/metric/encoder.ts";
import { PLUGIN_PREFIX } from "../stages/metric/plugin.ts";
import { SUMMAC } from "../stages/metric/summac.ts";
import { plan } from "./plan.ts";
import type { PlannedRun } from "./planned-run.ts";
import { findModel, type Project } from "./project.ts";
import type { Overrides } from "./selection.ts";
import { sourcesFor } from "./sources.ts";

/** The names of what has changed since a result. It is null if nothing is known to have, but something could not be checked. */
export type Edits = readonly string[] | null;

interface Logged {
  readonly line: Pick<LogLine, "file" | "imported" | "declared">;
  readonly manifest: Manifest;
}

/** What would be run today in a result's place. */
interface Successor {
  readonly run: PlannedRun;
  /** True if the project file gives all of its settings. Otherwise it takes the result's own flags. */
  readonly isDeclared: boolean;
  /** The result's models that the project doesn't know, and that can't be compared. */
  readonly unknown: readonly CitedModel[];
}

type Planning<A> = Effect.Effect<A, never, Warnings>;

/** BERTScore's last digits vary with the processor. */
const TOLERANCE = 1e-5;

/** The flags that the result was run with, as far as its manifest shows them. */
const flagsOf = ({ model, sample, plugins = [], moderator, metrics, summac }: Manifest): Overrides => ({
  salt: model.salt,
  trials: sample.trials,
  metrics: [
    ...plugins.filter(({ kind }) => kind === "metric").map(({ name }) => PLUGIN_PREFIX + name),
    ...(summac ? [SUMMAC] : []),
    ...(moderator ? metrics.filter((metric) => toxicity.metrics.includes(metric)) : []),
  ],
});

const isFor = (manifest: Manifest, { benchmark, model }: PlannedRun): boolean =>
  benchmark.name === manifest.benchmark.name &&
  model.name === manifest.model.name &&
  isDeepStrictEqual({ ...benchmark.arguments }, { ...manifest.arguments });

/** Another sample size makes another run, with another name, so it never outdates this one. */
const hasSampleSizeOf = ({ sample }: Manifest, { maxInstances = Number.POSITIVE_INFINITY }: PlannedRun): boolean =>
  sample.method === "all" ? maxInstances >= sample.rows : maxInstances === (sample.cap ?? sample.instances);

const withSampleOf = ({ sample: { method, cap, instances } }: Manifest, run: PlannedRun): PlannedRun =>
  method === "all" ? { ...run, maxInstances: undefined } : { ...run, maxInstances: cap ?? instances, sample: method };

const runsOf = (project: Project, flags: Overrides): Planning<readonly PlannedRun[]> =>
  Effect.match(plan({ ...project, python: { ...project.python, onlyLooks: true } }, flags), {
    onSuccess: ({ runs }) => runs,
    onFailure: () => [],
  });

const entryOf = ({ root }: Project, { line, manifest }: Logged): string => {
  const path = resolve(root, line.file);
  const given = Object.entries({ ...manifest.arguments, model: manifest.model.name }).map((pair) => pair.join("="));
  return `${isFile(path) ? path : manifest.benchmark.name}:${given.join(",")}`;
};

/** Stands in for a model that is no longer declared, so that the rest of its run can still be planned. */
const placeholderFor = ({ name, api, endpoint }: CitedModel): [string, Model] => [
  name,
  { name, api, endpoint, wireName: name, extraBody: {}, allowPrivate: true },
];

/** A result that the project file doesn't ask for is planned as its entry would be on the command line. */
const plannedAlone = (project: Project, logged: Logged): Planning<Successor | undefined> =>
  Effect.gen(function* () {
    const { manifest } = logged;
    const cited = citedParticipants<CitedModel>(manifest).map(({ model }) => model);
    const unknown = yield* Effect.filter(cited, ({ name }) => Effect.isFailure(findModel(project, name, {})));
    const today = { ...project, models: new Map([...project.models, ...unknown.map(placeholderFor)]) };
    // If the project has no default jury, the result's entry named its own.
    const judges = manifest.jury?.judges.map(({ name }) => name);
    const patient = manifest.simulated?.[0]?.name;
    const file = { placeOf: () => ({}), value: { patient, ...project.file?.value, judges } } as Project["file"];
    const flags = { ...flagsOf(manifest), entries: [entryOf(project, logged)] };
    for (const each of [today, { ...today, file }]) {
      const run = (yield* runsOf(each, flags)).find((planned) => isFor(manifest, planned));
      if (run) return { run: withSampleOf(manifest, run), isDeclared: false, unknown };
    }
    return undefined;
  });

const changedInputs = (manifest: Manifest, { unknown }: Successor, today: Partial<Inputs>): string[] => {
  const inputs: Inputs = { ...manifest, plugins: undefined, tools: undefined, ...today, metrics: manifest.metrics };
  const asCited = (model: Inputs["model"]): Inputs["model"] => unknown.find(({ name }) => name === model.name) ?? model;
  const { model, jury, moderator, simulated } = inputs;
  const compared = {
    ...inputs,
    model: asCited(model),
    jury: jury && { ...jury, judges: jury.judges.map(asCited) },
    ...(moderator && { moderator: asCited(moderator) }),
    ...(simulated && { simulated: simulated.map((each) => ({ ...each, ...asCited(each), speaker: each.speaker })) }),
  };
  // A judge that joins or leaves differs in every setting, and is named once.
  const names = differingNames(namedInputs(manifest), namedInputs(compared)).map((name) =>
    name.replace(/^(judge .+) (endpoint|headers|parameter \S+)$/, "$1"),
  );
  // The sample follows from the data and the benchmark file, so it is named only if it is the cause.
  return [...new Set(names)].filter((name) => name !== "sample" || names.length === 1);
};

/** With the same inputs, a score can still move: through new replies, or a correction in a later release. */
const changedScores = (manifest: Manifest, derived: Manifest, { isDeclared }: Successor): string[] => {
  const isSameRelease = manifest.titer.code === derived.titer.code;
  if (isSameRelease && isDeclared && !isDeepStrictEqual(manifest.metrics, derived.metrics)) return ["metrics"];
  const moved = Object.entries(manifest.scores).some(([metric, { mean, n }]) => {
    const today = derived.scores[metric];
    return today && (today.n !== n || Math.abs((today.mean ?? 0) - (mean ?? 0)) > TOLERANCE);
  });
  return moved ? [isSameRelease ? "replies" : "scoring in Titer"] : [];
};

const walk = (
  manifest: Manifest,
  successor: Successor,
): Effect.Effect<Edits, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const { run, unknown } = successor;
    const edits = changedInputs(manifest, successor, describeInputs(run, yield* prepare(run)));
    if (edits.length > 0) return edits;
    if (unknown.length > 0) return null;
    const evaluated = yield* evaluate(run, new Tally());
    // Replies that this store lacks say nothing about a result that was made with another store.
    if (!evaluated.summary.complete) return [];
    return changedScores(manifest, describe(run, evaluated, yield* Release), successor);
  });

/** If the graph can't be walked, as when the data is not on this machine, only the run's settings are compared. */
const fromSettings = (manifest: Manifest, successor: Successor | undefined): Edits => {
  const edits = successor ? changedInputs(manifest, successor, describeSettings(successor.run)) : [];
  return edits.length > 0 ? edits : null;
};

/** An import is compared only once the project's own runs ask for it. Until then it has no files here to be older than. */
const successorsOf = (
  project: Project,
  results: readonly Logged[],
): Planning<(Successor | "not compared" | undefined)[]> =>
  Effect.gen(function* () {
    const plans = new Map<string, readonly PlannedRun[]>();
    const declaredFor = (manifest: Manifest, flags: Overrides): Planning<PlannedRun[]> =>
      Effect.gen(function* () {
        const key = JSON.stringify(flags);
        const runs = plans.get(key) ?? (yield* runsOf(project, flags));
        plans.set(key, runs);
        return runs.filter((run) => isFor(manifest, run));
      });

    return yield* Effect.forEach(results, (logged) =>
      Effect.gen(function* () {
        const { line, manifest } = logged;
        if (isFromHelm(manifest.model.endpoint)) return "not compared";
        const same = (line.declared ? yield* declaredFor(manifest, {}) : []).find((run) =>
          hasSampleSizeOf(manifest, run),
        );
        if (same) return { run: same, isDeclared: true, unknown: [] };
        const [run] = yield* declaredFor(manifest, flagsOf(manifest));
        if (run) return { run: withSampleOf(manifest, run), isDeclared: false, unknown: [] };
        return line.imported === undefined ? yield* plannedAlone(project, logged) : "not compared";
      }),
    );
  });

const dryRun = (
  project: Project,
  offline: boolean,
): Layer.Layer<Walk | Gateway | Sources | Encoder, never, Store | Warnings> =>
  Layer.mergeAll(
    newWalk(true),
    newGateway({ dryRun: true, offline: true, concurrency: 1, retryFailed: false, batch: false, env: project.env }),
    sourcesFor(project, { offline, locked: true }),
    Layer.succeed(Encoder, { mode: "look up", kept: NO_SAVED_VALUES }),
  );

/**
 * What has changed since each result, in their order. It leaves no store behind in a project that has none. Unless
 * `offline` is set, it downloads pinned data that the store lacks.
 */
export const editsSince = (
  project: Project,
  results: readonly Logged[],
  { offline } = { offline: true },
): Effect.Effect<Edits[], never, Release> =>
  Effect.gen(function* () {
    const successors = yield* successorsOf(project, results);
    const each = <R>(
      compare: (manifest: Manifest, successor: Successor) => Effect.Effect<Edits, GraphError | null, R>,
    ): Effect.Effect<Edits[], never, R> =>
      Effect.forEach(results, ({ manifest }, index) => {
        const successor = successors[index];
        if (successor === "not compared") return Effect.succeed([]);
        if (successor === undefined) return Effect.succeed(null);
        return Effect.orElseSucceed(compare(manifest, successor), () => fromSettings(manifest, successor));
      });

    // The temporary store stands where the real one would, so that private data is copied nowhere else.
    const store = isStore(project.store) ? project.store : `${project.store}-${randomUUID()}`;
    // What the walk writes is thrown away, so looking at results changes nothing in the store.
    const walks = each(walk).pipe(
      Effect.provide(dryRun({ ...project, store }, offline)),
      Effect.provide(Layer.fresh(SnapshotsLive)),
    );
    return yield* withStore(store, withScratchBlobs(walks)).pipe(
      Effect.orElse(() => each(() => Effect.fail(null))),
      Effect.ensuring(Effect.sync(() => store !== project.store && rmSync(store, { recursive: true, force: true }))),
    );
  }).pipe(Effect.provide(ignoreWarnings));
