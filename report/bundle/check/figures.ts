// Reads the names and scores in a figure of a format 1 leaderboard, and compares them with the leaderboard. It uses none
// of the code that draws figures, so that code is free to change. Positions, axes and footnotes are not read.
import { getOrCreate } from "../../../base/collections.ts";
import { dollars } from "../../../base/wording.ts";
import { numberText, scoreOf, shownColumnsOf, statisticText } from "../../display.ts";
import type { Leaderboard, Statistic } from "../../leaderboard/leaderboard.ts";

export const FORMAT_1_FIGURES = ["forest", "heat-map", "cost", "calibration"].map((name) => `figures/${name}.svg`);

/** A point, a square or a panel: its tooltip, and the labels that are drawn with it. */
const GROUP = /<g><title>([^<]*)<\/title>(.*?)<\/g>/gs;
const LABEL = /<text [^>]*>([^<]*)<\/text>/g;
/** The models' names along an axis. They are right-aligned in the forest plot, and slanted in the heat map. */
const AXIS_LABELS = [
  /<text [^>]*transform="rotate\(-40\)"[^>]*>([^<]*)</g,
  /<text x="\d[\d.]*" y="[\d.]+" text-anchor="end"[^>]*>([^<]*)</g,
];
const CALIBRATION_AXES = ["0", "0.5", "1", "Confidence", "Accuracy"];

const unescaped = (text = ""): string => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));

/** A figure shows a character that XML can't hold as a space. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

const labelsIn = (svg: string, pattern: RegExp): string[] =>
  [...svg.matchAll(pattern)].map(([, text]) => unescaped(text));

/** A label may be shortened in the middle, and may end in the symbols that mark a result. */
const isLabelFor = (label: string, text: string): boolean =>
  [label, label.replace(/[†‡§]+$/, "")].some((bare) => {
    const [start = "", end] = bare.split("…");
    const whole = printable(text);
    return bare === whole || (end !== undefined && whole.startsWith(start) && whole.endsWith(end));
  });

/** A tooltip's text, and the labels that may be drawn with it. */
type Tooltip = readonly [text: string, labels: readonly string[]];

/** Every tooltip that is true of the leaderboard. */
const trueTooltips = (board: Leaderboard): Tooltip[] => {
  const point = (model: string, title: string, score: Statistic | null): Tooltip[] =>
    score
      ? [[`${model}, ${title}: ${statisticText(score)}`, ["", numberText(score.value), numberText(score.value, 2)]]]
      : [];
  return board.tables.flatMap((table, index): Tooltip[] => {
    const title = index === 0 ? "Macro-average" : table.title;
    const averages = table.standings.flatMap(({ model, macro_average: score, cost }): Tooltip[] => [
      ...point(model, title, score),
      ...(index === 0 && score && cost
        ? [[`${model}: ${statisticText(score)} for ${dollars(cost)}`, [model]] as Tooltip]
        : []),
    ]);
    const columns = (index === 0 ? shownColumnsOf(board, table) : []).flatMap((shown): Tooltip[] => [
      [shown.title, [shown.title]],
      ...[...shown.cells.values()].flatMap((cell): Tooltip[] => {
        const [score, error] = [scoreOf(cell, shown.metric), scoreOf(cell, "ece_10_bin")];
        const calibration = [cell.model, shown.title, ...CALIBRATION_AXES, `ECE ${error && numberText(error.value)}`];
        return [
          ...point(cell.model, shown.title, score),
          ...point(cell.model, shown.column.rescaling ? `${shown.title} *` : shown.title, cell.scaled ?? score),
          [`${cell.model}, ${shown.title}`, calibration],
        ];
      }),
    ]);
    return [[title, [title]], ...averages, ...columns];
  });
};

/** Lists the tooltips and labels that are not true of the leaderboard. */
export const wrongLabelsIn = (svg: string, board: Leaderboard): string[] => {
  const allowed = new Map<string, string[]>();
  for (const [tooltip, labels] of trueTooltips(board))
    getOrCreate(allowed, printable(tooltip), () => []).push(...labels);
  const inGroups = [...svg.matchAll(GROUP)].flatMap(([, tooltip, body = ""]) => {
    const texts = allowed.get(unescaped(tooltip));
    if (texts === undefined) return [unescaped(tooltip)];
    return labelsIn(body, LABEL).filter((label) => !texts.some((text) => isLabelFor(label, text)));
  });

  const models = board.tables[0]?.standings.map(({ model }) => model) ?? [];
  const onAxis = AXIS_LABELS.flatMap((pattern) => labelsIn(svg.replace(GROUP, ""), pattern));
  return [...inGroups, ...onAxis.filter((label, index) => !isLabelFor(label, models[index % models.length] ?? ""))];
};
