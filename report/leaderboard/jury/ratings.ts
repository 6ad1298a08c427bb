// Pairs each row of a ratings file with the jury's score for the same reply.
import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { type InputError, inputError } from "../../../base/errors.ts";
import { findColumn } from "../../../base/formats/columns.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import { listed, quoted } from "../../../base/wording.ts";
import { isFromHelm } from "../../../models/recorded-reply.ts";
import type { Range } from "../../../stages/records.ts";
import { haveSameRubric, headingOf, ITEM, type JudgedManifest, type RatingItem, type Scores } from "./items.ts";
import type { RatingsFile, RatingsRow } from "./ratings-file.ts";

/** Stands for the criterion of a rating that is one number for the whole reply. */
export const OVERALL = "";
/** Stands for the judge if the jury's scores come from the ratings file itself. */
export const UNNAMED_JUDGE = "";

/** One person's rating of one reply. */
export interface Rating {
  readonly place: InputError["place"];
  readonly benchmark: string;
  /** Null if the jury's scores come from the ratings file itself. */
  readonly scale: Range | null;
  /** All ratings of one reply have the same key here. */
  readonly reply: string;
  /** The reply's code, if the row gives one. */
  readonly code: string | null;
  /** The run's name or, if the file holds the jury's scores, the model that the row names. */
  readonly run: string;
  readonly instance: string;
  /** This reply in each result that has it. Agreement is measured with the jury of the first. */
  readonly items: readonly RatingItem[];
  readonly rater: string;
  /** Only the criteria that were rated. */
  readonly scores: Scores;
  /** The jury's score over all criteria. */
  readonly jury: number;
  /** Each judge's scores, as far as they have been read. */
  readonly verdicts: ReadonlyMap<string, Scores>;
}

type SkipReason = "no rating" | "no score from the jury" | "a reply that none of the suite's results has";

type Parsed<A> = Either.Either<A, InputError>;

/** A comma is read as a decimal comma, as much of Europe writes it. No rating is large enough to separate thousands. */
const NUMBER = /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NO_VALUE = /^(n\/?a|nan|)$/i;

/** Errors never quote the cell, because in a row with shifted columns it may hold a patient's text. */
const numberIn = ({ place, cells }: RatingsRow, column: string, scale: Range | null): Parsed<number | undefined> => {
  const cell = (cells[column] ?? "").normalize("NFKC").trim();
  if (NO_VALUE.test(cell)) return Either.right(undefined);
  const value = NUMBER.test(cell) ? Number(cell.replace(",", ".")) : Number.NaN;
  const fail = (problem: string): Parsed<never> =>
    Either.left(
      inputError(place, `the cell under ${quoted(column)} ${problem}.`, "Fix it, or empty it for no rating."),
    );
  if (!Number.isFinite(value)) return fail("is not a number");
  return scale && (value < scale[0] || value > scale[1])
    ? fail(`is outside the scale of ${scale.join(" to ")}`)
    : Either.right(value);
};

/** Each entry is a criterion and the column that holds its scores. */
type Columns = readonly (readonly [criterion: string, column: string])[];

const scoresIn = (row: RatingsRow, columns: Columns, scale: Range | null): Parsed<Scores> =>
  Either.map(
    Either.all(columns.map(([, column]) => numberIn(row, column, scale))),
    (values) =>
      new Map(Arr.zip(columns, values).flatMap(([[name], value]) => (value === undefined ? [] : [[name, value]]))),
  );

const pairWithScoreInFile = ({ scored }: RatingsFile, row: RatingsRow): Parsed<Rating | SkipReason> =>
  Either.gen(function* () {
    const { place, keys } = row;
    const { benchmark, item, instance, model, rater } = keys;
    const scoresAs = (side: "rating" | "jury"): Parsed<Scores> =>
      scoresIn(
        row,
        scored.map((columns) => [columns.rating, columns[side]]),
        null,
      );
    const [scores, jury] = [yield* scoresAs("rating"), yield* scoresAs("jury")];
    if (scores.size === 0) return "no rating";
    if (item === "" && instance === "")
      return yield* Either.left(inputError(place, "this row doesn't say which reply it rates.", "Fill that in."));
    if (jury.size < scored.length) return "no score from the jury";
    return {
      place,
      benchmark,
      scale: null,
      reply: JSON.stringify([benchmark, item, instance, model]),
      code: item || null,
      run: model,
      instance,
      items: [],
      rater,
      scores,
      jury: meanOf([...jury.values()]),
      verdicts: new Map([[UNNAMED_JUDGE, jury]]),
    };
  });

