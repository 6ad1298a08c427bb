// Reads `positive_label`, and checks that a clinical measure or a score of several answers fits the benchmark.
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { quoted, suggestion } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { AVERAGED_F1, CLASS_MEASURES, forLabel, PROBABILITY_MEASURES, splitMeasure } from "../stages/classes.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

export const readPositiveLabel = ({
  value: { positive_label: written, labels },
  placeOf,
}: YamlFile<BenchmarkFile>): Either.Either<string | null, InputError> =>
  written === undefined
    ? Either.right(null)
    : Either.fromNullable(
        labels?.find((label) => label.trim().toLowerCase() === written.trim().toLowerCase()),
        () =>
          inputError(
            placeOf("positive_label"),
            `${quoted(written)} is not one of the labels.`,
            suggestion(written, labels ?? []),
          ),
      );

export const isClassMeasure = (name: string): boolean =>
  CLASS_MEASURES.includes(splitMeasure(name).measure) || PROBABILITY_MEASURES.includes(name);

type Fault = readonly [problem: string, fix: string];

const classMeasureFault = (
  name: string,
  { mapping: { task, labels }, positiveLabel }: Benchmark,
): Fault | undefined => {
  if (task !== "classification" || labels === null)
    return [`${name} needs "task: classification" and its labels.`, 'Set them, and "positive_label".'];
  const { measure, label } = splitMeasure(name);
  if (label !== undefined)
    return labels.includes(label)
      ? undefined
      : [`${quoted(label)} is not one of the labels.`, suggestion(label, labels)];
  if (positiveLabel !== null) return undefined;
  const forEach = CLASS_MEASURES.includes(name) ? `, or ask for ${forLabel(measure, labels[0] ?? "")}` : "";
  return [`${name} needs to know which label is positive.`, `Set "positive_label" in the benchmark file${forEach}.`];
};

const answerCountFault = (name: string, { mapping }: Benchmark): Fault | undefined => {
  if (!mapping.multipleAnswers)
    return ["set_match", "set_f1"].includes(name)
      ? [`${name} is for questions with several right answers.`, 'Set "multiple_answers: true".']
      : undefined;
  return ["accuracy", "choice_match"].includes(name)
    ? [`${name} is for questions with one right answer.`, "Use set_match."]
    : undefined;
};

/** `names` are the metrics that a run asks Titer to compute. */
export const classMeasureError = (
  benchmark: Benchmark,
  names: readonly string[],
  place: Place,
): InputError | undefined => {
  const { attached, jury, positiveLabel, mapping } = benchmark;
  const others = [...attached.map(({ metric }) => metric), ...(jury ? [jury.metric] : [])];
  const clash = others.find(
    (name) =>
      (positiveLabel !== null && isClassMeasure(name)) || (mapping.multipleAnswers && AVERAGED_F1.includes(name)),
  );
  if (clash !== undefined)
    return inputError(place, `${clash} is also a measure of this classification.`, "Give your own another name.");
  const [fault] = names
    .filter((name) => !others.includes(name))
    .map((name) => (isClassMeasure(name) ? classMeasureFault : answerCountFault)(name, benchmark))
    .filter((each) => each !== undefined);
  return fault && inputError(place, ...fault);
};
