// Lays out the scores that people's ratings correct, beside the jury's own: as tables of text, and as CSV.
import { shortId } from "../../cache/digest.ts";
import { correctionNote, displayName, markSymbols, marksLegend, marksOn, NONE, numberText } from "../display.ts";
import type { Cell, CorrectedScore, Leaderboard, Statistic } from "../leaderboard/leaderboard.ts";
import { csvOf, intervalCells, type Row } from "./csv.ts";
import type { TextCell, TextTable } from "./text-tables.ts";

const cellsOf = ({ cells }: Leaderboard, ids: readonly string[]): Cell[] =>
  ids.flatMap((id) => cells.filter(({ manifest }) => manifest === id));

const resultCell = (board: Leaderboard, id: string): TextCell => {
  const [cell] = cellsOf(board, [id]);
  const title = board.columns.find((column) => column.id === cell?.column)?.title ?? "";
  return { text: displayName(board, cell?.model ?? "") + markSymbols(cell?.marks ?? []), details: [title] };
};

const statisticCell = (statistic: Statistic | null): TextCell => ({
  text: statistic ? numberText(statistic.value) : NONE,
  details: statistic?.ci95 ? [`(${statistic.ci95.map((limit) => numberText(limit)).join(" to ")})`] : [],
});

export const correctionTables = (board: Leaderboard): TextTable[] => {
  const { scores = [], differences = [] } = board.corrections ?? {};
  const cells = cellsOf(
    board,
    scores.map(({ manifest }) => manifest),
  );
  const legend = [
    "A corrected figure estimates what the raters would have given to all replies. In brackets: 95% intervals.",
    ...marksLegend(cells),
    `Leaderboard ${shortId(board.manifest)}.`,
  ].join(" ");
  const tables: TextTable[] = [
    {
      kind: "corrected scores",
      title: "People's ratings",
      legend,
      headings: ["Result", "Jury", "Corrected", "Rated", "Raters"],
      rows: scores.map(({ manifest, jury_score, corrected, rated, replies, raters }) => [
        resultCell(board, manifest),
        statisticCell(jury_score),
        statisticCell(corrected),
        { text: `${rated} of ${replies}` },
        { text: String(raters) },
      ]),
      notes: scores.flatMap((score) => (correctionNote(score) ? `${score.name}: ${correctionNote(score)}` : [])),
    },
    {
      kind: "corrected differences",
      title: "People's ratings",
      legend: `Each difference is the first result minus the second, with no correction for multiple comparisons. ${legend}`,
      headings: ["First", "Second", "Jury", "Corrected"],
      rows: differences.map(({ first, second, jury_difference, corrected }) => [
        resultCell(board, first),
        resultCell(board, second),
        { text: jury_difference === null ? NONE : numberText(jury_difference) },
        statisticCell(corrected),
      ]),
      notes: [],
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
};

/** How `correctionsCsv` starts, so that an export can recognize an earlier one's file. */
export const CORRECTIONS_HEADING = "run,minus_run,jury,corrected,ci95_low,ci95_high";

/** Has one row for each rated result, and then one for each difference. Only the latter have a `minus_run`. */
export const correctionsCsv = (board: Leaderboard): string => {
  const { scores = [], differences = [] } = board.corrections ?? {};
  const rowOf = (
    ids: string[],
    jury: number | null | undefined,
    corrected: Statistic | null,
    score?: CorrectedScore,
  ): Row => {
    const cells = cellsOf(board, ids);
    return {
      run: cells[0]?.run,
      minus_run: cells[1]?.run,
      jury,
      corrected: corrected?.value,
      ...intervalCells("ci95", corrected?.ci95),
      rated: score?.rated,
      replies: score?.replies,
      raters: score?.raters,
      marks: marksOn(cells).join(" "),
      note: score && correctionNote(score),
      leaderboard: board.manifest,
    };
  };
  return csvOf([
    ...scores.map((score) => rowOf([score.manifest], score.jury_score?.value, score.corrected, score)),
    ...differences.map((each) => rowOf([each.first, each.second], each.jury_difference, each.corrected)),
  ]);
};
