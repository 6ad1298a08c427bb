// Finds a source's splits, whether they are marked by file or by column, and picks the one to score. That is the test
// split, if it has labels.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import { findColumn } from "../../base/formats/columns.ts";
import type { Reading } from "../../base/formats/table.ts";
import { InputError, inputError } from "../../base/input-error.ts";
import { listed, quoted, suggestion } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { Sources } from "../../stages/download/source.ts";
import { ranked, SPLIT_NAMES, splitKindOf } from "./field-names.ts";
import { type Contents, contentsOf, type Look, lookAt } from "./look.ts";
import type { Origin } from "./origin.ts";
import { type Choices, propose } from "./propose.ts";

type Looking<A> = Effect.Effect<A, InputError | ReadError, Sources | Blobs>;

export interface Splits {
  /** Empty if the data marks no splits. */
  readonly names: readonly string[];
  /** The column that names each row's split. */
  readonly field: string | undefined;
  /** The files of each split. Empty unless the splits are marked by file names. */
  readonly files: ReadonlyMap<string, readonly string[]>;
  /** The names of the source's files that hold no rows. */
  readonly others: readonly string[];
  readonly unplaced: Contents["unplaced"];
  readonly look: (split: string | undefined) => Looking<Look>;
}

export interface Wanted extends Reading {
  readonly files?: string | undefined;
  readonly splitField?: string | undefined;
}

const MOST_SPLITS = 10;

export const splitsOf = (origin: Origin, wanted: Wanted): Looking<Splits> =>
  Effect.gen(function* () {
    const { shown } = origin.sourceOf(origin.splits[0]);
    const named = <E>(error: E): E | InputError =>
      error instanceof InputError && error.place.file?.split("/")[0] === "data"
        ? inputError(
            { ...error.place, file: shown + error.place.file.slice("data".length) },
            error.problem,
            asFlags(error.fix),
          )
        : error;
    const open = (split?: string): Looking<Contents> =>
      Effect.flatMap(Sources, ({ obtain }) => obtain(origin.sourceOf(split))).pipe(
        Effect.flatMap(({ blob }) =>
          Effect.mapError(
            contentsOf(
              { label: "data", name: origin.fileName, files: wanted.files ?? null, split: null },
              blob,
              wanted,
            ),
            named,
          ),
        ),
      );
    const read = ({ tables }: Pick<Contents, "tables">): Looking<Look> =>
      Effect.mapError(lookAt(tables, wanted.splitField), named);
    const plain = { field: undefined, files: new Map(), others: [], unplaced: [] };
    if (origin.splits.length > 0)
      return {
        ...plain,
        names: origin.splits,
        look: yield* Effect.cachedFunction((split: string | undefined) => Effect.flatMap(open(split), read)),
      };

    const { tables, splits, others, unplaced } = yield* open();
    if (splits.length > 0)
      return {
        ...plain,
        others,
        unplaced,
        names: splits.map(({ split }) => split),
        files: new Map(splits.map(({ split, tables: own }) => [split, own.map(({ member }) => member)])),
        look: yield* Effect.cachedFunction((name: string | undefined) =>
          read(splits.find(({ split }) => split === name) ?? { tables }),
        ),
      };

    const all = yield* read({ tables });
    const valuesOf = (column: string): string[] =>
      [...new Set(all.rows.map((row) => row[column]?.trim() ?? ""))].filter(Boolean);
    const field =
      wanted.splitField === undefined
        ? ranked(all.columns, SPLIT_NAMES).find(
            (column) => valuesOf(column).length <= MOST_SPLITS && valuesOf(column).some(splitKindOf),
          )
        : findColumn(wanted.splitField, all.columns);
    if (wanted.splitField !== undefined && field === undefined)
      return yield* inputError(
        { file: "--split-field" },
        `the data has no field ${quoted(wanted.splitField)}.`,
        suggestion(wanted.splitField, all.columns),
      );
    const look = (split: string | undefined): Looking<Look> =>
      Effect.succeed(
        field === undefined ? all : { ...all, rows: all.rows.filter((row) => row[field]?.trim() === split) },
      );
    return { ...plain, others, field, names: field === undefined ? [] : valuesOf(field), look };
  });

/** Rewrites a reader's advice to name flags. It names keys of a benchmark file, and there is no such file yet. */
const asFlags = (fix: string): string =>
  fix.replace(
    /(?:"|(?<=[Ss]et ))(records|sheet|header_row|files|format)(?:: (\w+))?(?:"|(?= to))/g,
    (_, key: string, value?: string) => [`--${key.replace("_", "-")}`, value].filter(Boolean).join(" "),
  );

const PREFERENCE = ["test", "validation", undefined, "train"];

export const pickSplit = (
  { names, look }: Splits,
  asked: string | undefined,
  choices: Choices,
): Looking<{ split: string | undefined; trouble: string[] }> =>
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
        suggestion(asked, names),
      );
    const inOrder =
      asked === undefined
        ? names.toSorted((a, b) => PREFERENCE.indexOf(splitKindOf(a)) - PREFERENCE.indexOf(splitKindOf(b)))
        : [asked];
    const labelled = yield* Effect.findFirst(inOrder, (split) =>
      Effect.map(look(split), (data) => Either.getOrUndefined(propose(data, choices))?.labelled !== 0),
    );
    const split = Option.getOrElse(labelled, () => inOrder[0] ?? "");
    const passedOver = inOrder.slice(0, inOrder.indexOf(split));
    return {
      split,
      trouble: [
        ...(passedOver.length > 0 ? [`No labels in the ${listed(passedOver)} split, so ${split} is scored.`] : []),
        ...(splitKindOf(split) === "train" ? ["The scored rows are training data, which models may have seen."] : []),
      ],
    };
  });
