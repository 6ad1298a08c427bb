// Computes a finished result's scores for each value of a column, as `group_by` would have if it had been set.
import { isDeepStrictEqual } from "node:util";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { CLASSES_NODE, dependsOnPositive } from "../../stages/classes.ts";
import { columnsListed } from "../../stages/data-errors.ts";
import { type Group, groups } from "../../stages/summarize/groups.ts";
import { sampleNodeOf } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import { classesFor, classValuesNode } from "./classified.ts";
import { type AuditError, columnNamesIn } from "./outputs.ts";
import { familiesOf, requireValues, summaryInputsOf } from "./values.ts";

/** `metric` is computed too if it is F1 or a label's measure that the result doesn't have for groups. */
export const breakdownOf = (
  manifest: Manifest,
  requestedColumns: readonly string[],
  metric?: string,
): Effect.Effect<readonly Group[], InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const node = sampleNodeOf(manifest);
    if (node === undefined || !(yield* allSound([node.output])))
      return yield* inputError(
        {},
        `this store lacks the rows of ${manifest.name}.`,
        "Point TITER_STORE at the store that made it, or import a bundle that was made with --include-text.",
      );
    yield* requireValues(manifest);
    const present = yield* columnNamesIn(manifest, node);
    const columnNamed = (name: string): Effect.Effect<string, InputError> =>
      Effect.mapError(Effect.fromNullable(findColumn(name, present)), () =>
        inputError(
          { file: "--by" },
          `no column ${quoted(name)} in the rows of ${manifest.name}${columnsListed(manifest.benchmark, present)}.`,
          didYouMean(name, present) ?? '"titer explain --instance" shows one row.',
        ),
      );
    // Commas join the columns to cross, unless a column has that very name.
    const columns = yield* Effect.forEach(
      requestedColumns,
      (name): Effect.Effect<string | string[], InputError> =>
        name.includes(",") && !findColumn(name, present)
          ? Effect.forEach(name.split(","), (each) => columnNamed(each.trim()))
          : columnNamed(name),
    );
    const families = { ...(yield* familiesOf(manifest)) };
    const inputs = { ...summaryInputsOf(manifest) };
    const classes = metric === undefined || dependsOnPositive(metric) ? undefined : classesFor(manifest, metric);
    if (metric !== undefined && classes) {
      families[CLASSES_NODE] = {
        metrics: Arr.union(families[CLASSES_NODE]?.metrics ?? [], [metric]),
        range: [0, 1],
        classes,
      };
      inputs[CLASSES_NODE] = (yield* classValuesNode(manifest, classes)).output;
    }
    const config = { families, columns: Arr.dedupeWith(columns, isDeepStrictEqual) };
    return (yield* groups.run(config, { ...inputs, instances: node.output }, Effect.void)).facts;
  });
