// Compares two results with a paired test on the instances that they share.

import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { SIGNIFICANCE_LEVEL } from "../../base/statistics/paired-test.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { inRole } from "../../models/participant.ts";
import { dependsOnPositive } from "../../stages/classes.ts";
import { JURY_SCORE, juryMetrics } from "../../stages/metric/jury.ts";
import { FLIP_RATE, worstCaseOf } from "../../stages/perturbation.ts";
import { hasCorrected } from "../../stages/yes-no.ts";
import { citedParticipants, servedModelsOf } from "../cited.ts";
import { differences, namedInputs } from "../inputs.ts";
import type { CitedModel, Manifest } from "../manifest.ts";
import type { ManifestFile } from "../manifest-file.ts";
import { classesFor } from "./classified.ts";
import type { Comparison } from "./comparison.ts";
import type { AuditError } from "./outputs.ts";
import { pairedScores } from "./paired-scores.ts";
import { type SharedInstances, sharedInstances } from "./shared-instances.ts";
import { perInstanceMetricError, requireValues } from "./values.ts";

/** The jury's scale, or `undefined` if the metric is not scored by a jury. */
const scaleOf = ({ jury }: Manifest, metric: string): string | undefined =>
  jury && juryMetrics(jury.metric ?? JURY_SCORE, jury.dimensions ?? [], hasCorrected(jury.yes_no)).includes(metric)
    ? jury.scale.join(" to ")
    : undefined;

const mismatchedScales = (a: Manifest, b: Manifest, metric: string): InputError | undefined => {
  const [one, other] = [scaleOf(a, metric), scaleOf(b, metric)];
  return one && other && one !== other
    ? inputError(
        {},
        `${metric} runs from ${one} in one result, and from ${other} in the other.`,
        "Judge both on one scale, or give another --metric.",
      )
    : undefined;
};

/** These scores are taken over all of a result's perturbations, so they measure something else for another set. */
const mismatchedPerturbations = (a: Manifest, b: Manifest, metric: string): InputError | undefined => {
  const labelsOf = ({ stability }: Manifest): string =>
    (stability?.perturbations ?? [])
      .map(({ label }) => label)
      .sort()
      .join(", ");
  const isOverAll = metric === FLIP_RATE || metric === worstCaseOf(a.stability?.metric ?? "");
  return isOverAll && labelsOf(a) !== labelsOf(b)
    ? inputError(
        {},
        `${metric} is taken over different perturbations: ${labelsOf(a)} in the first result, and ${labelsOf(b)} in the second.`,
        `Use the score of one that both have, such as ${FLIP_RATE}.NAME.`,
      )
    : undefined;
};

/**
 * Names the inputs whose difference could make the comparison unfair. The models are expected to differ, so a model
 * parameter is listed only if both models set it. The jury's settings matter only for a metric that it scores.
 */
const differingInputs = (a: Manifest, b: Manifest, metric: string): string[] => {
  const isJudged = scaleOf(a, metric) !== undefined || scaleOf(b, metric) !== undefined;
  const names = differences(namedInputs(a), namedInputs(b)).flatMap(({ name, first, second }) => {
    if (/^(judge|jury) /.test(name)) return isJudged ? [name.replace(/^judge (?!template$).*/s, "judges")] : [];
    if (!/^model\b/.test(name)) return name === "metrics" ? [] : [name];
    return /^model parameter (?!model$)/.test(name) && first !== null && second !== null ? [name] : [];
  });
  return [...new Set(names)];
};

/** A provider can serve another model under the same name, and then the difference is not only the one that was meant. */
const servedCaveats = (a: Manifest, b: Manifest, metric: string): string[] => {
  const [ones, others] = [citedParticipants<CitedModel>(a), citedParticipants<CitedModel>(b)];
  return ones.flatMap(({ role, model }) => {
    if (role === "judge" && scaleOf(a, metric) === undefined) return [];
    const same = inRole(others, role).find((other) => other.model.name === model.name)?.model;
    const [before, after] = [servedModelsOf(model), same ? servedModelsOf(same) : ""];
    return before && after && before !== after
      ? [`The server reported another model for ${model.name}: ${before} in the first, and ${after} in the second.`]
      : [];
  });
};

/**
 * Pairing by content leaves out every edited row. If those are most of the rows, the rest are no fair sample: they are
 * the ones that the edit could not have changed.
 */
