// Lays out a figure's panels in rows. A long heading wraps, and makes its row taller.
import { type Shape, translated } from "./svg.ts";
import { BOLD, BOLD_SIZE, LINE_HEIGHT, paragraph, SMALL, SMALL_SIZE, wrapped } from "./text.ts";

export interface GridPanel {
  readonly title: string;
  /** Printed in small type, below the title. */
  readonly detail: string;
  readonly body: readonly Shape[];
}

interface Grid {
  readonly left: number;
  readonly top: number;
  readonly perRow: number;
  /** The size of a panel's body, including the space that separates it from the next. */
  readonly width: number;
  readonly height: number;
  /** The vertical axis, which a row's panels share. It is drawn with the first body of each row. */
  readonly axis: readonly Shape[];
}

const GAP_BETWEEN_HEADINGS = 14;

const headingOf = ({ title, detail }: GridPanel, width: number): Shape[] => {
  const titles = wrapped(title, width, BOLD_SIZE);
  const details = wrapped(detail, width, SMALL_SIZE);
  return [...paragraph(0, 0, titles, BOLD), ...paragraph(0, titles.length * LINE_HEIGHT, details, SMALL)];
};

export const panelGrid = (
  panels: readonly GridPanel[],
  { left, top, perRow, width, height, axis }: Grid,
): { shapes: Shape[]; bottom: number } => {
  const shapes: Shape[] = [];
  let bottom = top;
  for (let first = 0; first < panels.length; first += perRow) {
    const row = panels
      .slice(first, first + perRow)
      .map((panel) => ({ body: panel.body, heading: headingOf(panel, width - GAP_BETWEEN_HEADINGS) }));
    const bodyTop = bottom + Math.max(...row.map(({ heading }) => heading.length)) * LINE_HEIGHT + 6;
    shapes.push(
      translated(left, bodyTop, axis),
      ...row.flatMap(({ heading, body }, index) => [
        translated(left + index * width, bottom, heading),
        translated(left + index * width, bodyTop, body),
      ]),
    );
    bottom = bodyTop + height;
  }
  return { shapes, bottom };
};
