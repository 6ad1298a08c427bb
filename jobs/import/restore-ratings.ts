// Writes a bundle's ratings as sheets in the project, so that its corrected scores come out the same there.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { csvLine } from "../../base/escaping.ts";
import { unwritable, userFile } from "../../base/user-file.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { Project } from "../../project/project.ts";
import type { CitedRatings } from "../../report/leaderboard/aggregation.ts";
import { codeOf, headingOf, ITEM, isJudged, RATER } from "../../report/leaderboard/jury/items.ts";

/** Gives the sheets' paths from the project's folder. There is one for each result, named after its content. */
export const restoreRatings = (
  { root, cwd }: Project,
  cited: CitedRatings | undefined,
  results: readonly ManifestFile[],
): Effect.Effect<string[], InputError> =>
  Effect.gen(function* () {
    const paths = new Set<string>();
    for (const { manifest: id, ratings } of cited?.results ?? []) {
      const manifest = results.find((result) => result.id === id)?.manifest;
      if (!(manifest && isJudged(manifest))) continue;
      const headings = [ITEM, ...manifest.jury.criteria.map((criterion) => headingOf(criterion, manifest)), RATER];
      const rows = ratings.map(({ instance, scores, rater }) => [
        codeOf(manifest, instance),
        ...scores,
        `rater ${rater}`,
      ]);
      const text = [headings, ...rows].map(csvLine).join("");
      const path = `ratings/${shortId(digestOf(text))}.csv`;
      const file = userFile(join(root, path), cwd);
      yield* attempt(
        (): void => {
          mkdirSync(dirname(file.path), { recursive: true });
          if (!existsSync(file.path)) writeFileSync(file.path, text);
        },
        (cause) => unwritable(file, cause),
      );
      paths.add(path);
    }
    return [...paths];
  });
