// `titer diff`: compares two results, or two states of a study. A state is a tag, a leaderboard, a bundle or the suite
// as it is now.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { userFile } from "../../base/user-file.ts";
import type { Warnings } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { type Diff, diffResults } from "../../manifests/audit/diff.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { findManifest } from "../../manifests/lookup.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { listedCandidates } from "../../manifests/run-names.ts";
import { findTag, tagsUnder, withResultBlobs } from "../../manifests/tags.ts";
import type { Release } from "../../pipeline/release.ts";
import { findResult } from "../../project/find-result.ts";
import type { Project } from "../../project/project.ts";
import { aggregationIn, defaultLeaderboard, recomputeLeaderboard } from "../../report/bundle/leaderboard.ts";
import { openSoundBundle } from "../../report/bundle/open.ts";
import { readBundle } from "../../report/bundle/read.ts";
import { aggregate, leaderboardOf } from "../../report/leaderboard/aggregate.ts";
import { type AggregationFile, aggregationInputsOf } from "../../report/leaderboard/aggregation.ts";
import { availableOutputsOf } from "../../report/leaderboard/check.ts";
import { diffStudies, type Study, type StudyDiff } from "../../report/study-diff.ts";
import type { Job } from "../in-project.ts";
import { leaderboardFor, surveySuite } from "./leaderboard.ts";
import { openTag, taggedLeaderboard } from "./tagged.ts";
import { findLeaderboard, meansBundle } from "./targets.ts";

/** A bundle's files last only as long as one scratch store, so both studies are loaded inside the comparison's. */
type LoadStudy = Effect.Effect<Study, AuditError | InputError, Blobs | Release | Warnings>;

interface FoundStudy {
  /** The suite that it is compared with if nothing else is named. A bundle's may not be one of this project's. */
  readonly suite: string | undefined;
  readonly load: LoadStudy;
}

const bundledStudy = ({ cwd }: Project, path: string): LoadStudy =>
  Effect.gen(function* () {
    const source = userFile(resolve(cwd, path), cwd);
    const { contents } = yield* openSoundBundle(source);
    const { board, file } = yield* contents.format === 1
      ? defaultLeaderboard(contents)
      : recomputeLeaderboard(contents, yield* aggregationIn(yield* readBundle(source)));
    return { kind: "bundle", name: source.shown, files: contents.results, aggregation: file.aggregation, board };
  });

/** The store may have lost values since the leaderboard was saved. Its columns are then ranked without them. */
const savedStudy = ({ id, aggregation }: AggregationFile, files: readonly ManifestFile[]): LoadStudy =>
  Effect.gen(function* () {
    const available = yield* Effect.forEach(files, ({ manifest }) => availableOutputsOf(manifest));
    const results = aggregation.results.map((cited, index) => ({
      ...cited,
      values: cited.values && available[index]?.values === true,
    }));
    const inputs = { ...aggregationInputsOf(aggregation), results };
    const { board } = leaderboardOf(inputs, yield* aggregate(inputs, files), aggregation.titer);
    return { kind: "leaderboard", name: shortId(id), files, aggregation, board };
  });

/** Gives undefined if the text names no tag, bundle or leaderboard. */
const findStudy = (project: Project, typed: string, suite: string | undefined): Job<FoundStudy | undefined> =>
  Effect.gen(function* () {
    if ((yield* tagsUnder(project.results)).some(({ name }) => name === typed)) {
      const tag = yield* openTag(project, yield* findTag(project, typed, suite));
      const { board } = yield* taggedLeaderboard(project, tag);
      return { suite: tag.suite, load: Effect.succeed({ ...tag, kind: "tag", board }) };
    }
    if (yield* meansBundle(project, typed)) return { suite, load: bundledStudy(project, typed) };
    const saved = yield* findLeaderboard(project, typed);
    if (saved === undefined) return undefined;
    const files = yield* Effect.forEach(saved.aggregation.results, ({ manifest }) => findManifest(project, manifest));
    return { suite: saved.aggregation.suite, load: savedStudy(saved, files) };
  });

const suiteNow = (project: Project, suite: string | undefined): Job<FoundStudy> =>
  Effect.gen(function* () {
    const survey = yield* surveySuite(project, { suite });
    const { board, file } = yield* leaderboardFor(project, survey);
    const study: Study = {
      kind: "suite",
      name: survey.suite,
      files: survey.results,
      aggregation: file.aggregation,
      board,
    };
    return { suite, load: Effect.succeed(study) };
  });

const failNotAStudy = (project: Project, typed: string, alternative: string): Job<never> =>
  Effect.flatMap(tagsUnder(project.results), (tags) => {
    const names = [...new Set(tags.map(({ name }) => name))];
    const known = names.length > 0 ? `The tags are ${listedCandidates(names)}.` : '"titer tag NAME" makes a tag.';
    return inputError({}, `there is no tag, leaderboard or bundle ${quoted(typed)}.`, `${known} ${alternative}`);
  });

export const diff = (project: Project, first: string, second?: string, suite?: string): Job<Diff | StudyDiff> =>
  Effect.gen(function* () {
    const a = yield* findStudy(project, first, suite);
    if (second === undefined && a === undefined)
      return yield* failNotAStudy(project, first, "To compare two results, name both.");
    const b = yield* second === undefined ? suiteNow(project, suite ?? a?.suite) : findStudy(project, second, suite);
    if (a && b)
      return yield* withResultBlobs(
        project,
        Effect.flatMap(Effect.all([a.load, b.load]), (studies) => diffStudies(...studies)),
      );
    if (a || b || second === undefined)
      return yield* failNotAStudy(project, a ? (second ?? "") : first, "One result in a tag is NAME@TAG.");
    const files = yield* Effect.all([findResult(project, first, suite), findResult(project, second, suite)]);
    return yield* withResultBlobs(project, diffResults(...files));
  });
