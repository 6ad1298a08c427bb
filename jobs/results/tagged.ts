// Gives the leaderboard that a tag names. It is computed from the tag's files alone, so every clone gets the same one.
import * as Effect from "effect/Effect";
import { checkFailed, inputError } from "../../base/errors.ts";
import { warn } from "../../base/warnings.ts";
import { listed, quoted } from "../../base/wording.ts";
import { allSound, readBlob } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { textFreeBlobs } from "../../manifests/saved-values.ts";
import { readTagged, type Tag, tagFile, valuesFolder, withResultBlobs } from "../../manifests/tags.ts";
import { Release } from "../../pipeline/release.ts";
import type { Project } from "../../project/project.ts";
import { aggregate, type LeaderboardWithManifest, leaderboardOf } from "../../report/leaderboard/aggregate.ts";
import { type Aggregation, type AggregationInputs, aggregationInputsOf } from "../../report/leaderboard/aggregation.ts";
import type { JuryHealth, Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import { findAggregation } from "../../report/leaderboard/saved.ts";
import type { Job } from "../in-project.ts";

/** A tag, with the files that it cites. */
export interface OpenTag extends Tag {
  readonly aggregation: Aggregation;
  readonly files: readonly ManifestFile[];
}

/** Each jury's figures, by the id of its result. */
type Juries = Readonly<Record<string, JuryHealth>>;

export const juriesIn = ({ cells }: Leaderboard): Juries =>
  Object.fromEntries(cells.flatMap(({ manifest, jury }) => (jury ? [[manifest, jury]] : [])));

const RESTORE = "Restore it from version control.";

/** Fails if any of the tag's files is missing or was edited, since the leaderboard could then differ without a sign. */
export const openTag = (project: Project, tag: Tag): Job<OpenTag> =>
  Effect.gen(function* () {
    const { shown } = tagFile(project.results, tag);
    const saved = yield* findAggregation(project, tag.leaderboard);
    if (saved === undefined)
      return yield* inputError(
        { file: shown },
        `its leaderboard, ${shortId(tag.leaderboard)}, is not in the suite's folder "leaderboards".`,
        RESTORE,
      );
    const { aggregation } = saved;
    const idsIn = (results: readonly { readonly manifest: string }[]): string =>
      results.map(({ manifest }) => manifest).join();
    if (idsIn(aggregation.results) !== idsIn(tag.results))
      return yield* checkFailed(`${shown} was edited: its results are not those of its leaderboard. ${RESTORE}`);
    const files = yield* Effect.forEach(tag.results, (line) => readTagged(project, tag, line));
    const wanted = [
      ...files.map(({ manifest }) => ({ name: manifest.name, blobs: textFreeBlobs(manifest) })),
      { name: "the juries", blobs: [tag.juries] },
    ];
    const lacking = yield* withResultBlobs(
      project,
      Effect.filter(wanted, ({ blobs }) => allSound(blobs), { negate: true }),
    );
    if (lacking.length > 0)
      return yield* checkFailed(
        `The tag ${quoted(tag.name)} needs the values of ${listed(lacking.map(({ name }) => name))}, which are missing or damaged. Restore ${valuesFolder(project.results, tag.suite).shown} from version control.`,
      );
    return { ...tag, aggregation, files };
  });

/** `layout` replaces the tag's own. */
export const taggedLeaderboard = (
  project: Project,
  { name, aggregation, files, juries }: OpenTag,
  layout: AggregationInputs["layout"] = aggregation.layout,
): Job<LeaderboardWithManifest> =>
  Effect.gen(function* () {
    const inputs = { ...aggregationInputsOf(aggregation), layout };
    const [computed, bytes] = yield* withResultBlobs(project, Effect.all([aggregate(inputs, files), readBlob(juries)]));
    const saved = JSON.parse(bytes.toString()) as Juries;
    const cells = computed.cells.map((cell) => ({ ...cell, jury: saved[cell.manifest] ?? cell.jury }));
    // The manifest names the release that made the tag, so that an upgrade alone doesn't change the leaderboard's id.
    const asTagged = leaderboardOf(inputs, { ...computed, cells }, aggregation.titer);
    if (asTagged.file.aggregation.output === aggregation.output) return asTagged;
    if (layout === aggregation.layout)
      yield* warn(
        `This release computes another leaderboard from the tag ${quoted(name)} than Titer ${aggregation.titer.version} did. The results are the same.`,
      );
    return leaderboardOf(inputs, { ...computed, cells }, yield* Release);
  });
