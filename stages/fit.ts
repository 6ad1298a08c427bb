// Checks, before any call, that a benchmark's templates, metrics and attached scores fit its data.

import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import { CORRECT_ANSWER, findColumn } from "../base/formats/columns.ts";
import { fromData } from "../base/marked-text.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { counted, nearest, quoted } from "../base/wording.ts";
import type { ReadError } from "../cache/records.ts";
import type { Engine } from "../pipeline/engine.ts";
import { OPTIONS_SLOT, taskSlots } from "./adapt/layout.ts";
import { checkJudgeSlots } from "./annotate/template-check.ts";
import { columnsListed, inData, noSuchField, unlabelled } from "./data-errors.ts";
import { FIELD_MATCH, scoredField } from "./extraction.ts";
import type { Prepared } from "./graph.ts";
import type { RowFacts } from "./instances/read-split.ts";
import { checkAttachedFiles } from "./metric/attached-nodes.ts";
import { toolCallMatch } from "./metric/built-in/tool-calls.ts";
import { classesOf } from "./metric/classes.ts";
import { builtInMetricOf, needsAnswer } from "./metric/registry.ts";
import { promptSlots, simulatedSlots } from "./prompt-slots.ts";
import type { Benchmark } from "./run-spec.ts";
import { type Selection, sourcesFor } from "./run-spec.ts";

export const needsReferences = ({ metrics }: Pick<Selection, "metrics">): string | undefined =>
  metrics.find(needsAnswer);

const checkReferences = (selection: Selection, facts: RowFacts): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const { benchmark } = selection;
    const { jury, sources } = benchmark;
    const { columns, headerLine, hasAnswer } = facts;
    const needsAnswers =
      needsReferences(selection) ?? (facts.answerFields && FIELD_MATCH) ?? (classesOf(selection) && "sensitivity");
    if (!hasAnswer && needsAnswers !== undefined) {
      const guess = nearest(CORRECT_ANSWER, columns);
      return yield* inputError(
        { file: sources[0].shown, ...(headerLine !== null && { line: headerLine }) },
        `${needsAnswers} needs a "${CORRECT_ANSWER}" column, and there is none${guess ? "" : columnsListed(benchmark, columns)}.`,
        guess
          ? `Rename ${quoted(guess)} to it.`
          : 'Add one, name another under "answer", or make jury_score the only metric.',
      );
    }
    if (!hasAnswer && jury?.template.text.includes("{GOLD_RESPONSE}"))
      yield* warn(
        `${jury.template.shown}: {GOLD_RESPONSE} is sent empty, as ${sources[0].shown} has no "${CORRECT_ANSWER}" column.`,
      );
    // MedHELM scores rows with an empty answer. A file that declares no task is read as MedHELM's, so it only gets a
    // caveat.
    const gap =
      needsAnswers !== undefined && benchmark.mapping.task !== null ? unlabelled(benchmark, facts) : undefined;
    if (gap) return yield* gap;
  });

const checkMetricInputs = ({ benchmark, metrics }: Selection, { columns }: RowFacts): Effect.Effect<void, InputError> =>
  Effect.forEach(metrics, (name) => {
    const metric = builtInMetricOf(name);
    if (metric?.kind !== "instance" && metric?.kind !== "call") return Effect.void;
    const absent = metric.fields?.find((field) => !columns.includes(field));
    const fail = (what: string): InputError =>
      inputError(benchmark.placeOf("metrics"), `${name} needs ${what}.`, "Add it, or use another metric.");
    if (metric === toolCallMatch && !benchmark.tools) return fail('"tools"');
    if (absent !== undefined) return fail(`a field ${quoted(absent)}`);
    return metric.kind === "instance" && metric.needsSource && sourcesFor(benchmark, "metric").length === 0
      ? fail('a "metric_source"')
      : Effect.void;
  });

/** A misspelled field would otherwise get a score that applies to no row. */
const checkScoredFields = (
  { benchmark, metrics }: Selection,
  { answerFields }: RowFacts,
): Effect.Effect<void, InputError> => {
  if (answerFields === undefined) return Effect.void;
  const known = answerFields.map(([name]) => name);
  const unknown = metrics.flatMap((name) => scoredField(name) ?? []).find((field) => !known.includes(field));
  if (unknown === undefined) return Effect.void;
  const guess = nearest(unknown, known);
  return inputError(
    benchmark.placeOf("metrics"),
    `no answer in ${benchmark.sources[0].shown} has a field ${quoted(unknown)}.`,
    guess
      ? `Did you mean ${fromData(quoted(guess))}?`
      : 'Name a key of the expected JSON, like "age" or "vitals.pulse".',
  );
};

