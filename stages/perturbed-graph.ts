// Each perturbation is a branch of the DAG. Its instances go through the same stages as the original ones, as far
// as the main metric's values. The original instances' nodes read nothing from a branch, so their outputs stay the same.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { type InputError, inputError } from "../base/errors.ts";
import { findColumn } from "../base/formats/columns.ts";
import { warn } from "../base/warnings.ts";
import { quoted, suggestion } from "../base/wording.ts";
import { digestOf } from "../cache/digest.ts";
import type { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { type Built, build, Walk } from "../pipeline/engine.ts";
import { Keyed } from "../pipeline/stage.ts";
import { OPTIONS_SLOT } from "./adapt/layout.ts";
import { adaptNode } from "./adapt/nodes.ts";
import { inData } from "./data-errors.ts";
import type { AskAndScore, Branch, GraphError, GraphServices, Original, Perturbed, Prepared } from "./graph.ts";
import { mediaNode, rowsCountedFirst } from "./instances/nodes.ts";
import type { Encoder } from "./metric/encoder.ts";
import { mainValuesIn, withOnly } from "./metric/main-metric.ts";
import { sexOrRaceNote } from "./metric/stability.ts";
import { perturbStage } from "./perturb.ts";
import { labelUnder, type Perturbation, TEXT_PERTURBATIONS } from "./perturbation.ts";
import type { ValuesNode } from "./records.ts";
import { type Benchmark, downloadsFor, type RunSpec, sourcesFor } from "./run-spec.ts";

const checkFits = (
  { mapping, scenario }: Benchmark,
  { settings: { name }, place }: Perturbation,
  { fit }: Original,
): Effect.Effect<void, InputError> => {
  if (scenario && fit.slots.includes("prompt"))
    return inputError(
      place,
      "this scenario's inputs can't be told from the rest of its prompts, so they can't be perturbed.",
      "Run it without perturbations.",
    );
  if (name !== "option_order") return Effect.void;
  if (mapping.task !== "multiple_choice")
    return inputError(
      place,
      "option_order needs a question with options.",
      'Set "task: multiple_choice", or remove it.',
    );
  return fit.showsStoredOptions
    ? inputError(
        place,
        "the prompt shows the options as the data has them, so option_order can't move them.",
        `Show them with {${OPTIONS_SLOT}}.`,
      )
    : Effect.void;
};

const perturbedBy = (
  benchmark: Benchmark,
  perturbation: Perturbation,
  original: Original,
): Effect.Effect<Perturbed, GraphError, GraphServices> =>
  Effect.gen(function* () {
    yield* checkFits(benchmark, perturbation, original);
    const { label, place, settings, fields, words, table } = perturbation;
    const { data, fit, rows, examples } = original;
    const { columns, answerColumns, optionColumns } = rows.facts;
    const columnNamed = (name: string): Effect.Effect<string, InputError> =>
      Effect.mapError(Effect.fromNullable(findColumn(name, columns)), () =>
        inputError(place, `no column ${quoted(name)} in ${benchmark.sources[0].shown}.`, suggestion(name, columns)),
      );
    const seeding =
      "offset" in settings.seeding
        ? { offset: settings.seeding.offset + (yield* rowsCountedFirst(benchmark, data)) }
        : settings.seeding;
    const pairs = yield* Effect.forEach(settings.with, ([column, other]) =>
      Effect.zip(columnNamed(column), columnNamed(other)),
    );
    // The answer and the listed options were read from their cells earlier, so new cells would not change them.
    const fixed = [...answerColumns, ...(fit.showsStoredOptions ? [] : optionColumns)];
    const misused = pairs.flat().find((column) => fixed.includes(column));
    if (misused !== undefined)
      return yield* inputError(
        place,
        `replace names ${quoted(misused)}, which holds the answer or the options, and those stay as they are.`,
        'Take it out. To change the answer too, run an edited copy of the data, and use "titer compare".',
      );
    // A swap changes the options, so an application that reads their cells must find the same words there.
    const usual = [...fit.slots, ...(settings.name === "swap" ? optionColumns : [])];
    const isWhole = fields === null && TEXT_PERTURBATIONS.some((name) => name === settings.name);
    const file = table === null ? undefined : downloadsFor(benchmark, data, "swap")[table];
    const changing = fields
      ? yield* Effect.forEach(fields, columnNamed)
      : usual.filter((name) => !fit.media.includes(name));
    const instances = yield* build(perturbStage, {
      label: "instances",
      config: {
        settings: { ...settings, seeding, with: pairs },
        words: new Keyed(
          Rec.map(words as Record<string, Buffer>, (bytes) => digestOf(bytes)),
          words,
        ),
        columns: changing,
        template: isWhole ? benchmark.template.text : null,
        labels: benchmark.mapping.task === "classification" ? benchmark.mapping.labels : null,
        quotesInput: benchmark.mapping.task === "extraction",
        table: table === null ? null : (sourcesFor(benchmark, "swap")[table]?.part ?? null),
      },
      inputs: { instances: original.instances, ...(file && { table: file }) },
    }).pipe(Effect.mapError(inData(benchmark)));
    if (instances.facts.changesSexOrRace) yield* warn(`${benchmark.name}: ${sexOrRaceNote(label)}`);
    const prompts = yield* adaptNode(benchmark, { instances, examples, fit });
    const media = yield* mediaNode(benchmark, data, { instances, fit });
    const changedColumns = settings.name === "replace" ? pairs.map(([column]) => column) : changing;
    return { perturbation, changedColumns, instances, prompts, media, count: instances.facts.changed };
  });

export const preparePerturbed = (
  benchmark: Benchmark,
  original: Original,
): Effect.Effect<Perturbed[], GraphError, GraphServices> =>
  Effect.forEach(benchmark.perturbations, (perturbation) => perturbedBy(benchmark, perturbation, original));

/** Adds the perturbation's name to the progress of a branch's nodes. */
const reportingUnder =
  (label: string) =>
  (walk: Walk["Type"]): Walk["Type"] => ({
    ...walk,
    onEvent: (event): void => walk.onEvent?.({ ...event, label: labelUnder(event.label, label) }),
  });

/** A branch computes only `metric`, so a judge is called only if that metric needs one. */
const walkBranch = (
  whole: RunSpec,
  original: Original,
  perturbed: Perturbed,
  metric: string,
  askAndScore: AskAndScore,
  tally: Tally,
): Effect.Effect<Branch, GraphError, GraphServices | Gateway | Encoder> =>
  Effect.gen(function* () {
    const spec = withOnly(whole, metric);
    const { offered, replies, verdicts, values } = yield* askAndScore(spec, { ...original, ...perturbed }, tally);
    const { instances, media, prompts, perturbation } = perturbed;
    const made: (Built | undefined)[] = [instances, media, prompts, offered];
    const nodes = [...made, ...[replies, ...verdicts, ...values].map(({ node }) => node)].flatMap((node) =>
      node ? [{ ...node, label: labelUnder(node.label, perturbation.label), under: perturbation.label }] : [],
    );
    return { ...perturbed, replies, verdicts, values, nodes };
  }).pipe(Effect.updateService(Walk, reportingUnder(perturbed.perturbation.label)));

/**
 * `values` are those of the original instances. The branches run side by side, so that one batch holds them all.
 * graph.ts imports this file, so it passes its stages in as `askAndScore`.
 */
export const walkBranches = (
  spec: RunSpec,
  prepared: Prepared,
  values: readonly ValuesNode[],
  askAndScore: AskAndScore,
  tally: Tally,
): Effect.Effect<Branch[], GraphError, GraphServices | Gateway | Encoder> => {
  const {
    metrics: [main],
    placeOf,
  } = spec.benchmark;
  const found = mainValuesIn(values, main);
  return found
    ? Effect.forEach(
        prepared.perturbed,
        (perturbed) => walkBranch(spec, prepared, perturbed, found.metric, askAndScore, tally),
        {
          concurrency: "unbounded",
        },
      )
    : inputError(
        placeOf("perturbations"),
        `${main} has no value per instance to compare.`,
        "List another metric first.",
      );
};
