// Lists the numbers that a manuscript's running text may cite by name, and writes them as JSON.
import * as Arr from "effect/Array";
import * as Rec from "effect/Record";
import { prettyJson } from "../../base/versioned.ts";
import { countedCellsIn, inheritedMarks, marksOn, numberText, shownColumnsOf } from "../display.ts";
import { CORRECTED_SCORE, type Interval, type Leaderboard, type Mark, type Rank } from "../leaderboard/leaderboard.ts";
import type { CellDifference } from "./differences.ts";
import type { ManuscriptFile } from "./study.ts";

const NUMBERS_FORMAT = 1;

/** The numbers about one score or one difference. */
export interface CitableNumbers {
  /** A run or a model and then a metric, or two runs and then a metric. */
  readonly names: readonly string[];
  readonly values: Readonly<Record<string, number | string | Interval | null>>;
  /** The numbers as they are printed, by the LaTeX command that prints each. One that does not exist is left out. */
  readonly texts: Readonly<Record<string, string>>;
  readonly marks: readonly Mark[];
}

export type StudyNumbers = Readonly<Record<"runs" | "models" | "differences", readonly CitableNumbers[]>>;

export const boundsText = (interval: Interval): string => interval.map((bound) => numberText(bound)).join(" to ");

const intervalTexts = (command: string, ci95: Interval | null): Record<string, string> =>
  ci95
    ? {
        [`${command}ci`]: boundsText(ci95),
        [`${command}low`]: numberText(ci95[0]),
        [`${command}high`]: numberText(ci95[1]),
      }
    : {};

const scoreTexts = (mean: number | null, ci95: Interval | null, rank: Rank | null): Record<string, string> => ({
  ...(mean !== null && { titer: numberText(mean) }),
  ...intervalTexts("titer", ci95),
  ...(rank && { titerrank: String(rank.rank), titerrankrange: [...new Set(rank.range)].join(" to ") }),
});

const rankValues = (rank: Rank | null): CitableNumbers["values"] => ({
  rank: rank?.rank ?? null,
  rank_range: rank?.range ?? null,
});

const runNumbers = ({ cells, columns }: Leaderboard): CitableNumbers[] =>
  cells.flatMap((cell) =>
    Object.entries(cell.scores).map(([metric, { mean, ci95, n, missing }]) => {
      const rank = columns.some((column) => column.id === cell.column && column.metric === metric) ? cell.rank : null;
      return {
        names: [cell.run, metric],
        values: { mean, ci95, n, missing, ...rankValues(rank), manifest: cell.manifest },
        texts: { ...scoreTexts(mean, ci95, rank), titern: String(n) },
        marks: cell.marks,
      };
    }),
  );

/** The averages of the overall table. */
const modelNumbers = (board: Leaderboard): CitableNumbers[] =>
  board.tables.slice(0, 1).flatMap((table) => {
    const counted = countedCellsIn(shownColumnsOf(board, table));
    return table.standings.flatMap((standing) =>
      (["macro_average", "mean_win_rate"] as const).flatMap((metric): CitableNumbers[] => {
        const statistic = standing[metric];
        if (statistic === null) return [];
        const { value: mean, ci95 } = statistic;
        const rank = metric === "macro_average" ? standing.rank : null;
        const isPartial = metric === "mean_win_rate" && standing.partial;
        return [
          {
            names: [standing.model, metric],
            values: { mean, ci95, ...rankValues(rank) },
            texts: scoreTexts(mean, ci95, rank),
            marks: [...inheritedMarks(counted, standing.model), ...(isPartial ? (["incomplete"] as const) : [])],
          },
        ];
      }),
    );
  });

const differenceNumbers = ({
  first,
  second,
  metric,
  difference,
  ci95,
  n,
  test,
  p,
}: CellDifference): CitableNumbers => ({
  names: [first.run, second.run, metric],
  values: { difference, ci95, n, test, p_value: p },
  texts: {
    titerdiff: numberText(difference),
    ...intervalTexts("titerdiff", ci95),
    titerp: p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`,
  },
  marks: marksOn([first, second]),
});

/** For a corrected score, `n` is the number of replies that people rated. */
const correctedNumbers = ({ corrections, cells }: Leaderboard): CitableNumbers[] =>
  (corrections?.scores ?? []).flatMap(({ manifest, name, corrected, rated }) =>
    Arr.fromNullable(corrected).map(({ value: mean, ci95 }) => ({
      names: [name, CORRECTED_SCORE],
      values: { mean, ci95, n: rated, manifest },
      texts: { ...scoreTexts(mean, ci95, null), titern: String(rated) },
      marks: marksOn(cells.filter((cell) => cell.manifest === manifest)),
    })),
  );

/** Gives each difference in both directions. */
const correctedDifferenceNumbers = ({ corrections, cells }: Leaderboard): CitableNumbers[] =>
  (corrections?.differences ?? []).flatMap(({ first, second, corrected: { value, ci95: limits } }) => {
    const pair = [first, second].flatMap((id) => cells.filter(({ manifest }) => manifest === id));
    const numbersFor = (runs: typeof pair, difference: number, ci95: Interval | null): CitableNumbers => ({
      names: [...runs.map(({ run }) => run), CORRECTED_SCORE],
      values: { difference, ci95 },
      texts: { titerdiff: numberText(difference), ...intervalTexts("titerdiff", ci95) },
      marks: marksOn(pair),
    });
    return [numbersFor(pair, value, limits), numbersFor(pair.toReversed(), -value, limits && [-limits[1], -limits[0]])];
  });

export const numbersOf = (board: Leaderboard, differences: readonly CellDifference[]): StudyNumbers => ({
  runs: [...runNumbers(board), ...correctedNumbers(board)],
  models: modelNumbers(board),
  differences: [...differences.map(differenceNumbers), ...correctedDifferenceNumbers(board)],
});

/** The words that must be printed beside a number so that it cannot pass for a final one. Empty if it is final. */
export const warningOn = ({ marks }: CitableNumbers): string => marks.filter((mark) => mark !== "imported").join(", ");

const jsonOf = (numbers: CitableNumbers): object => {
  const warning = warningOn(numbers);
  const text = Rec.map(numbers.texts, (each) => (warning ? `${each} [${warning}]` : each));
  return { ...numbers.values, marks: numbers.marks, text };
};

/** Has one level of keys for each name. The dot keeps a name such as "__proto__" from having a special meaning. */
const nestedByName = (all: readonly CitableNumbers[], depth = 0): object =>
  Object.fromEntries(
    Object.entries(Arr.groupBy(all, ({ names }) => `.${names[depth]}`)).map(([key, own]) => [
      key.slice(1),
      own[0].names.length > depth + 1 ? nestedByName(own, depth + 1) : jsonOf(own[0]),
    ]),
  );

export const numbersJson = ({ suite, manifest }: Leaderboard, numbers: StudyNumbers): ManuscriptFile => ({
  path: "numbers.json",
  signature: '{\n  "titer_numbers":',
  content: prettyJson({
    titer_numbers: NUMBERS_FORMAT,
    suite,
    leaderboard: manifest,
    ...Rec.map(numbers, (each) => nestedByName(each)),
  }),
});
