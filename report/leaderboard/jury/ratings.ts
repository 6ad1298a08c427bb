// Pairs each row of a ratings file with the jury's score for the same reply.
import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { type InputError, inputError } from "../../../base/errors.ts";
import { findColumn } from "../../../base/formats/columns.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import { listed, quoted } from "../../../base/wording.ts";
import { isFromHelm } from "../../../models/recorded-reply.ts";
import type { Range } from "../../../stages/records.ts";
import { headingOf, type JudgedManifest, type RatingItem } from "./items.ts";
import type { RatingsFile, RatingsRow } from "./ratings-file.ts";

/** One person's rating of one reply. Both `rating` and `jury` are means over the criteria. */
export interface Rating {
  readonly place: InputError["place"];
  readonly benchmark: string;
  /** Null if the jury's scores come from the ratings file itself. */
  readonly scale: Range | null;
  readonly item: string;
  readonly rater: string;
  readonly rating: number;
  readonly jury: number;
}

type SkipReason = "no rating" | "only some criteria rated" | "no score from the jury";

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

const meanIn = (row: RatingsRow, columns: readonly string[], scale: Range | null): Parsed<number | SkipReason> =>
  Either.map(Either.all(columns.map((column) => numberIn(row, column, scale))), (values) => {
    if (values.every((value) => value !== undefined)) return meanOf(values);
    return values.some((value) => value !== undefined) ? "only some criteria rated" : "no rating";
  });

const ratingOf = (
  { place, keys }: RatingsRow,
  reply: Pick<Rating, "benchmark" | "scale" | "item">,
  rating: number | SkipReason,
  jury: number | SkipReason | undefined,
): Rating | SkipReason => {
  if (typeof rating !== "number") return rating;
  if (typeof jury !== "number") return "no score from the jury";
  return { place, ...reply, rater: keys.rater || (place.file ?? ""), rating, jury };
};

const pairWithScoreInFile = ({ scored }: RatingsFile, row: RatingsRow): Parsed<Rating | SkipReason> =>
  Either.gen(function* () {
    const { benchmark, item, instance, model } = row.keys;
    const meanAs = (side: "rating" | "jury"): Parsed<number | SkipReason> =>
      meanIn(
        row,
        scored.map((columns) => columns[side]),
        null,
      );
    const [rating, jury] = [yield* meanAs("rating"), yield* meanAs("jury")];
    if (typeof rating === "number" && item === "" && instance === "")
      return yield* Either.left(inputError(row.place, "this row doesn't say which reply it rates.", "Fill that in."));
    const reply = { benchmark, scale: null, item: JSON.stringify([benchmark, item, instance, model]) };
    return ratingOf(row, reply, rating, jury);
  });

/** The columns that hold the ratings: one for each of the jury's criteria, or else one overall rating. */
const ratingColumns = ({ shown, columns }: RatingsFile, result: JudgedManifest): Parsed<string[]> => {
  const { criteria } = result.jury;
  const found = criteria.map((name) => findColumn(headingOf(name, result), columns) ?? findColumn(name, columns));
  if (found.every((column) => column !== undefined)) return Either.right(found);
  const overall = findColumn("rating", columns) ?? findColumn("score", columns);
  if (overall !== undefined) return Either.right([overall]);
  const absent = criteria
    .filter((_, index) => found[index] === undefined)
    .map((name) => quoted(headingOf(name, result)));
  return Either.left(
    inputError(
      { file: shown },
      `it has no column for ${listed(absent)}.`,
      'Add one for each of the jury\'s criteria, or one named "rating".',
    ),
  );
};

type ItemFinder = (row: RatingsRow) => Parsed<RatingItem>;

const itemFinder = (items: readonly RatingItem[]): ItemFinder => {
  const byCode = new Map(Object.entries(Arr.groupBy(items, ({ code }) => code)));
  const byInstance = new Map(Object.entries(Arr.groupBy(items, ({ instance }) => instance)));
  return ({ place, keys: { item, instance, model, benchmark } }: RatingsRow): Parsed<RatingItem> => {
    // HELM's folders have an underscore for the slash in a model's name.
    const matchesRow = ({ result }: RatingItem): boolean =>
      ["", result.model.name, result.model.name.replaceAll("/", "_")].includes(model) &&
      ["", result.benchmark.name].includes(benchmark);
    const [found, ...others] =
      (item ? byCode.get(item.toLowerCase()) : byInstance.get(instance.replace(/^(?=\d)/, "id"))?.filter(matchesRow)) ??
      [];
    const fail = (problem: string, fix: string): Parsed<never> => Either.left(inputError(place, problem, fix));
    if (found === undefined)
      return fail(
        "none of these results has the reply that this row names.",
        'Give the ids of the results that were rated, which "titer log" lists, or their --suite.',
      );
    if (!item && isFromHelm(found.result.model.endpoint))
      return fail(
        `HELM and Titer number the instances of ${found.result.name} differently, so this id could mean either.`,
        'Rate a sheet from "titer jury --sheet", or add the jury\'s scores in columns like "llm_accuracy".',
      );
    return others.length === 0
      ? Either.right(found)
      : fail(
          `this row fits ${listed([found, ...others].map(({ result }) => result.name))}.`,
          item ? "Give the id of one." : 'Give the id of one, or add the columns "model" and "benchmark".',
        );
  };
};

const pairWithResult = (file: RatingsFile, row: RatingsRow, find: ItemFinder): Parsed<Rating | SkipReason> =>
  Either.gen(function* () {
    const { code, result, juryScore } = yield* find(row);
    const { scale } = result.jury;
    const rating = yield* meanIn(row, yield* ratingColumns(file, result), scale);
    return ratingOf(row, { benchmark: result.benchmark.name, scale, item: code }, rating, juryScore);
  });

/** Gives a rating for each row, or the reason why the row has none. Rows for unwanted benchmarks are left out. */
export const ratingsIn = (
  files: readonly RatingsFile[],
  items: readonly RatingItem[],
  isWanted: (benchmark: string) => boolean,
): Parsed<(Rating | SkipReason)[]> => {
  const find = itemFinder(items);
  return Either.all(
    files.flatMap((file) =>
      file.rows
        .filter(({ keys }) => keys.benchmark === "" || isWanted(keys.benchmark))
        .map((row) => (file.scored.length > 0 ? pairWithScoreInFile(file, row) : pairWithResult(file, row, find))),
    ),
  );
};
