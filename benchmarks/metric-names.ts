// Checks a metric that a user asks for: that it exists, fits the task, and can be computed for the model.

import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place, showPlace } from "../base/errors.ts";
import type { Metric } from "../base/plugin-types.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import type { Model } from "../models/model.ts";
import { isExtractionScore } from "../stages/extraction.ts";
import { classification } from "../stages/metric/built-in/classification.ts";
import { value } from "../stages/metric/built-in/value.ts";
import { METRICS, RUNTIME, whyUnavailable } from "../stages/metric/listing.ts";
import { PLUGIN_PREFIX } from "../stages/metric/plugin.ts";
import { builtInMetricOf } from "../stages/metric/registry.ts";
import { SUMMAC } from "../stages/metric/summac.ts";
import type { Plugin } from "../stages/plugin.ts";
import type { Task } from "../stages/task.ts";
import { isClassMeasure } from "./class-measures.ts";
import type { FindPlugin } from "./plugins/plugins.ts";

const KNOWN = METRICS.map(({ name }) => name);
export const BERT_SCORE = /^BERTScore-[PRF]$/;

interface AskedMetric {
  readonly name: string;
  readonly place: Place;
  /**
   * `main` is the definition's first metric, and `other` is any later one, which never stops a run. `added` is one
   * that the user asked for in this run, with a flag or in the project file.
   */
  readonly role: "main" | "other" | "added";
  readonly task: Task | null;
}

const pluginOf = (metric: string, place: Place, findPlugin: FindPlugin): Effect.Effect<Plugin<Metric>, InputError> =>
  findPlugin("metric", metric.slice(PLUGIN_PREFIX.length), place);

export const pluginMetrics = (
  metrics: readonly string[],
  findPlugin: FindPlugin,
): Effect.Effect<Plugin<Metric>[], InputError> =>
  Effect.forEach([...new Set(metrics)].filter((metric) => metric.startsWith(PLUGIN_PREFIX)).sort(), (metric) =>
    pluginOf(metric, {}, findPlugin),
  );

/** Checks a metric's name, and gives the name of the metric to compute for it. */
export const metricNamed = (
  { name, place, role, task }: AskedMetric,
  findPlugin: FindPlugin,
): Effect.Effect<string, InputError, Warnings> =>
  Effect.gen(function* () {
    if (name.startsWith(PLUGIN_PREFIX)) return yield* Effect.as(pluginOf(name, place, findPlugin), name);
    if (isClassMeasure(name)) return name;
    if (isExtractionScore(name))
      return task === "extraction"
        ? name
        : yield* inputError(place, `${name} needs "task: extraction".`, "Set it, or use another metric.");
    if (builtInMetricOf(name) === classification && task !== "classification")
      return yield* inputError(
        place,
        `${name} needs "task: classification" and its labels.`,
        "For other tasks, use choice_match or value_match.",
      );
    if (builtInMetricOf(name) === value && task === "multiple_choice")
      return yield* inputError(place, `${name} would compare a letter with an option's text.`, "Use choice_match.");
    if (!KNOWN.includes(name) && !builtInMetricOf(name)) {
      const isPlugin = yield* Effect.isSuccess(findPlugin("metric", name, place));
      return yield* inputError(
        place,
        `there is no metric ${quoted(name)}.`,
        isPlugin
          ? `Write ${PLUGIN_PREFIX}${name} for the plug-in's.`
          : (didYouMean(name, KNOWN) ?? 'Use one that "titer list" shows, such as exact_match, rouge_l or jury_score.'),
      );
    }
    if (name === RUNTIME && role === "main")
      return yield* inputError(
        place,
        `${name} is shown beside a result, and is no score.`,
        "Put another metric first.",
      );
    if (BERT_SCORE.test(name) && role === "other") {
      // HELM accepts such a file. Without a GPU it computes only ROUGE and doesn't say so, so this is not an error here.
      yield* warn(
        `${showPlace(place)}: ${name} is left out unless you pass --metric ${name}. ROUGE is computed, as in HELM.`,
      );
      return "rouge_l";
    }
    const reason = whyUnavailable(name);
    if (reason !== undefined && role !== "other" && name !== SUMMAC)
      return yield* inputError(place, `Titer can't compute ${name}.`, reason);
    return name;
  });

/**
 * Stops a run that can't give its main metric, or that certainly can't give an added one. Any other metric that may
 * have no value gets a warning.
 */
export const checkMeasurable = (
  { name, place, role }: Omit<AskedMetric, "task">,
  model: Model,
  moderator: Model | undefined,
): Effect.Effect<void, InputError, Warnings> => {
  const family = builtInMetricOf(name);
  const obstacle = family?.kind === "call" ? family.obstacle?.(model, moderator) : undefined;
  if (obstacle === undefined) return Effect.void;
  return role === "main" || (role === "added" && obstacle.certain)
    ? inputError(place, `${name} can't be computed.`, obstacle.reason)
    : warn(`${name} ${obstacle.certain ? "will" : "may"} have no value. ${obstacle.reason}`);
};
