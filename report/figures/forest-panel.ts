// Draws one panel of a forest plot: a row for each score, with its interval.
import { extentOf, markSymbols, NONE, numberText, statisticText } from "../display.ts";
import type { Interval, Mark, Statistic } from "../leaderboard/leaderboard.ts";
import { labelledTicks, linearScale } from "./axis.ts";
import type { GridPanel } from "./panels.ts";
import { COLOURS, line, type Shape, shape, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, CENTRED, label, SMALL, SMALL_SIZE, widest } from "./text.ts";

export interface ForestRow {
  /** What the score is of, for its tooltip. */
  readonly subject: string;
  readonly isBaseline: boolean;
  readonly statistic: Statistic | null;
  readonly marks: readonly Mark[];
  readonly result?: string | undefined;
}

export interface ForestPanel {
  readonly title: string;
  readonly detail: string;
  readonly isLowerBetter: boolean;
  readonly bounds: Interval | null;
  readonly rows: readonly ForestRow[];
}

const [ROW, AXIS, GAP] = [17, 34, 20];

export const LOWER_IS_BETTER = "↓ lower is better.";

/** The height of a panel with this many rows, without its heading. */
export const forestHeight = (rows: number): number => rows * ROW + AXIS;

/** The name of a row, on the left of the first panel. */
export const rowLabel = (name: string, index: number, isBaseline: boolean): Shape =>
  label(-12, (index + 0.5) * ROW, name, { ...ALIGN_RIGHT, fill: isBaseline ? COLOURS.muted : undefined });

/** The scores are also printed, in a column on the right. */
export const drawnPanel = ({ title, detail, bounds, rows }: ForestPanel, width: number): GridPanel => {
  const values = rows.map(({ statistic }) => (statistic ? numberText(statistic.value) : NONE));
  const symbols = rows.map(({ marks }) => markSymbols(marks));
  const valuesEnd = width - GAP - Math.max(6, widest(symbols, SMALL_SIZE));
  const plot = valuesEnd - Math.max(26, widest(values, SMALL_SIZE)) - 12;
  const bottom = rows.length * ROW;
  const spans = rows.flatMap(({ statistic }) => (statistic ? extentOf(statistic) : []));
  const scale = linearScale(spans, plot > 200 ? 7 : 4, bounds);
  const x = (value: number): number => scale.share(value) * plot;
  const rowShape = ({ subject, isBaseline, statistic, marks, result }: ForestRow, index: number): Shape => {
    const y = (index + 0.5) * ROW;
    if (!statistic) return label(valuesEnd, y, `${NONE}${markSymbols(marks)}`, { ...SMALL, ...ALIGN_RIGHT });
    const stroke = isBaseline ? COLOURS.muted : COLOURS.accent;
    const { value, ci95 } = statistic;
    return withTooltip(
      `${subject}, ${title}: ${statisticText(statistic)}`,
      [
        ...(ci95 ? [line(x(ci95[0]), y, x(ci95[1]), y, stroke, { "stroke-width": 1.4 })] : []),
        shape("circle", { cx: x(value), cy: y, r: 2.9, stroke, fill: isBaseline ? COLOURS.paper : stroke }),
        label(valuesEnd, y, numberText(value), { "font-size": SMALL_SIZE, ...ALIGN_RIGHT }),
        ...(marks.length > 0 ? [label(valuesEnd + 1, y - 1, markSymbols(marks), SMALL)] : []),
      ],
      result,
    );
  };
  const body = [
    ...scale.ticks.flatMap(({ value }) => [
      line(x(value), 0, x(value), bottom, COLOURS.grid),
      line(x(value), bottom, x(value), bottom + 3, COLOURS.rule),
    ]),
    ...labelledTicks(scale, plot).map(({ value, text }) =>
      label(x(value), bottom + 10, text, { ...SMALL, ...CENTRED }),
    ),
    line(0, bottom, plot, bottom, COLOURS.rule),
    ...rows.map(rowShape),
  ];
  return { title, detail, body };
};
