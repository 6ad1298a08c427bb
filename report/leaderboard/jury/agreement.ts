// Measures how well a jury agrees with people who rated the same replies: overall, on each criterion and for each judge.
// It also measures how well the people agree with each other. The main statistic is that of the MedHELM paper.
import * as Either from "effect/Either";
import { getOrCreate } from "../../../base/collections.ts";
import { type InputError, inputError } from "../../../base/errors.ts";
import { correlationInterval, correlationOf } from "../../../base/statistics/correlation.ts";
import { icc1, standardisedIcc } from "../../../base/statistics/icc.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import type { Statistic } from "../leaderboard.ts";
import type { Scores } from "./items.ts";
import { OVERALL, type Rating, UNNAMED_JUDGE } from "./ratings.ts";

/** Compares the scores of the jury, or of one judge, with the raters' mean for each reply. */
export interface Comparison {
  readonly items: number;
  readonly jury_mean: number;
  readonly raters_mean: number;
  /** Null if there are too few items, or if the jury or the raters gave every item the same score. */
  readonly icc: Statistic | null;
  readonly correlation: Statistic | null;
}

export interface Agreement extends Comparison {
  readonly ratings: number;
  readonly raters: number;
  /** ICC(1,1) of the raters, on the replies that several of them rated. */
  readonly between_raters: Statistic | null;
}

interface BenchmarkAgreement extends Agreement {
  readonly benchmark: string;
  /** These two are empty if the store lacks the judges' verdicts. */
  readonly criteria: readonly (Agreement & { readonly criterion: string })[];
  readonly judges: readonly (Comparison & { readonly judge: string })[];
}

interface Disagreement extends Pick<Rating, "benchmark" | "run" | "instance"> {
  /** The reply's code on the sheet, if it has one. */
  readonly item: string | null;
  readonly jury: number;
  readonly rating: number;
}

export interface Agreements {
  /** Null if the benchmarks use different scales. */
  readonly overall: Agreement | null;
  readonly benchmarks: readonly BenchmarkAgreement[];
  /** The replies on which the jury and the raters differ most, with the largest difference first. */
  readonly disagreements: readonly Disagreement[];
}

/** Jury scores this close count as equal, because a spreadsheet may round a score in one copy and not in another. */
const ROUNDING = 0.01;
const MIN_ITEMS = 3;
const MOST_DISAGREEMENTS = 10;

const groupedBy = (ratings: readonly Rating[], key: "reply" | "benchmark" | "rater"): Map<string, Rating[]> => {
  const groups = new Map<string, Rating[]>();
  for (const rating of ratings) getOrCreate(groups, rating[key], () => []).push(rating);
  return groups;
};

/** The mean of each criterion over those who scored it. */
export const meanScores = (all: readonly Scores[]): Scores => {
  const given = new Map<string, number[]>();
  for (const [criterion, score] of all.flatMap((scores) => [...scores]))
    getOrCreate(given, criterion, () => []).push(score);
  return new Map([...given].map(([criterion, scores]) => [criterion, meanOf(scores)]));
};

/** One reply, with each rater's scores. If someone rated it twice, their two ratings count as one. */
interface RatedReply extends Omit<Rating, "rater"> {
  readonly byRater: readonly Scores[];
}

const repliesIn = (ratings: readonly Rating[]): RatedReply[] =>
  [...groupedBy(ratings, "reply").values()].flatMap((own) => {
    const byRater = [...groupedBy(own, "rater").values()].map((each) => meanScores(each.map(({ scores }) => scores)));
    return own.slice(0, 1).map((first) => ({ ...first, scores: meanScores(byRater), byRater }));
  });

const meanIn = (scores: Scores): number => meanOf([...scores.values()]);

/** The mean of these verdicts over the criteria that people rated, so that a partly rated reply is compared fairly. */
const scoreBy = (verdicts: readonly Scores[], { scores }: RatedReply): number | undefined => {
  const given = [...meanScores(verdicts)].filter(([criterion]) => scores.has(criterion) || scores.has(OVERALL));
  return given.length > 0 ? meanIn(new Map(given)) : undefined;
};

