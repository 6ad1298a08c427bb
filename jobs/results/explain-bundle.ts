// `titer explain` on a bundle. The bundle is verified and read in a scratch store, so nothing is imported.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { inputError } from "../../base/errors.ts";
import { userFile } from "../../base/user-file.ts";
import { listed, quoted } from "../../base/wording.ts";
import { hexOf, shortId } from "../../cache/digest.ts";
import { withScratch } from "../../cache/scratch.ts";
import { type InstanceDetail, instanceOf } from "../../manifests/audit/instance.ts";
import { benchmarkTextOf, groupsOf } from "../../manifests/audit/stored-text.ts";
import { MAX_CANDIDATES, runsFitting } from "../../manifests/run-names.ts";
import type { Project } from "../../project/project.ts";
import type { BundledResult } from "../../report/bundle/index-file.ts";
import { defaultLeaderboard } from "../../report/bundle/leaderboard.ts";
import { openSoundBundle } from "../../report/bundle/open.ts";
import type { AggregationFile } from "../../report/leaderboard/aggregation.ts";
import type { Job } from "../in-project.ts";
import type { Lineage } from "./explain.ts";

export type Explained =
  | { readonly leaderboard: AggregationFile }
  | { readonly lineage: Lineage }
  | { readonly instance: InstanceDetail & { readonly manifest: string; readonly name: string } };

/** With no text to go by, every result fits. A whole name wins over an id. */
const resultsFitting = (results: readonly BundledResult[], typed: string | undefined): readonly BundledResult[] => {
  if (typed === undefined) return results;
  const named = runsFitting(
    typed,
    results.map((result) => ({ name: result.manifest.name, result })),
  );
  if (named[0]?.name === typed) return [named[0].result];
  const start = typed.replace(/^sha256:/, "");
  return results.filter((result) => hexOf(result.id).startsWith(start) || named.some((run) => run.result === result));
};

/** With no run, this explains the bundle's leaderboard. An instance needs a run, unless the bundle has only one. */
export const explainBundle = (
  project: Project,
  path: string,
  { run, instance }: { readonly run: string | undefined; readonly instance: string | undefined },
): Job<Explained> =>
  withScratch(
    project.store,
    Effect.gen(function* () {
      const source = userFile(resolve(project.cwd, path), project.cwd);
      const { contents, leaderboard } = yield* openSoundBundle(source, {
        fetching: { ...project, download: false },
      });
      if (run === undefined && instance === undefined)
        return { leaderboard: leaderboard ?? (yield* defaultLeaderboard(contents)).file };

      // A comparison's name holds its benchmark's, so comparisons are searched only if no run fits.
      const runs = resultsFitting(contents.results, run);
      const fitting = runs.length > 0 ? runs : resultsFitting(contents.headToHeads ?? [], run);
      const [file] = fitting;
      if (file === undefined || fitting.length > 1) {
        const names = (file ? fitting : contents.results).map(
          ({ id, manifest }) => `"${manifest.name}" (${shortId(id)})`,
        );
        return yield* inputError(
          { file: source.shown },
          file ? "several of its results could be meant." : `it has no result ${quoted(run ?? "")}.`,
          `After the bundle's path, give one of ${listed(names, MAX_CANDIDATES)}.`,
        );
      }
      const { id, manifest } = file;
      if (instance !== undefined)
        return { instance: { manifest: id, name: manifest.name, ...(yield* instanceOf(manifest, instance)) } };
      const text = yield* Effect.all({ prose: benchmarkTextOf(manifest), groups: groupsOf(manifest) });
      return { lineage: { file, traces: [], statedDates: file.calls ?? {}, ...text } };
    }),
  );
