// Adds a bundle's runs to a project. It restores their benchmarks' files, and makes the titer.yaml entries that run
// them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Rec from "effect/Record";
import { stringify } from "yaml";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { unwritable, userFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed } from "../../base/wording.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { isClassMeasure } from "../../benchmarks/class-measures.ts";
import { peekDefinition } from "../../benchmarks/definition.ts";
import { isInCatalog } from "../../benchmarks/from-catalog.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Index } from "../../cache/sqlite-index.ts";
import { recordedSpec } from "../../manifests/audit/recorded-spec.ts";
import { sourcesOf } from "../../manifests/cited.ts";
import { pinSources, readSourcePins } from "../../manifests/lock.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { Model, Price } from "../../models/model.ts";
import { inRole } from "../../models/participant.ts";
import { reasoningFor } from "../../models/reasoning.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import { targetOf } from "../../models/request.ts";
import type { Release } from "../../pipeline/release.ts";
import { type OwnBenchmark, ownBenchmarks } from "../../project/benchmarks.ts";
import type { Project } from "../../project/project.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";
import { literalRevision } from "../../project/revision.ts";
import { editsSince } from "../../project/staleness.ts";
import type { BundledResult } from "../../report/bundle/index-file.ts";
import { restoreBenchmark } from "../../report/bundle/restore.ts";
import type { Aggregation } from "../../report/leaderboard/aggregation.ts";
import type { RunResult } from "../../report/types.ts";
import { samplingFor } from "../../stages/calls.ts";
import { PLUGIN_PREFIX } from "../../stages/metric/plugin.ts";
import { builtInMetricOf, depthOf } from "../../stages/metric/registry.ts";
import type { RunSpec } from "../../stages/run-spec.ts";
import { restoreRatings } from "./restore-ratings.ts";

export interface Imported {
  readonly suite: string;
  readonly runs: readonly RunResult[];
  readonly bundle: string;
  /** The number of replies that were new to the ledger. */
  readonly replies: number;
  /** The project file and the benchmark files that were written, relative to the project's folder. */
  readonly written: readonly string[];
  /** If the project file already exists, it is left alone, and these are the entries for the user to add to it. */
  readonly to_add: string | null;
}

/**
 * A model's entry for titer.yaml. It never names an API key's variable or sets `allow_private`, because only the user
 * may decide what is sent to a URL that came from someone else.
 */
const modelEntry = (
  { api, endpoint, wireName, extraBody, headersDigest, reasoning, training }: Model,
  price: Price | undefined,
): object => ({
  api,
  ...("revision" in endpoint ? { revision: literalRevision(endpoint.revision) } : endpoint),
  ...("application" in endpoint || "column" in endpoint
    ? { sees: extraBody.sees }
    : {
        model: wireName,
        ...(!isDeepStrictEqual(reasoning, reasoningFor(api, wireName)) && { reasoning: reasoning ?? false }),
        ...(Object.keys(extraBody).length > 0 && { extra_body: extraBody }),
      }),
  ...(headersDigest && { headers: headersDigest }),
  ...(training && { training }),
  ...(price && { price }),
});

const runEntry = ({ benchmark, model, maxInstances, sample, trials, metrics }: RunSpec, path: string): object => {
  const familyKeyOf = (metric: string): unknown =>
    (depthOf(metric) ?? benchmark.sampling.completions) !== benchmark.sampling.completions
      ? metric
      : (builtInMetricOf(metric) ?? (metric.startsWith(PLUGIN_PREFIX) ? metric : undefined));
  // A positive label or several answers bring the clinical measures. Otherwise the run must ask for them.
  const bringsMeasures = benchmark.positiveLabel !== null || benchmark.mapping.multipleAnswers;
  const added = metrics.filter((metric) =>
    isClassMeasure(metric)
      ? !bringsMeasures && benchmark.mapping.task === "classification" && !benchmark.metrics.includes(metric)
      : familyKeyOf(metric) && !benchmark.metrics.some((own) => familyKeyOf(own) === familyKeyOf(metric)),
  );
  const given = Object.entries(benchmark.arguments).map(([name, value]) => `${name}=${value}`);
  return {
    benchmarks: [given.length > 0 ? `${path}:${given.join(",")}` : path],
    models: [model.name],
    ...(maxInstances !== undefined && { max_eval_instances: maxInstances, sample }),
    ...(trials > 1 && { trials }),
    ...(added.length > 0 && { metrics: added }),
  };
};

/** Warnings about the project's own benchmarks and models that have a name from the bundle but other settings. */
const sameNameNotes = (
  project: Project,
  { manifest }: BundledResult,
  own: OwnBenchmark | undefined,
  spec: RunSpec,
): Effect.Effect<string[], never, Release> =>
  Effect.gen(function* () {
    const [found] = own ? yield* editsSince(project, [{ line: { file: "" }, manifest }]) : [];
    const edits = found ?? [];
    const uses = spec.participants.map((each) => ({ model: each.model, sampling: samplingFor(each, spec.benchmark) }));
    const differing = uses.filter(({ model, sampling }) => {
      const declared = project.models.get(model.name);
      return (
        declared?.api !== "huggingface" &&
        declared &&
        !declared.declaredApplication &&
        !isDeepStrictEqual(targetOf(declared, sampling), targetOf(model, sampling))
      );
    });
    const advice = "so runs here may not reuse its replies. Import into an empty folder to get the bundle's own.";
    return [
      ...(edits.length > 0
        ? [
            `This project's ${manifest.benchmark.name} is kept. It differs from the bundle's in its ${listed(edits)}, ${advice}`,
          ]
        : []),
      ...differing.map(({ model }) => `This project's ${model.name} has other settings than the bundle's, ${advice}`),
    ];
  });