export interface Fit {
  readonly slots: readonly string[];
  /** The slots that are filled from a column, and not by the task. */
  readonly shown: readonly string[];
  /** The columns that only simulated participants are shown. */
  readonly hidden: readonly string[];
  readonly listsOptions: boolean;
  /** True if the prompt has the options as the data has them, so that Titer can't change their order. */
  readonly showsStoredOptions: boolean;
  /** The next three hold column names, spelled as the data spells them. */
  readonly groups: readonly string[];
  readonly clusters: readonly string[];
  readonly media: readonly string[];
}

export const checkFit = (
  selection: Selection,
  read: Pick<Prepared, "data" | "rows">,
): Effect.Effect<Fit, InputError | ReadError, Engine | Warnings> =>
  Effect.gen(function* () {
    const { benchmark } = selection;
    const { facts } = read.rows;
    const { template, mapping, showsOptions } = benchmark;
    const { columns, answerColumns, optionColumns } = facts;
    const marker = findColumn("split", columns);
    if (marker && benchmark.split !== null && mapping.splitField === null && benchmark.sources[0].part.split === null)
      return yield* inputError(
        benchmark.placeOf("split"),
        "every row would be scored, whatever its split.",
        `Set "split_field: ${marker}".`,
      );
    if (benchmark.jury)
      yield* checkJudgeSlots(benchmark.jury, columns, (benchmark.dialogue ?? benchmark.tools) !== undefined);
    yield* checkReferences(selection, facts);
    yield* checkMetricInputs(selection, facts);
    yield* checkScoredFields(selection, facts);
    const slots = yield* promptSlots(benchmark, facts);
    const columnsNamed = (key: string, names: readonly string[]): Effect.Effect<string[], InputError> =>
      Effect.forEach(names, (path) =>
        Effect.mapError(Effect.fromNullable(findColumn(path, columns)), () =>
          noSuchField(benchmark, { key: [key], path, columns }),
        ),
      );

    const caseSlots = yield* simulatedSlots(benchmark, facts);
    const hidden = caseSlots.filter((slot) => !slots.includes(slot));
    if (caseSlots.length > 0 && hidden.length === 0)
      yield* warn(`${benchmark.file.shown} shows the model every column of the patient's case, so nothing is hidden.`);
    if (slots.length + hidden.length === 0 && benchmark.media.length === 0)
      yield* warn(`${template.shown} has no {column} slot, so every instance gets the same prompt.`);
    if (slots.some((slot) => answerColumns.includes(slot)))
      yield* warn(`${template.shown} shows the model the correct answer.`);
    const asStored = !showsOptions || slots.some((slot) => slot !== OPTIONS_SLOT && optionColumns.includes(slot));
    if (asStored && mapping.shuffle !== null)
      return yield* inputError(
        benchmark.placeOf("shuffle"),
        "the prompt shows the options as the data has them, so shuffling would score the wrong letters.",
        `Show them with {${OPTIONS_SLOT}}, or set "shuffle: false".`,
      );
    const fit = {
      slots,
      shown: slots.filter((slot) => !taskSlots(mapping).includes(slot)),
      hidden,
      showsStoredOptions: asStored,
      listsOptions: !asStored && !slots.includes(OPTIONS_SLOT),
      groups: yield* columnsNamed("group_by", benchmark.groups),
      clusters: yield* columnsNamed("cluster_by", benchmark.clusters),
      media: yield* columnsNamed("media", benchmark.media),
    };
    yield* Effect.mapError(checkAttachedFiles(benchmark, read), inData(benchmark));
    return fit;
  });

/** Checks the few-shot split separately, since it may have other columns than the scored one. */
export const checkExamples = (benchmark: Benchmark, facts: RowFacts): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    const { count = 0, split = "" } = benchmark.fewShot ?? {};
    const labelled = facts.hasAnswer ? facts.rows - facts.emptyAnswers : 0;
    if (labelled < count)
      return yield* inputError(
        benchmark.placeOf("few_shot"),
        `the split ${quoted(split)} has ${counted(labelled, "row")} with an answer, too few for ${counted(count, "example")}.`,
        "Ask for fewer.",
      );
    yield* promptSlots(benchmark, facts);
  });
