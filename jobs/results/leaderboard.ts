// Brings a suite's leaderboard up to date, for the commands that show it.

import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError } from "../../base/errors.ts";
import { userFile, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, listed } from "../../base/wording.ts";
import { type Blobs, readBlob } from "../../cache/blobs.ts";
import type { BlobDigest } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import { isStore } from "../../cache/folder.ts";
import { withScratch } from "../../cache/scratch.ts";
import { withStore } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { Price } from "../../models/model.ts";
import { priceOf } from "../../models/money/prices.ts";
import { runsInProcess } from "../../models/transport.ts";
import { build, newWalk, retryingAfterDamage } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { Keyed } from "../../pipeline/stage.ts";
import { modelNamed } from "../../project/helm/models.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { withFetching } from "../../project/sources.ts";
import { type Edits, editsSince } from "../../project/staleness.ts";
import { type SelectedResult, selectResults } from "../../report/bundle/select.ts";
import {
  type Aggregated,
  aggregate,
  aggregateStage,
  type LeaderboardWithManifest,
  leaderboardOf,
} from "../../report/leaderboard/aggregate.ts";
import type { AggregationFile, AggregationInputs } from "../../report/leaderboard/aggregation.ts";
import { availableOutputsOf } from "../../report/leaderboard/check.ts";
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import { saveAggregation } from "../../report/leaderboard/saved.ts";
import type { Job } from "../in-project.ts";

export interface BoardFlags {
  readonly suite?: string | undefined;
  readonly schemaPath?: string | undefined;
  readonly includeText?: boolean | undefined;
}

interface Current extends SelectedResult {
  readonly edits: Edits;
}

/** A suite's results, with what the project says about them today. */
interface Survey extends Omit<AggregationInputs, "results"> {
  readonly results: readonly Current[];
}

const pricesOf = (project: Project, results: readonly SelectedResult[]): Effect.Effect<AggregationInputs["prices"]> =>
  Effect.gen(function* () {
    const cited = results.flatMap(({ manifest: { model, jury } }) => [model, ...(jury?.judges ?? [])]);
    const prices: [string, Price][] = [];
    for (const name of [...new Set(cited.map((model) => model.name))].sort()) {
      const found = modelNamed(project, name, {});
      const model = found && Either.getOrUndefined(found);
      const price = model && (model.price || !runsInProcess(model)) ? yield* priceOf(model) : undefined;
      if (price) prices.push([name, { input: price.input, output: price.output }]);
    }
    return Object.fromEntries(prices);
  });

/** Wording comes from the store alone, and no store is made for it. */
const withoutNetwork = (project: Project): Project =>
  isStore(project.store)
    ? withFetching(project, { offline: true })
    : { ...project, fetch: () => inputError({}, "there is no store.", "") };

export const surveySuite = (project: Project, flags: BoardFlags): Job<Survey> =>
  Effect.gen(function* () {
    const suite = suiteOf(project, flags.suite);
    const selected = yield* selectResults(project, suite, flags.includeText === true);
    const changes = yield* editsSince(withoutNetwork(project), selected);
    const results = selected.map((result, index) => ({ ...result, edits: changes[index] ?? null }));
    for (const { line, edits } of results)
      if (edits?.length)
        yield* warn(
          `${line.name} is from before the last change to its ${listed(edits)}. "titer run" brings it up to date.`,
        );
    const survey = { suite, results, prices: yield* pricesOf(project, results), layout: null };
    if (flags.schemaPath === undefined) return survey;
    const { readLayout } = yield* Effect.promise(() => import("../../report/leaderboard/helm-schema.ts"));
    const manifests = results.map(({ manifest }) => manifest);
    const schema = userFile(resolve(project.cwd, flags.schemaPath), project.cwd);
    return { ...survey, layout: yield* readLayout(schema, manifests) };
  });

/** A failure is only a warning, so that a report can be made from results that the user may only read. */
export const keepAggregation = (project: Project, file: AggregationFile): Effect.Effect<void, never, Warnings> =>
  Effect.catchAll(saveAggregation(within(project.results, file.aggregation.suite), file), ({ message }) =>
    warn(message),
  );

const requestFor = ({ results, ...survey }: Survey): Effect.Effect<AggregationInputs, StoreError, Blobs> =>
  Effect.map(
    Effect.forEach(results, ({ id, manifest, line, edits }) =>
      Effect.map(availableOutputsOf(manifest), (outputs) => ({
        name: manifest.name,
        manifest: id as BlobDigest,
        imported: (line.imported ?? line.imported_replies) !== undefined,
        edits,
        ...outputs,
      })),
    ),
    (cited) => ({ ...survey, results: cited }),
  );

/** The leaderboard is cached if the project has a store. No store is created for it. */
const leaderboardFor = (project: Project, survey: Survey): Job<LeaderboardWithManifest> =>
  Effect.gen(function* () {
    const release = yield* Release;
    const afresh = Effect.flatMap(requestFor(survey), (request) =>
      Effect.map(aggregate(request, survey.results), (aggregated) => leaderboardOf(request, aggregated, release)),
    );
    const cached = Effect.gen(function* () {
      const config = yield* requestFor(survey);
      // A manifest's id covers its bytes and its outputs.
      const files = new Keyed(
        survey.results.map(({ id }) => id),
        survey.results,
      );
      const { output } = yield* build(aggregateStage, {
        label: "leaderboard",
        config: { ...config, files },
        inputs: {},
      });
      return leaderboardOf(config, JSON.parse((yield* readBlob(output)).toString()) as Aggregated, release);
    }).pipe(retryingAfterDamage, Effect.provide(newWalk(false)));
    return yield* isStore(project.store) ? withStore(project.store, cached) : withScratch(project.store, afresh);
  });

/** `use` can read the store's blobs. Each result says whether its text may be shown. */
export const withBoard = <A, E, R>(
  project: Project,
  flags: BoardFlags,
  use: (board: Leaderboard, results: readonly SelectedResult[]) => Effect.Effect<A, E, R | Blobs>,
): Effect.Effect<A, E | InputError | AuditError, Exclude<R, Blobs> | Warnings | Release> =>
  Effect.gen(function* () {
    const survey = yield* surveySuite(project, flags);
    const { board, file } = yield* leaderboardFor(project, survey);
    yield* keepAggregation(project, file);
    const lacking = file.aggregation.results.filter(({ values }) => !values).length;
    if (lacking > 0)
      yield* warn(
        `This store lacks the values of ${counted(lacking, "result")}, so models are compared there without pairing. Point TITER_STORE at the store that made them, or "titer run" to make them again.`,
      );
    return yield* withScratch(project.store, use(board, survey.results));
  });