/**
 * Pins remote sources in the lock file. The bundle's copies are in the store, so a run finds them and downloads
 * nothing.
 */
const pinRemotes = (
  project: Project,
  { benchmark }: RunSpec,
  { data }: Manifest,
): Effect.Effect<void, InputError | ReadError, Index | Warnings> =>
  Effect.gen(function* () {
    const pinned = yield* readSourcePins(project.lock);
    for (const [index, { origin, cited }] of benchmark.sources.entries()) {
      const { digest, bytes, commit } = data[index] ?? data[0];
      if (origin.kind === "file" || origin.kind === "inline" || pinned[cited]?.digest === digest) continue;
      yield* pinned[cited]
        ? warn(
            `${project.lock.shown} pins other bytes for ${cited} than the bundle has, so runs here may not reuse its replies.`,
          )
        : pinSources(project.lock, { [cited]: { digest, bytes, ...(commit !== undefined && { commit }) } });
    }
  });

export const addToProject = (
  project: Project,
  suite: string,
  results: readonly BundledResult[],
  { prices = {}, choices, ratings }: Partial<Pick<Aggregation, "prices" | "choices" | "ratings">> = {},
): Effect.Effect<Pick<Imported, "written" | "to_add">, InputError | ReadError, Blobs | Index | Warnings | Release> =>
  Effect.gen(function* () {
    const own = yield* ownBenchmarks(project);
    const models = new Map<string, Model>();
    let moderator: Model | undefined;
    let patient: Model | undefined;
    const runs: object[] = [];
    let judges: string[] | undefined;
    const paths = new Map<string, string>();
    const written = new Set<string>();
    // Results imported from HELM are skipped, because the project could not declare the model that gave their replies.
    for (const result of results.filter(({ text, manifest }) => text && !isFromHelm(manifest.model.endpoint))) {
      const { manifest } = result;
      if (!(yield* allSound(manifest.wording ?? []))) {
        yield* warn(
          `${manifest.name} can't be declared without the wording that the bundle left out. Import it again when that can be fetched.`,
        );
        continue;
      }
      const spec = yield* recordedSpec(manifest);
      const { name, access, jury } = spec.benchmark;
      const existing = own.find((benchmark) => benchmark.name === name);
      yield* Effect.forEach(yield* sameNameNotes(project, result, existing, spec), warn);
      if (manifest.model.salt !== undefined)
        yield* warn(`${manifest.name} was run with a salt. Add --salt ${manifest.model.salt} to reuse its replies.`);
      if (existing) continue;
      const isBuiltIn = yield* Effect.promise(() => isInCatalog(spec.benchmark));
      const path = isBuiltIn ? name : yield* restoreBenchmark(project, spec.benchmark);
      if (!isBuiltIn) written.add(path);
      if (jury && !(yield* peekDefinition(spec.benchmark.file))?.metrics?.some((entry) => entry.judges))
        judges = jury.judges.map((judge) => judge.name);
      if (!isBuiltIn && access !== "public")
        yield* warn(`${name} is not marked public, so its folder under benchmarks/ ignores itself in git.`);
      if (!isBuiltIn && CATALOG.some((entry) => entry.name === name))
        yield* warn(
          `In this project, the name ${name} now means ${path}, and not the catalog's. Remove that folder to undo it.`,
        );
      yield* pinRemotes(project, spec, manifest);
      const code = sourcesOf(manifest).flatMap(({ role, file }) => (role === "plug-in" ? [file] : []));
      if (code.length > 0)
        yield* warn(
          `${name} uses plug-ins, which are never installed for you. Read ${listed(code)} in the bundle's data/sources/, and copy them to those paths before you run it.`,
        );
      if ((paths.get(name) ?? path) === path) runs.push(runEntry(spec, path));
      else yield* warn(`${manifest.name} used another version of ${name}, ${path}. Run that in a suite of its own.`);
      paths.set(name, paths.get(name) ?? path);
      patient ??= inRole(spec.participants, "simulated")[0]?.model;
      moderator ??= inRole(spec.participants, "moderator")[0]?.model;
      for (const { model } of spec.participants.filter((each) => each.model.api !== "built-in" && each.role !== "tool"))
        models.set(model.name, { ...model, extraBody: { ...models.get(model.name)?.extraBody, ...model.extraBody } });
    }
    const sheets = yield* restoreRatings(project, ratings, results);
    for (const sheet of sheets) written.add(sheet);
    if (runs.length === 0)
      return { written: sheets, to_add: sheets.length > 0 ? stringify({ ratings: sheets }) : null };

    const undeclared = [...models]
      .filter(([name]) => !project.models.has(name))
      .map(([name, model]) => [name, modelEntry(model, Option.getOrUndefined(Rec.get(prices, name)))]);
    const entries = stringify(
      {
        ...(!project.file && { suite }),
        ...(undeclared.length > 0 && { models: Object.fromEntries(undeclared) }),
        judges,
        ...(patient && !project.file?.value.patient && { patient: patient.name }),
        ...(moderator && !project.file?.value.moderator && { moderator: moderator.name }),
        runs,
        ...(sheets.length > 0 && { ratings: sheets }),
        ...(choices && { leaderboard: Rec.filter(choices, (chosen) => !Rec.isEmptyRecord(chosen)) }),
      },
      { aliasDuplicateObjects: false },
    );
    if (project.file) return { written: [...written], to_add: entries };
    const file = userFile(join(project.root, PROJECT_FILE), project.cwd);
    const heading =
      "# From a bundle. Its recorded replies need no server; check a model's base_url before it makes new calls.\n";
    yield* attempt(
      () => writeFileSync(file.path, heading + entries, { flag: "wx" }),
      (cause) => unwritable(file, cause),
    );
    return { written: [PROJECT_FILE, ...written], to_add: null };
  });
