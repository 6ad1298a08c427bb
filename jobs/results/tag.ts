// `titer tag`: names a suite's present results and their leaderboard, or lists the tags.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { within } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import { requireValues } from "../../manifests/audit/values.ts";
import { loggedDates } from "../../manifests/call-dates.ts";
import { saveBlob, saveValues } from "../../manifests/saved-values.ts";
import {
  checkTagName,
  readTag,
  TAG_FORMAT,
  type Tag,
  type TagName,
  tagFile,
  tagsUnder,
  valuesFolder,
  withResultBlobs,
  writeTag,
} from "../../manifests/tags.ts";
import type { Project } from "../../project/project.ts";
import { saveAggregation } from "../../report/leaderboard/saved.ts";
import type { Job } from "../in-project.ts";
import { withCallDates } from "./call-dates.ts";
import { type BoardFlags, leaderboardFor, surveySuite } from "./leaderboard.ts";
import { juriesIn } from "./tagged.ts";

export interface TagSummary extends TagName {
  readonly date: string;
  readonly path: string;
  /** The id of the leaderboard's manifest. */
  readonly leaderboard: string;
  readonly results: readonly { readonly name: string; readonly manifest: string; readonly status: string }[];
}

export interface TagReport extends TagSummary {
  /** False if the tag was already there, and named this same state. */
  readonly created: boolean;
}

const summaryOf = (project: Project, tag: Tag): TagSummary => ({
  name: tag.name,
  suite: tag.suite,
  date: tag.date,
  path: tagFile(project.results, tag).shown,
  leaderboard: tag.leaderboard,
  results: tag.results.map(({ name, manifest, status }) => ({ name, manifest, status })),
});

/** Oldest first. */
export const listTags = (project: Project, suite: string | undefined): Job<{ readonly tags: readonly TagSummary[] }> =>
  Effect.gen(function* () {
    const names = (yield* tagsUnder(project.results)).filter((tag) => suite === undefined || tag.suite === suite);
    const tags = yield* Effect.forEach(names, (name) => readTag(project.results, name));
    return { tags: tags.map((tag) => summaryOf(project, tag)).sort((a, b) => Date.parse(a.date) - Date.parse(b.date)) };
  });

const alreadyExists = (project: Project, tag: TagName): InputError =>
  inputError(
    { file: tagFile(project.results, tag).shown },
    `the tag ${quoted(tag.name)} exists, and a tag is never moved. "titer diff ${tag.name}" says what has changed since.`,
    "Choose another name, or delete that file first.",
  );

export const tagSuite = (
  project: Project,
  name: string,
  flags: Pick<BoardFlags, "suite" | "schemaPath">,
): Job<TagReport> =>
  Effect.gen(function* () {
    yield* checkTagName(name);
    const survey = yield* surveySuite(project, flags);
    const { suite, results } = survey;
    yield* withResultBlobs(
      project,
      Effect.forEach(results, ({ manifest }) => requireValues(manifest)),
    );
    const { board, file } = yield* leaderboardFor(project, survey);

    // Names that differ only in case would be one file on macOS and Windows.
    const taken = (yield* tagsUnder(project.results)).find(
      (tag) => tag.suite === suite && tag.name.toLowerCase() === name.toLowerCase(),
    );
    const earlier = taken && (yield* readTag(project.results, taken));
    if (earlier && (earlier.name !== name || earlier.leaderboard !== file.id))
      return yield* alreadyExists(project, earlier);

    for (const { manifest } of results)
      if (manifest.status === "incomplete") yield* warn(`${manifest.name} is incomplete, and the tag says so.`);
    // The tag's own file is written last, so that a tag never lacks what it cites.
    const folder = valuesFolder(project.results, suite);
    yield* withResultBlobs(
      project,
      Effect.forEach(results, ({ manifest }) => saveValues(folder, manifest)),
    );
    const juries = yield* saveBlob(folder, Buffer.from(`${JSON.stringify(juriesIn(board))}\n`));
    yield* saveAggregation(within(project.results, suite), file);
    if (earlier) return { ...summaryOf(project, earlier), created: false };

    const dated = yield* withCallDates(project, results);
    const tag: Tag = {
      name,
      suite,
      format: TAG_FORMAT,
      date: new Date(yield* Clock.currentTimeMillis).toISOString(),
      leaderboard: file.id as Tag["leaderboard"],
      juries,
      results: dated.map(({ line, manifest, calls }) => ({ ...line, called: loggedDates(manifest, calls) })),
    };
    if (!(yield* writeTag(project.results, tag))) return yield* alreadyExists(project, tag);
    return { ...summaryOf(project, tag), created: true };
  });