/** The columns that hold the ratings: one for each of the jury's criteria, or else one overall rating. */
const ratingColumns = ({ shown, columns }: RatingsFile, result: JudgedManifest): Parsed<Columns> => {
  const [absent, found] = Arr.partitionMap(result.jury.criteria, (name) => {
    const column = findColumn(headingOf(name, result), columns) ?? findColumn(name, columns);
    return column === undefined ? Either.left(quoted(headingOf(name, result))) : Either.right([name, column] as const);
  });
  if (absent.length === 0) return Either.right(found);
  const overall = findColumn("rating", columns) ?? findColumn("score", columns);
  if (overall !== undefined) return Either.right([[OVERALL, overall]]);
  return Either.left(
    inputError(
      { file: shown },
      `it has no column for ${listed(absent)}.`,
      'Add one for each of the jury\'s criteria, or one named "rating".',
    ),
  );
};

export const hasColumnsFor = (file: RatingsFile, result: JudgedManifest): boolean =>
  Either.isRight(ratingColumns(file, result));

/** The replies that the rows of a ratings file may name. */
interface KnownItems {
  /** A code may be that of an earlier result. Its items include the same reply in any later one, and those come first. */
  readonly byCode: ReadonlyMap<string, readonly RatingItem[]>;
  /** An instance's id is looked up only in the results that were asked for. */
  readonly byInstance: ReadonlyMap<string, readonly RatingItem[]>;
}

const itemsNamedBy = ({ place, keys }: RatingsRow, known: KnownItems): Parsed<readonly RatingItem[]> => {
  const { item, instance, model, benchmark } = keys;
  if (item) return Either.right(known.byCode.get(item.toLowerCase()) ?? []);
  // HELM's folders have an underscore for the slash in a model's name.
  const matchesRow = ({ result }: RatingItem): boolean =>
    ["", result.model.name, result.model.name.replaceAll("/", "_")].includes(model) &&
    ["", result.benchmark.name].includes(benchmark);
  const found = known.byInstance.get(instance.replace(/^(?=\d)/, "id"))?.filter(matchesRow) ?? [];
  const fail = (problem: string, fix: string): Parsed<never> => Either.left(inputError(place, problem, fix));
  if (found[0] && isFromHelm(found[0].result.model.endpoint))
    return fail(
      `HELM and Titer number the instances of ${found[0].result.name} differently, so this id could mean either.`,
      'Rate a sheet from "titer jury --sheet", or add the jury\'s scores in columns like "llm_accuracy".',
    );
  return found.length < 2
    ? Either.right(found)
    : fail(
        `this row fits ${listed(found.map(({ result }) => result.name))}.`,
        'Give the id of one, or add the columns "model" and "benchmark".',
      );
};

const pairWithResult = (file: RatingsFile, row: RatingsRow, known: KnownItems): Parsed<Rating | SkipReason> =>
  Either.gen(function* () {
    const { place, keys } = row;
    // An id stands for whichever reply the instance has today, so a declared file would follow a rerun without a sign.
    if (file.isDeclared && !keys.item)
      return yield* Either.left(
        inputError(
          place,
          `this row has no code under "${ITEM}", so nothing shows which reply was rated.`,
          'Declare only sheets from "titer jury --sheet". Read other files with "titer jury --ratings".',
        ),
      );
    const named = yield* itemsNamedBy(row, known);
    // The jury's criteria may have changed since the sheet was written. It then rates the results that it still fits.
    const fitting = named.filter(({ result }) => hasColumnsFor(file, result));
    const first = fitting.find(({ juryScore }) => juryScore !== undefined) ?? fitting[0] ?? named[0];
    if (first === undefined && file.isDeclared) return "a reply that none of the suite's results has";
    if (first === undefined)
      return yield* Either.left(
        inputError(
          place,
          "none of these results has the reply that this row names.",
          'Give the ids of the results that were rated, which "titer log" lists, or their --suite. If it is a row of totals or notes, delete it.',
        ),
      );
    const { result, instance, juryScore } = first;
    const { scale } = result.jury;
    const scores = yield* scoresIn(row, yield* ratingColumns(file, result), scale);
    if (scores.size === 0) return "no rating";
    if (juryScore === undefined) return "no score from the jury";
    return {
      place,
      benchmark: result.benchmark.name,
      scale,
      reply: first.code,
      code: keys.item.toLowerCase() || null,
      run: result.name,
      instance,
      items: fitting.filter((item) => item.juryScore !== undefined && haveSameRubric(item.result, result)),
      rater: keys.rater,
      scores,
      jury: juryScore,
      verdicts: new Map(),
    };
  });

/** Gives a rating for each row, or the reason why the row has none. Rows for unwanted benchmarks are left out. */
export const ratingsIn = (
  files: readonly RatingsFile[],
  known: KnownItems,
  isWanted: (benchmark: string) => boolean,
): Parsed<(Rating | SkipReason)[]> =>
  Either.all(
    files.flatMap((file) =>
      file.rows
        .filter(({ keys }) => keys.benchmark === "" || isWanted(keys.benchmark))
        .map((row) => (file.scored.length > 0 ? pairWithScoreInFile(file, row) : pairWithResult(file, row, known))),
    ),
  );
