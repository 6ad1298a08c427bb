// Reads the gates in titer.yaml, and finds the results that each one is about.
import * as Effect from "effect/Effect";
import { type CheckFailed, type InputError, inputError } from "../../base/errors.ts";
import { within } from "../../base/user-file.ts";
import type { Warnings } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { type ManifestFile, readManifest } from "../../manifests/manifest-file.ts";
import type { LogLine } from "../../manifests/results.ts";
import { listedCandidates, runsFitting } from "../../manifests/run-names.ts";
import { findTag, readTagged, type Tag } from "../../manifests/tags.ts";
import type { Project } from "../../project/project.ts";
import { type GateEntry, PROJECT_FILE } from "../../project/project-file.ts";
import { isOwnSuite, readSuite } from "../../project/suite.ts";

export interface SelectedGate {
  readonly entry: GateEntry;
  /** The run's latest result, if the suite has one. */
  readonly current: (ManifestFile & { readonly line: LogLine }) | undefined;
  /** The run's result in the tag that `against` names, if the tag has one. */
  readonly tagged: ManifestFile | undefined;
}

/** The problem with a gate's keys and its fix, or `undefined` if they go together. */
const faultIn = ({ at_least, at_most, against, margin }: GateEntry): [string, string] | undefined => {
  if (margin !== undefined && against === undefined)
    return ['this gate has a "margin", but no tag to compare with.', 'Add "against: TAG".'];
  if ((at_least ?? at_most ?? against) === undefined)
    return ["this gate checks nothing.", 'Add "at_least", "at_most" or "against".'];
  return at_least !== undefined && at_most !== undefined && at_least > at_most
    ? ['"at_least" is above "at_most", so no score could pass.', "Correct one of them."]
    : undefined;
};

const hasSampleSize = (name: string): boolean => name.includes("max_eval_instances=");

/**
 * A gate that spells out a run's whole name means that run. If it has no result, neither a pilot nor a model whose name
 * only starts in the same way may pass in its place.
 */
const fitting = <Run extends { readonly name: string }>(typed: string, runs: readonly Run[]): Run[] => {
  const isSameRun = ({ name }: Run): boolean =>
    hasSampleSize(name) === hasSampleSize(typed) && (!name.startsWith(typed) || `${name},`.startsWith(`${typed},`));
  return runsFitting(typed, runs).filter((run) => !/:.*model=./.test(typed) || isSameRun(run));
};

const withoutSampleSize = (name: string): string => name.replace(/(?<=[:,])max_eval_instances=\d+,/, "");

/** A run's name changes with its model's name and its sample size, so the gate's own words are tried too. */
const lineIn = ({ results }: Tag, name: string, typed: string): LogLine | undefined => {
  const alike = fitting(typed, results);
  return results.find((line) => line.name === name) ?? (alike.length === 1 ? alike[0] : undefined);
};

export const selectGates = (
  project: Project,
  suite: string,
): Effect.Effect<SelectedGate[], InputError | CheckFailed, Warnings> =>
  Effect.gen(function* () {
    const { file, results } = project;
    if (!file?.value.gates?.length)
      return yield* inputError(
        { file: PROJECT_FILE },
        "there are no gates, so nothing would be checked.",
        'Add some, like "gates: [{ run: RUN, at_least: 0.9 }]".',
      );
    const { lines, missing, unlisted } = yield* readSuite(project, suite);
    const runs = [...lines, ...missing.map((name) => ({ name }))];
    const declared = isOwnSuite(project, suite) ? runs.filter(({ name }) => !unlisted.includes(name)) : [];

    return yield* Effect.forEach(file.value.gates, (entry, index) =>
      Effect.gen(function* () {
        const fault = faultIn(entry);
        if (fault) return yield* inputError(file.placeOf("gates", index), ...fault);
        const fits = fitting(entry.run, runs);
        // The sample size that titer.yaml gives a run is in its name, and the gate need not repeat it.
        const sampled = fitting(
          entry.run,
          declared.map((run) => ({ name: withoutSampleSize(run.name), run })),
        ).map(({ run }) => run);
        const names = (fits.length > 0 ? fits : sampled).map(({ name }) => name);
        if (names.length > 1)
          return yield* inputError(
            file.placeOf("gates", index, "run"),
            `${quoted(entry.run)} fits several runs: ${listedCandidates(names)}.`,
            "Give more of the name, with a gate for each run.",
          );
        const { against } = entry;
        const tag =
          against === undefined
            ? undefined
            : yield* Effect.orElse(findTag(project, against, suite), () => findTag(project, against));
        const line = lines.find(({ name }) => name === names[0]);
        if (line === undefined) return { entry, current: undefined, tagged: undefined };
        const current = yield* readManifest(within(within(results, suite), manifestName(line.manifest)));
        const earlier = tag && lineIn(tag, line.name, entry.run);
        return { entry, current: { ...current, line }, tagged: earlier && (yield* readTagged(project, tag, earlier)) };
      }),
    );
  });