export const smallRemnant = (a: Manifest, b: Manifest, { by, pairs }: SharedInstances): InputError | undefined => {
  const most = Math.min(a.sample.instances, b.sample.instances);
  return by === "content" && pairs && 2 * pairs.size < most
    ? inputError(
        {},
        `only ${pairs.size} of ${most} instances are the same in both results, which is too few to stand for the rest.`,
        'To pair rows across edits, set "id_field" in the benchmark file to the column that identifies a row, and run again.',
      )
    : undefined;
};

export const PAIRING_CAVEATS: Readonly<Record<SharedInstances["by"], string | false>> = {
  id: false,
  id_field:
    "Their rows differ, so instances are paired by id_field. A pair may differ in its text or its correct answer.",
  content: "Their rows differ, so instances are paired by their content and correct answer, not by their ids.",
  prompts:
    "Their rows differ and are not in this store. Instances are paired by their equal prompts, and their correct answers may differ.",
};

const unpairedCaveat = (
  side: string,
  manifest: Manifest,
  metric: string,
  withValue: number,
  paired: number,
): string | false => {
  const { missing = 0, unavailable = 0, not_applicable = 0 } = manifest.scores[metric] ?? {};
  const without = Math.min(manifest.sample.instances - withValue, missing + unavailable);
  const reasons = [
    without > 0 && `${counted(without, "instance")} with no value`,
    // That sensitivity leaves out the negative instances needs no caveat.
    not_applicable > 0 &&
      !classesFor(manifest, metric) &&
      `${counted(not_applicable, "instance")} that it doesn't apply to`,
    withValue > paired && `${counted(withValue - paired, "instance")} that the other lacks or has no value for`,
  ].filter((reason) => reason !== false);
  return reasons.length > 0 && `Left out of the ${side}: ${listed(reasons)}.`;
};

/** The metric defaults to the main metric of the first result. `known` saves reading the rows to pair them. */
export const compareResults = (
  first: ManifestFile,
  second: ManifestFile,
  requestedMetric: string | undefined,
  known?: SharedInstances,
): Effect.Effect<Comparison, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const [a, b] = [first.manifest, second.manifest];
    const metric = requestedMetric ?? a.main_metric;
    const lacksMetric = (manifest: Manifest): InputError | undefined =>
      classesFor(manifest, metric) && !dependsOnPositive(metric) ? undefined : perInstanceMetricError(manifest, metric);
    const error =
      lacksMetric(a) ?? lacksMetric(b) ?? mismatchedScales(a, b, metric) ?? mismatchedPerturbations(a, b, metric);
    if (error) return yield* error;
    yield* Effect.forEach([a, b], requireValues);
    const shared = known ?? (yield* sharedInstances(a, b));
    const found = yield* pairedScores([a, b], metric, shared);
    if (found === undefined)
      return yield* inputError(
        {},
        `${a.name} and ${b.name} share no instance that has a value of ${metric} in both.`,
        'Compare results on the same data and sample, or set "id_field" to pair edited rows. "titer diff" shows how these differ.',
      );
    const remnant = smallRemnant(a, b, shared);
    if (remnant) return yield* remnant;

    const inputs = differingInputs(a, b, metric);
    const caveats = [
      inputs.length > 0 &&
        `${a.model.name === b.model.name ? "They differ" : "Besides the model, they differ"} in: ${inputs.join(", ")}. "titer diff" shows how.`,
      ...servedCaveats(a, b, metric),
      PAIRING_CAVEATS[shared.by],
      unpairedCaveat("first", a, metric, found.withValue[0], found.n),
      unpairedCaveat("second", b, metric, found.withValue[1], found.n),
      ...a.caveats.map((caveat) => (b.caveats.includes(caveat) ? caveat : `For the first: ${caveat}`)),
      ...b.caveats.map((caveat) => !a.caveats.includes(caveat) && `For the second: ${caveat}`),
    ];
    return {
      first: { manifest: first.id, name: a.name, mean: found.means[0], higher: found.wins },
      second: { manifest: second.id, name: b.name, mean: found.means[1], higher: found.losses },
      metric,
      test: found.test,
      n: found.n,
      clusters: found.clusters,
      difference: found.difference,
      ci95: found.ci95,
      p_value: found.p,
      distinguishable: found.p < SIGNIFICANCE_LEVEL,
      smallest_detectable_difference: found.detectable,
      caveats: caveats.filter((caveat) => caveat !== false),
    };
  });
