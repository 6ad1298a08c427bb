// A finished result's scores for each value of any column, as `group_by` would have given them.
import * as Effect from "effect/Effect";
import { findColumn } from "../../base/formats/columns.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { columnsListed } from "../../stages/data-faults.ts";
import { type Group, groups } from "../../stages/summarize/groups.ts";
import { nodesOf } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import { type AuditError, visitOutput } from "./outputs.ts";
import { familiesOf, numbersOf, requireNumbers } from "./values.ts";

export const breakdownOf = (
  manifest: Manifest,
  asked: readonly string[],
): Effect.Effect<readonly Group[], InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const node = nodesOf(manifest, "instances").at(-1);
    if (node === undefined || !(yield* allSound([node.output])))
      return yield* inputError(
        {},
        `this store lacks the rows of ${manifest.name}.`,
        "Point TITER_STORE at the store that made it, or import a bundle that was made with --include-text.",
      );
    yield* requireNumbers(manifest);
    const present = new Set<string>();
    yield* visitOutput(manifest, node, "instances", ({ fields }) => {
      for (const column of Object.keys(fields)) present.add(column);
    });
    const columns = yield* Effect.forEach(asked, (name) =>
      Effect.mapError(Effect.fromNullable(findColumn(name, [...present])), () =>
        inputError(
          { file: "--by" },
          `no column ${quoted(name)} in the rows of ${manifest.name}${columnsListed(manifest.benchmark, [...present])}.`,
          didYouMean(name, [...present]) ?? '"titer explain --instance" shows one row.',
        ),
      ),
    );
    const config = { families: yield* familiesOf(manifest), columns: [...new Set(columns)] };
    return (yield* groups.run(config, { ...numbersOf(manifest), instances: node.output }, Effect.void)).facts;
  });
