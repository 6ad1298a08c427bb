// Finds a source's splits, whether they are marked by file or by column, and picks the one to score. That is the test
// split, if it has labels.

import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import { InputError, inputError } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import type { ReadOptions } from "../../base/formats/table.ts";
import { fromData, withFlags } from "../../base/marked-text.ts";
import { didYouMean, listed, quoted } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { Sources } from "../../stages/download/source.ts";
import { matchingNames, SPLIT_NAMES, splitKindOf } from "./field-names.ts";
import { type Preview, readPreview, type SourceFiles, sourceFilesOf } from "./preview.ts";
import { type Choices, propose } from "./propose.ts";
import type { ResolvedSource } from "./source.ts";

type SourceRead<A> = Effect.Effect<A, InputError | ReadError, Sources | Blobs>;

export interface Splits {
  /** Empty if the data marks no splits. */
  readonly names: readonly string[];
  /** The column that names each row's split. */
  readonly field: string | undefined;
  /** The files of each split. Empty unless the splits are marked by file names. */
  readonly files: ReadonlyMap<string, readonly string[]>;
  /** The names of the source's files that hold no rows. */
  readonly others: readonly string[];
  readonly withoutSplit: SourceFiles["withoutSplit"];
  readonly preview: (split: string | undefined) => SourceRead<Preview>;
}

export interface SplitOptions extends ReadOptions {
  readonly files?: string | undefined;
  readonly splitField?: string | undefined;
}

const MAX_SPLITS = 10;

const suggestionFromData = (name: string, candidates: readonly string[]): string =>
  didYouMean(name, candidates) ?? `Use one of: ${fromData(candidates.join(", "))}.`;

export const splitsOf = (origin: ResolvedSource, wanted: SplitOptions): SourceRead<Splits> =>
  Effect.gen(function* () {
    const { shown } = origin.sourceOf(origin.splits[0]);
    // A reader's advice names keys of a benchmark file. There is no such file yet, so the flags are named instead.
    const withSourceName = <E>(error: E): E | InputError => {
      if (!(error instanceof InputError)) return error;
      const [label, ...member] = error.place.file?.split("/") ?? [];
      if (label !== "data") return error;
      const file = member.length === 0 ? shown : `${shown}/${fromData(member.join("/"))}`;
      return inputError({ ...error.place, file }, error.problem, withFlags(error.fix));
    };
    const open = (split?: string): SourceRead<SourceFiles> =>
      Effect.flatMap(Sources, ({ obtain }) => obtain(origin.sourceOf(split))).pipe(
        Effect.flatMap(({ blob }) =>
          Effect.mapError(
            sourceFilesOf(
              { label: "data", name: origin.fileName, files: wanted.files ?? null, split: null },
              blob,
              wanted,
            ),
            withSourceName,
          ),
        ),
      );
    const read = ({ tables }: Pick<SourceFiles, "tables">): SourceRead<Preview> =>
      Effect.mapError(readPreview(tables, wanted.splitField), withSourceName);
    const plain = { field: undefined, files: new Map(), others: [], withoutSplit: [] };
    if (origin.splits.length > 0)
      return {
        ...plain,
        names: origin.splits,
        preview: yield* Effect.cachedFunction((split: string | undefined) => Effect.flatMap(open(split), read)),
      };

    const { tables, splits, others, withoutSplit } = yield* open();
    if (splits.length > 0)
      return {
        ...plain,
        others,
        withoutSplit,
        names: splits.map(({ split }) => split),
        files: new Map(splits.map(({ split, tables: own }) => [split, own.map(({ member }) => member)])),
        preview: yield* Effect.cachedFunction((name: string | undefined) =>
          read(splits.find(({ split }) => split === name) ?? { tables }),
        ),
      };

    const all = yield* read({ tables });
    const valuesOf = (column: string): string[] =>
      [...new Set(all.rows.map((row) => row[column]?.trim() ?? ""))].filter(Boolean);
    const field =
      wanted.splitField === undefined
        ? matchingNames(all.columns, SPLIT_NAMES).find(
            (column) => valuesOf(column).length <= MAX_SPLITS && valuesOf(column).some(splitKindOf),
          )
        : findColumn(wanted.splitField, all.columns);
    if (wanted.splitField !== undefined && field === undefined)
      return yield* inputError(
        { file: "--split-field" },
        `the data has no field ${quoted(wanted.splitField)}.`,
        suggestionFromData(wanted.splitField, all.columns),
      );
    const preview = (split: string | undefined): SourceRead<Preview> =>
      Effect.succeed(
        field === undefined ? all : { ...all, rows: all.rows.filter((row) => row[field]?.trim() === split) },
      );
    return { ...plain, others, field, names: field === undefined ? [] : valuesOf(field), preview };
  });

const PREFERENCE = ["test", "validation", undefined, "train"];

export const pickSplit = (
  { names, preview }: Splits,
  asked: string | undefined,
  choices: Choices,
): SourceRead<{ split: string | undefined; trouble: string[] }> =>
  Effect.gen(function* () {
    if (names.length === 0)
      return {
        split: asked,
        trouble: asked === undefined ? ["No split is marked in the data, so every row is scored."] : [],
      };
    if (asked !== undefined && !names.includes(asked))
      return yield* inputError(
        { file: "--split" },
        `the data has no split ${quoted(asked)}.`,
        suggestionFromData(asked, names),
      );
    const inOrder =
      asked === undefined
        ? names.toSorted((a, b) => PREFERENCE.indexOf(splitKindOf(a)) - PREFERENCE.indexOf(splitKindOf(b)))
        : [asked];
    const labelled = yield* Effect.findFirst(inOrder, (split) =>
      Effect.map(preview(split), (data) => Either.getOrUndefined(propose(data, choices))?.labelled !== 0),
    );
    const split = Option.getOrElse(labelled, () => inOrder[0] ?? "");
    const skipped = inOrder.slice(0, inOrder.indexOf(split));
    return {
      split,
      trouble: [
        ...(skipped.length > 0
          ? [`No labels in the ${fromData(listed(skipped))} split, so ${fromData(split)} is scored.`]
          : []),
        ...(splitKindOf(split) === "train" ? ["The scored rows are training data, which models may have seen."] : []),
      ],
    };
  });
