// Measures how well a jury agrees with people who rated the same replies, using the statistic of the MedHELM paper.
import * as Either from "effect/Either";
import { getOrCreate } from "../../../base/collections.ts";
import { type InputError, inputError } from "../../../base/errors.ts";
import { standardisedIcc } from "../../../base/statistics/icc.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import type { Statistic } from "../leaderboard.ts";
import type { Rating } from "./ratings.ts";

export interface Agreement {
  readonly items: number;
  readonly ratings: number;
  readonly raters: number;
  readonly jury_mean: number;
  readonly raters_mean: number;
  /** Null if there are too few items, or if the jury or the raters gave every item the same score. */
  readonly icc: Statistic | null;
}

export interface Agreements {
  /** Null if the benchmarks use different scales. */
  readonly overall: Agreement | null;
  readonly benchmarks: readonly (Agreement & { readonly benchmark: string })[];
}

/** Jury scores this close count as equal, because a spreadsheet may round a score in one copy and not in another. */
const ROUNDING = 0.01;

const groupedBy = (ratings: readonly Rating[], key: "item" | "benchmark"): Map<string, Rating[]> => {
  const groups = new Map<string, Rating[]>();
  for (const rating of ratings) getOrCreate(groups, rating[key], () => []).push(rating);
  return groups;
};

const agreementOf = (ratings: readonly Rating[]): Agreement => {
  const items = [...groupedBy(ratings, "item").values()];
  const meansOf = (side: "jury" | "rating"): number[] => items.map((own) => meanOf(own.map((each) => each[side])));
  const [jury, people] = [meansOf("jury"), meansOf("rating")];
  return {
    items: items.length,
    ratings: ratings.length,
    raters: new Set(ratings.map(({ rater }) => rater)).size,
    jury_mean: meanOf(jury),
    raters_mean: meanOf(people),
    icc: standardisedIcc(jury, people),
  };
};

export const agreementsOf = (ratings: readonly Rating[]): Either.Either<Agreements, InputError> => {
  const juryScores = new Map<string, number>();
  const inconsistent = ratings.find(
    ({ item, jury }) => Math.abs(jury - getOrCreate(juryScores, item, () => jury)) > ROUNDING,
  );
  if (inconsistent)
    return Either.left(
      inputError(
        inconsistent.place,
        "an earlier row for this instance has other scores from the jury.",
        'If they rate different replies, add the columns "model" and "benchmark".',
      ),
    );
  const scales = new Set(ratings.map(({ scale }) => scale?.join()).filter((scale) => scale !== undefined));
  return Either.right({
    overall: scales.size > 1 ? null : agreementOf(ratings),
    benchmarks: [...groupedBy(ratings, "benchmark")]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([benchmark, own]) => ({ benchmark, ...agreementOf(own) })),
  });
};
