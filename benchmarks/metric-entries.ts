// Reads the metrics that a definition lists. One that lists none gets the default metrics of its task.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import type { Warnings } from "../base/warnings.ts";
import { quoted } from "../base/wording.ts";
import { FIELD_MATCH, isExtractionScore } from "../stages/extraction.ts";
import { episode } from "../stages/metric/built-in/episode.ts";
import { toolCounts } from "../stages/metric/built-in/tool-calls.ts";
import { value as valueMatch } from "../stages/metric/built-in/value.ts";
import { JURY_NAMES, JURY_SCORE } from "../stages/metric/jury.ts";
import { RUNTIME } from "../stages/metric/listing.ts";
import { builtInMetricOf } from "../stages/metric/registry.ts";
import type { Benchmark, Jury } from "../stages/run-spec.ts";
import type { Task } from "../stages/task.ts";
import { readPositiveLabel } from "./class-measures.ts";
import { loadJury } from "./jury.ts";
import { BERT_SCORE, metricNamed, pluginMetrics } from "./metric-names.ts";
import type { BuildContext } from "./resolver.ts";
import type { BenchmarkFile, MetricEntry } from "./schema/benchmark-file.ts";

const [VALUE_MATCH] = valueMatch.metrics;

/** The main metric is a lenient one, and HELM's strict exact_match is reported beside it. */
const DEFAULTS: Readonly<Record<Task, readonly [MetricEntry, ...MetricEntry[]] | undefined>> = {
  multiple_choice: [{ name: "choice_match" }, { name: "exact_match" }],
  short_answer: [{ name: VALUE_MATCH }, { name: "exact_match" }],
  classification: [{ name: "accuracy" }, { name: "exact_match" }],
  open_ended: undefined,
  extraction: [{ name: FIELD_MATCH }],
};

/** The metric that takes a key of a metric's entry. */
const ownerOf = (key: string): string => ({ tolerance: VALUE_MATCH, ordered: FIELD_MATCH })[key] ?? JURY_SCORE;

const takesKey = (metric: string, key: string): boolean =>
  isExtractionScore(metric) ? ownerOf(key) !== JURY_SCORE : ownerOf(key) === metric;

/**
 * An entry that has one of HELM's names for a jury's score, and has a jury's keys, is short for a jury_score that is
 * reported under that name.
 */
const expandJuryName = (entry: MetricEntry): MetricEntry =>
  JURY_NAMES.includes(entry.name) && (entry.prompt_file ?? entry.prompt ?? entry.annotator ?? entry.judges)
    ? { reported_as: entry.name, ...entry, name: JURY_SCORE }
    : entry;

export const metricEntriesOf = ({
  metrics,
  task,
  multiple_answers,
}: BenchmarkFile): readonly [MetricEntry, ...MetricEntry[]] | undefined => {
  if (metrics) return Arr.map(metrics, expandJuryName);
  return multiple_answers ? [{ name: "set_match" }, { name: "set_f1" }] : task && DEFAULTS[task];
};

export const readMetrics = (
  context: BuildContext,
): Effect.Effect<
  Pick<Benchmark, "metrics" | "plugged" | "tolerance" | "positiveLabel" | "jury">,
  InputError,
  Warnings
> =>
  Effect.gen(function* () {
    const { value, placeOf, findPlugin } = context;
    const entries = metricEntriesOf(value);
    if (entries === undefined)
      return yield* inputError(
        placeOf(),
        '"metrics" is missing.',
        `Add it, with ${JURY_SCORE} or rouge_l for open-ended replies.`,
      );

    let jury: Jury | undefined;
    const metrics = yield* Effect.forEach(entries, (entry, index) =>
      Effect.gen(function* () {
        if (entry.attached) return entry.name;
        const at = (...key: KeyPath): ReturnType<typeof placeOf> => placeOf("metrics", index, ...key);
        // If the main metric is a BERTScore, the other two come from the same computation, so they are not left out.
        const comesWithMain = [entry, entries[0]].every(({ name }) => BERT_SCORE.test(name));
        const role = index === 0 ? "main" : comesWithMain ? "added" : "other";
        const name = yield* metricNamed(
          { name: entry.name, place: at("name"), role, task: value.task ?? null },
          findPlugin,
        );
        const misplaced = Object.keys(entry).find((key) => key !== "name" && !takesKey(name, key));
        if (misplaced !== undefined)
          return yield* inputError(
            at(misplaced),
            `${quoted(misplaced)} belongs to ${ownerOf(misplaced)}, not ${entry.name}.`,
            "Move or remove it.",
          );
        if ([JURY_SCORE, VALUE_MATCH].includes(name) && entries.findIndex((other) => other.name === name) < index)
          return yield* inputError(
            at(),
            `${name} is listed twice.`,
            name === JURY_SCORE ? "Put all the judges in one entry." : "Keep one.",
          );
        if (name !== JURY_SCORE) return name;
        if (entry.reported_as !== undefined && (builtInMetricOf(entry.reported_as) || entry.reported_as === RUNTIME))
          return yield* inputError(
            at("reported_as"),
            `${entry.reported_as} is another metric's name.`,
            "Choose another.",
          );
        jury = yield* loadJury(context, entry, at);
        return jury.metric;
      }),
    );
    const { absolute = 0, relative = 0 } = entries.find(({ name }) => name === VALUE_MATCH)?.tolerance ?? {};
    return {
      metrics:
        value.dialogue || value.tools
          ? Arr.dedupe(Arr.appendAll(metrics, [...episode.metrics, ...(value.tools ? toolCounts.metrics : [])]))
          : metrics,
      plugged: yield* pluginMetrics(metrics, findPlugin),
      tolerance: { absolute, relative },
      positiveLabel: yield* readPositiveLabel(context),
      jury,
    };
  });