const juryScoreOf = (reply: RatedReply): number => scoreBy([...reply.verdicts.values()], reply) ?? reply.jury;

const comparisonOf = (replies: readonly RatedReply[], jury: readonly number[]): Comparison => {
  const people = replies.map(({ scores }) => meanIn(scores));
  const value = replies.length < MIN_ITEMS ? undefined : correlationOf(jury, people);
  return {
    items: replies.length,
    jury_mean: meanOf(jury),
    raters_mean: meanOf(people),
    icc: standardisedIcc(jury, people),
    correlation: value === undefined ? null : { value, ci95: correlationInterval(value, replies.length) },
  };
};

/** Two raters are compared only on the criteria that both rated. */
const comparableRatings = ({ byRater }: RatedReply): number[] => {
  const shared = byRater.map(
    (scores) => new Map([...scores].filter(([criterion]) => byRater.every((other) => other.has(criterion)))),
  );
  return shared.filter(({ size }) => size > 0).map(meanIn);
};

const agreementOf = (ratings: readonly Rating[]): Agreement => {
  const replies = repliesIn(ratings);
  return {
    ...comparisonOf(replies, replies.map(juryScoreOf)),
    ratings: ratings.length,
    raters: groupedBy(ratings, "rater").size,
    between_raters: icc1(replies.map(comparableRatings)),
  };
};

const byCriterion = (ratings: readonly Rating[]): BenchmarkAgreement["criteria"] =>
  [...new Set(ratings.flatMap(({ verdicts }) => [...meanScores([...verdicts.values()]).keys()]))].flatMap(
    (criterion) => {
      const own = ratings.flatMap((rating) => {
        const score = rating.scores.get(criterion);
        const isJudged = [...rating.verdicts.values()].some((verdict) => verdict.has(criterion));
        return score !== undefined && isJudged ? [{ ...rating, scores: new Map([[criterion, score]]) }] : [];
      });
      return own.length > 0 ? [{ criterion, ...agreementOf(own) }] : [];
    },
  );

const byJudge = (replies: readonly RatedReply[]): BenchmarkAgreement["judges"] =>
  [...new Set(replies.flatMap(({ verdicts }) => [...verdicts.keys()]))]
    .filter((judge) => judge !== UNNAMED_JUDGE)
    .map((judge) => {
      const judged = replies.filter(({ verdicts }) => verdicts.has(judge));
      const scores = judged.map((reply) => scoreBy([reply.verdicts.get(judge) ?? new Map()], reply) ?? reply.jury);
      return { judge, ...comparisonOf(judged, scores) };
    });

const largestDisagreements = (replies: readonly RatedReply[]): Disagreement[] => {
  const gapOf = ({ jury, rating }: Disagreement): number => Math.abs(jury - rating);
  return replies
    .map((reply) => {
      const { benchmark, run, instance, items, scores } = reply;
      const item = reply.code ?? items[0]?.code ?? null;
      return { benchmark, run, instance, item, jury: juryScoreOf(reply), rating: meanIn(scores) };
    })
    .filter((each) => gapOf(each) > ROUNDING)
    .sort((a, b) => gapOf(b) - gapOf(a))
    .slice(0, MOST_DISAGREEMENTS);
};

export const agreementsOf = (ratings: readonly Rating[]): Either.Either<Agreements, InputError> => {
  const juryScores = new Map<string, number>();
  const inconsistent = ratings.find(
    ({ reply, jury }) => Math.abs(jury - getOrCreate(juryScores, reply, () => jury)) > ROUNDING,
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
      .map(([benchmark, own]) => ({
        benchmark,
        ...agreementOf(own),
        criteria: byCriterion(own),
        judges: byJudge(repliesIn(own)),
      })),
    disagreements: largestDisagreements(repliesIn(ratings)),
  });
};
