// Attached metrics: those whose scores were made outside Titer, such as ratings by people, and are read from a file.
import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import { quoted } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { juryMetrics } from "../stages/metric/jury.ts";
import { metricsOf } from "../stages/metric/kinds/reference.ts";
import { PLUGIN_PREFIX } from "../stages/metric/plugin.ts";
import { builtInMetricOf, F1_METRICS } from "../stages/metric/registry.ts";
import type { Attached, Benchmark } from "../stages/run-spec.ts";
import { hasCorrected } from "../stages/yes-no.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

export const ATTACHED_NAME = /^[A-Za-z][\w.@=+-]{0,99}$/;

/** The files of attached scores. Each is listed once, with the key of the first metric that names it. */
export const attachedFiles = ({ metrics }: BenchmarkFile): { entry: { path: string }; key: KeyPath }[] =>
  (metrics ?? []).flatMap(({ attached }, index, all) =>
    attached && all.findIndex((other) => other.attached?.file === attached.file) === index
      ? [{ entry: { path: attached.file }, key: ["metrics", index, "attached", "file"] }]
      : [],
  );

export const readAttached = ({ value, placeOf }: YamlFile<BenchmarkFile>): Effect.Effect<Attached[], InputError> =>
  Effect.gen(function* () {
    const entries = value.metrics ?? [];
    const files = attachedFiles(value).map(({ entry }) => entry.path);
    const read: Attached[] = [];
    for (const [index, { name, attached, ...others }] of entries.entries()) {
      if (attached === undefined) continue;
      const fail = (key: KeyPath, problem: string, fix: string): InputError =>
        inputError(placeOf("metrics", index, ...key), problem, fix);
      const [extra] = Object.keys(others);
      if (extra !== undefined)
        return yield* fail([extra], `${quoted(extra)} doesn't go with "attached".`, "Remove it.");
      if (!ATTACHED_NAME.test(name) || name.startsWith(PLUGIN_PREFIX))
        return yield* fail(["name"], `a metric can't be called ${quoted(name)}.`, "Use letters, digits and _.");
      if (entries.filter((other) => other.name === name).length > 1)
        return yield* fail(["name"], `${name} is listed twice.`, "Keep one, or rename the attached one.");
      const { file, source, range } = attached;
      if (range && range[0] >= range[1])
        return yield* fail(
          ["attached", "range"],
          "the range doesn't rise.",
          "Put the lowest score first, like [1, 5].",
        );
      read.push({ metric: name, source, range, file: files.indexOf(file) });
    }
    return read;
  });

/**
 * The metrics among `names` that Titer computes. It is an error for an attached metric to have the name of a computed
 * one, even one that is only reported beside a metric that was asked for.
 */
export const computedMetrics = (
  { attached, jury, sampling }: Benchmark,
  names: readonly string[],
  place: Place,
): Effect.Effect<string[], InputError> => {
  const computed = [...new Set(names)].filter((name) => !attached.some(({ metric }) => metric === name));
  const reported = [
    ...computed
      .flatMap((name) => builtInMetricOf(name) ?? [])
      .flatMap((family) => metricsOf(family, sampling.completions)),
    ...(jury ? juryMetrics(jury.metric, jury.dimensions, hasCorrected(jury.yesNo)) : []),
  ];
  const clash = attached.find(({ metric }) => reported.includes(F1_METRICS.includes(metric) ? "accuracy" : metric));
  return clash
    ? inputError(
        place,
        `${clash.metric} is attached, and is also computed here.`,
        "Give the attached one another name.",
      )
    : Effect.succeed(computed);
};
