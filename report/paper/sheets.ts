// A leaderboard as tables of plain text, for Markdown and LaTeX to set.
import * as Arr from "effect/Array";
import { listed } from "../../base/wording.ts";
import { shortId, withShortDigests } from "../../cache/digest.ts";
import type { Board, Cell, Table } from "../leaderboard/board.ts";
import { marksKey, marksOn, signsOf } from "../marks.ts";
import { intervalText, NONE, STANDING_HEADINGS, standingCells } from "./standing-cells.ts";

export interface Entry {
  readonly text: string;
  readonly isBold?: boolean;
  /** Lines that are printed below the text, in smaller type. */
  readonly details?: readonly string[];
}

export interface Sheet {
  readonly kind: "standings" | "scores";
  readonly title: string;
  readonly legend: string;
  readonly headings: readonly string[];
  readonly rows: readonly (readonly Entry[])[];
  readonly notes: readonly string[];
}

const signed = (text: string, cells: readonly Cell[]): string => text + signsOf(marksOn(cells));

const keyTo = (cells: readonly Cell[]): string =>
  marksKey(cells)
    .map((key) => ` ${key}`)
    .join("");

const cellsIn = ({ cells }: Board, { columns }: Table): Cell[] => {
  const ids = new Set(columns.map(({ column }) => column));
  return cells.filter(({ column }) => ids.has(column));
};

const standingsSheet = (board: Board, table: Table): Sheet[] => {
  const cells = cellsIn(board, table);
  const rows = table.standings.map((standing) => {
    const own = cells.filter(({ model }) => model === standing.model);
    const texts = standingCells({ ...standing, model: signed(standing.model, own) });
    return texts.map((text) => ({ text }));
  });
  const legend = `In brackets: the ranks that the data allow, and 95% intervals.${keyTo(cells)} Leaderboard ${shortId(board.manifest)}.`;
  const { title, notes, standings } = table;
  return standings.some((standing) => standing.macro_average ?? standing.mean_win_rate)
    ? [{ kind: "standings", title, legend, headings: STANDING_HEADINGS, rows, notes }]
    : [];
};

const entryOf = (cell: Cell | undefined, metric: string, isMain: boolean): Entry => {
  const score = cell?.scores[metric];
  if (!cell || !score) return { text: NONE };
  return {
    text: signed(score.mean?.toFixed(3) ?? NONE, [cell]),
    isBold: isMain && cell.rank?.range[0] === 1,
    details: [...(score.ci95 ? [intervalText(score.ci95)] : []), shortId(cell.manifest)],
  };
};

const scoresSheet = (board: Board, table: Table, notes: readonly string[]): Sheet => {
  const cells = cellsIn(board, table);
  const models = table.standings.map(({ model }) => model);
  const rows = table.columns.map(({ column: id, metric, title }) => {
    const column = board.columns.find((each) => each.id === id);
    const isMain = column?.metric === metric;
    const own = cells.filter((cell) => cell.column === id);
    const scale = isMain && column.rescaling ? [`from ${column.range?.join(" to ")}`] : [];
    const about = [
      ...scale,
      ...(isMain && column.lower_is_better ? ["lower is better"] : []),
      `n = ${column?.instances}`,
    ];
    const entries = models.map((model) =>
      entryOf(
        own.find((cell) => cell.model === model),
        metric,
        isMain,
      ),
    );
    return [{ text: title, details: [metric, about.join(", ")] }, ...entries];
  });
  const bold = rows.flat().some(({ isBold }: Entry) => isBold) ? " In bold: no model is shown to be better." : "";
  const legend = `Each score, its 95% interval and its manifest's id.${bold}${keyTo(cells)}`;
  return { kind: "scores", title: table.title, legend, headings: ["Benchmark", ...models], rows, notes };
};

/** Gives standings and scores for each table. Scores are left out if later tables show all of them again. */
export const sheetsOf = (board: Board): Sheet[] =>
  board.tables.flatMap((table, index) => {
    const later = board.tables.slice(index + 1).flatMap(({ columns }) => columns);
    const isRepeated = table.columns.every(({ column, metric }) =>
      later.some((other) => other.column === column && other.metric === metric),
    );
    const standings = standingsSheet(board, table);
    const notes = standings.length > 0 ? [] : table.notes;
    return [...standings, ...(isRepeated && notes.length === 0 ? [] : [scoresSheet(board, table, notes)])];
  });

/** Lists each caveat once per benchmark. If it applies to only some of the benchmark's results, they are named. */
export const caveatsOf = ({ columns, cells }: Board): string[] =>
  Object.values(Arr.groupBy(columns, ({ benchmark }) => `.${benchmark}`)).flatMap((kin) => {
    const own = cells.filter((cell) => kin.some(({ id }) => id === cell.column));
    const title = kin[0].about?.display_name ?? kin[0].benchmark;
    return [...new Set(own.flatMap(({ caveats }) => caveats))].map((caveat) => {
      const about = own.filter(({ caveats }) => caveats.includes(caveat));
      const which = about.map(({ model, manifest }) => `${model} ${shortId(manifest)}`);
      return `${title}${about.length < own.length ? `, for ${listed(which, which.length)}` : ""}: ${withShortDigests(caveat)}`;
    });
  });
