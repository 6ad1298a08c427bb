// Computes a finished result's scores for each value of a column, as `group_by` would have if it had been set.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { columnsListed } from "../../stages/fit.ts";
import { type Group, groups } from "../../stages/summarize/groups.ts";
import { sampleNodeOf } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import { type AuditError, columnNamesIn } from "./outputs.ts";
import { familiesOf, requireValues, summaryInputsOf } from "./values.ts";

export const breakdownOf = (
  manifest: Manifest,
  requestedColumns: readonly string[],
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
    const columns = yield* Effect.forEach(requestedColumns, (name) =>
      Effect.mapError(Effect.fromNullable(findColumn(name, present)), () =>
        inputError(
          { file: "--by" },
          `no column ${quoted(name)} in the rows of ${manifest.name}${columnsListed(manifest.benchmark, present)}.`,
          didYouMean(name, present) ?? '"titer explain --instance" shows one row.',
        ),
      ),
    );
    const config = { families: yield* familiesOf(manifest), columns: [...new Set(columns)] };
    return (yield* groups.run(config, { ...summaryInputsOf(manifest), instances: node.output }, Effect.void)).facts;
  });
