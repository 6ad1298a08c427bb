// A paired test of two results, on the instances that they share.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { mergedClusters } from "../../base/statistics/clusters.ts";
import { type Interval, meanOf } from "../../base/statistics/moments.ts";
import { type Difference, pairedDifference } from "../../base/statistics/paired.ts";
import { LEVEL } from "../../base/statistics/paired-test.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { JURY_SCORE, juryMetrics } from "../../stages/metric/jury.ts";
import { differences, namedInputs } from "../inputs.ts";
import type { Manifest } from "../manifest.ts";
import type { ManifestFile } from "../manifest-file.ts";
import { observationsOf, unfitMetric } from "./observations.ts";
import type { AuditError } from "./outputs.ts";
import { type Shared, sharedInstances } from "./shared-instances.ts";
import { requireNumbers } from "./values.ts";

export interface Compared {
  readonly manifest: string;
  readonly name: string;
  /** Over the shared instances. */
  readonly mean: number;
  /** The shared instances on which it has the higher value. */
  readonly higher: number;
}

export interface Comparison {
  readonly first: Compared;
  readonly second: Compared;
  readonly metric: string;
  readonly test: Difference["test"];
  readonly n: number;
  readonly clusters: number;
  /** The first's mean less the second's. */
  readonly difference: number;
  readonly ci95: Interval | null;
  readonly p_value: number;
  readonly distinguishable: boolean;
  readonly smallest_detectable_difference: number | null;
  /** What limits the comparison, and then the results' own. */
  readonly caveats: readonly string[];
}

const scaleOf = ({ jury }: Manifest, metric: string): string | undefined =>
  jury && juryMetrics(jury.metric ?? JURY_SCORE, jury.dimensions ?? []).includes(metric)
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

/** Models are what is compared, so only a setting that both have counts. A jury counts only for its own scores. */
const otherInputs = (a: Manifest, b: Manifest, metric: string): string[] => {
  const isJudged = scaleOf(a, metric) !== undefined || scaleOf(b, metric) !== undefined;
  const names = differences(namedInputs(a), namedInputs(b)).flatMap(({ name, first, second }) => {
    if (/^(judge|jury) /.test(name)) return isJudged ? [name.replace(/^judge (?!template$).*/s, "judges")] : [];
    if (!/^model\b/.test(name)) return name === "metrics" ? [] : [name];
    return /^model parameter (?!model$)/.test(name) && first !== null && second !== null ? [name] : [];
  });
  return [...new Set(names)];
};

const PAIRED_BY: Readonly<Record<Shared["by"], string | false>> = {
  id: false,
  content: "Their rows differ, so instances are paired by their content and correct answer, not by their ids.",
  prompts:
    "Their rows differ and are not in this store. Instances are paired by their equal prompts, and their correct answers may differ.",
};

const leftOut = (side: string, { sample }: Manifest, valued: number, paired: number): string | false => {
  const reasons = [
    sample.instances > valued && `${counted(sample.instances - valued, "instance")} with no value`,
    valued > paired && `${counted(valued - paired, "instance")} that the other lacks or has no value for`,
  ].filter((reason) => reason !== false);
  return reasons.length > 0 && `Left out of the ${side}: ${listed(reasons)}.`;
};

/** `asked` is the metric. The default is the first's main one. */
export const compareResults = (
  first: ManifestFile,
  second: ManifestFile,
  asked: string | undefined,
): Effect.Effect<Comparison, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const [a, b] = [first.manifest, second.manifest];
    const metric = asked ?? a.main_metric;
    const fault = unfitMetric(a, metric) ?? unfitMetric(b, metric) ?? mismatchedScales(a, b, metric);
    if (fault) return yield* fault;
    yield* Effect.forEach([a, b], requireNumbers);
    const { by, partnerOf } = yield* sharedInstances(a, b);
    const [ones, others] = [yield* observationsOf(a, metric), yield* observationsOf(b, metric)];
    const byId = new Map(others.map((other) => [other.id, other]));
    const paired = ones.flatMap((one) => {
      const other = byId.get(partnerOf(one.id) ?? "");
      return other ? [{ one, other }] : [];
    });
    if (paired.length === 0)
      return yield* inputError(
        {},
        `${a.name} and ${b.name} share no instance that has a value of ${metric} in both.`,
        'Compare results on the same data and sample. "titer diff" shows how these differ.',
      );

    const clusters = mergedClusters(paired.map(({ one, other }) => [one.cluster, other.cluster]));
    const pairs = paired.map(({ one, other }, index) => ({
      first: one.value,
      second: other.value,
      cluster: clusters[index] ?? index,
    }));
    const found = pairedDifference(pairs);
    const inputs = otherInputs(a, b, metric);
    const caveats = [
      inputs.length > 0 &&
        `${a.model.name === b.model.name ? "They differ" : "Besides the model, they differ"} in: ${inputs.join(", ")}. "titer diff" shows how.`,
      PAIRED_BY[by],
      leftOut("first", a, ones.length, pairs.length),
      leftOut("second", b, others.length, pairs.length),
      ...a.caveats.map((caveat) => (b.caveats.includes(caveat) ? caveat : `For the first: ${caveat}`)),
      ...b.caveats.map((caveat) => !a.caveats.includes(caveat) && `For the second: ${caveat}`),
    ];
    const meanFor = (side: "first" | "second"): number => meanOf(pairs.map((pair) => pair[side]));
    return {
      first: { manifest: first.id, name: a.name, mean: meanFor("first"), higher: found.wins },
      second: { manifest: second.id, name: b.name, mean: meanFor("second"), higher: found.losses },
      metric,
      test: found.test,
      n: pairs.length,
      clusters: found.clusters,
      difference: found.difference,
      ci95: found.ci95,
      p_value: found.p,
      distinguishable: found.p < LEVEL,
      smallest_detectable_difference: found.detectable,
      caveats: caveats.filter((caveat) => caveat !== false),
    };
  });
