// Checks what a run's model would be given, before any run makes a call.

import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed, quoted } from "../../base/wording.ts";
import { columnsSeenBy } from "../../models/applications/application.ts";
import type { Perturbed, Prepared } from "../graph.ts";
import type { RunSpec } from "../run-spec.ts";
import { checkSlots, seenColumns } from "./seen-columns.ts";

/** If the model is never given what a perturbation changes, a flip rate of 0 would say nothing about the model. */
const checkReachesModel = (
  { benchmark, model, participants }: RunSpec,
  { fit, rows }: Prepared,
  { perturbation: { label, place, settings, fields }, changedColumns }: Perturbed,
): Effect.Effect<void, InputError, Warnings> => {
  if (settings.name === "option_order") return Effect.void;
  const { columns, optionColumns } = rows.facts;
  const seen = participants
    .filter(({ role }) => role === "model" || role === "tool")
    .flatMap((participant) => columnsSeenBy(participant.model).flatMap((name) => findColumn(name, columns) ?? []));
  const given = [...fit.slots, ...fit.media, ...seen, ...(settings.name === "swap" ? optionColumns : [])];
  const changesAny = (names: readonly string[]): boolean => changedColumns.some((column) => names.includes(column));
  if ((fields !== null || settings.name === "replace") && !changesAny(given))
    return inputError(
      place,
      `${label} changes ${listed(changedColumns.map(quoted))}, which ${model.name} is never given, so no answer could ever flip.`,
      "Name a column that the prompt shows, or that an application sees.",
    );
  return columnsSeenBy(model).length > 0 && !changesAny(seen)
    ? warn(
        `${benchmark.name}: ${label} changes none of the columns that ${model.name} sees, so its answers can flip only if it reads the prompt.`,
      )
    : Effect.void;
};

export const checkModelInputs = (spec: RunSpec, prepared: Prepared): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const { benchmark, model } = spec;
    const { rows, fit, perturbed } = prepared;
    yield* checkSlots(spec, rows.facts, fit.shown);
    yield* seenColumns(spec, rows.facts, fit.hidden);
    for (const each of perturbed) yield* checkReachesModel(spec, prepared, each);
    if (model.api === "column" && benchmark.mapping.shuffle !== null)
      yield* warn(
        `${benchmark.name} shuffles its options, and a letter in the cells of ${model.name} is read in the shuffled order. If its letters follow the data's order, set "shuffle: false".`,
      );
  });
