// Brings a suite's leaderboard up to date, or gives a tag's, for the commands that show it.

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
import { withStore } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { findTag, withResultBlobs, withTaggedValues } from "../../manifests/tags.ts";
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
import { type SelectedResult, selectLines, selectResults } from "../../report/bundle/select.ts";
import {
  type Aggregated,
  aggregate,
  aggregateStage,
  type LeaderboardWithManifest,
  leaderboardOf,
} from "../../report/leaderboard/aggregate.ts";
import {
  type AggregationFile,
  type AggregationInputs,
  aggregationInputsOf,
} from "../../report/leaderboard/aggregation.ts";
import { availableOutputsOf } from "../../report/leaderboard/check.ts";
import { choicesFor } from "../../report/leaderboard/choices.ts";
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import { saveAggregation } from "../../report/leaderboard/saved.ts";
import type { Job } from "../in-project.ts";
import { type OpenTag, openTag, taggedLeaderboard } from "./tagged.ts";

export interface BoardFlags {
  readonly suite?: string | undefined;
  readonly tag?: string | undefined;
  readonly schemaPath?: string | undefined;
  readonly includeText?: boolean | undefined;
}

interface Current extends SelectedResult {
  readonly edits: Edits;
}

/** A suite's results, with what the project says about them today, or said when a tag was made. */
interface Survey extends Omit<AggregationInputs, "results"> {
  readonly results: readonly Current[];
  readonly tag?: OpenTag;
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

/** The code that reads ratings is loaded only for a project that declares some. */
const ratingsFor = (
  project: Project,
  suite: string,
  results: readonly SelectedResult[],
): Job<AggregationInputs["ratings"]> =>
  project.file?.value.ratings === undefined
    ? Effect.succeed(undefined)
    : Effect.flatMap(
        Effect.promise(() => import("./jury-ratings.ts")),
        ({ citeDeclaredRatings }) => withResultBlobs(project, citeDeclaredRatings(project, suite, results)),
      );

const surveyToday = (project: Project, flags: BoardFlags): Job<Survey> =>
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
    const choices = yield* choicesFor(
      project.file?.value.leaderboard,
      results.map(({ manifest }) => manifest),
      (...path) => project.file?.placeOf("leaderboard", ...path) ?? {},
    );
    const [prices, ratings] = [yield* pricesOf(project, results), yield* ratingsFor(project, suite, results)];
    return { suite, results, prices, layout: null, ...(choices && { choices }), ...(ratings && { ratings }) };
  });

/** Whose text may be shown is still decided today, so a benchmark that has become private stays hidden. */
const surveyTag = (project: Project, name: string, flags: BoardFlags): Job<Survey> =>
  Effect.gen(function* () {
    const tag = yield* openTag(project, yield* findTag(project, name, flags.suite));
    const selected = yield* selectLines(project, tag.suite, tag.results, flags.includeText === true);
    const inputs = aggregationInputsOf(tag.aggregation);
    const results = selected.map((result, index) => ({ ...result, edits: inputs.results[index]?.edits ?? null }));
    for (const { line, edits } of results)
      if (edits?.length)
        yield* warn(`${line.name} was stale when it was tagged, after a change to its ${listed(edits)}.`);
    return { ...inputs, results, tag };
  });

export const surveySuite = (project: Project, flags: BoardFlags): Job<Survey> =>
  Effect.gen(function* () {
    const survey = yield* flags.tag === undefined ? surveyToday(project, flags) : surveyTag(project, flags.tag, flags);
    if (flags.schemaPath === undefined) return survey;
    const { readLayout } = yield* Effect.promise(() => import("../../report/leaderboard/helm-schema.ts"));
    const manifests = survey.results.map(({ manifest }) => manifest);
    const schema = userFile(resolve(project.cwd, flags.schemaPath), project.cwd);
    return { ...survey, layout: yield* readLayout(schema, manifests) };
  });

/** A failure is only a warning, so that a report can be made from results that the user may only read. */
export const keepAggregation = (project: Project, file: AggregationFile): Effect.Effect<void, never, Warnings> =>
  Effect.catchAll(saveAggregation(within(project.results, file.aggregation.suite), file), ({ message }) =>
    warn(message),
  );

const requestFor = ({ results, ...survey }: Omit<Survey, "tag">): Effect.Effect<AggregationInputs, StoreError, Blobs> =>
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
export const leaderboardFor = (project: Project, { tag, ...survey }: Survey): Job<LeaderboardWithManifest> =>
  Effect.gen(function* () {
    if (tag) return yield* taggedLeaderboard(project, tag, survey.layout);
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
    return yield* isStore(project.store)
      ? withStore(project.store, withTaggedValues(project.results, cached))
      : withResultBlobs(project, afresh);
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
    return yield* withResultBlobs(project, use(board, survey.results));
  });
