// Fits wide tables on paper. CSS can't continue a table's columns further down, so they are split just before printing.

/** The width of A4 inside its margins, in CSS pixels, divided by the zoom in print.css. */
const PAPER_WIDTH = 700 / 0.75;

/** Divides a table's columns into blocks that fit the paper. Each block repeats the first column. */
export const blocksOnPaper = <Column>(table: HTMLTableElement, columns: readonly Column[]): Column[][] => {
  // On a wide screen the columns are stretched, so they are measured at their narrowest.
  table.classList.add("narrowest");
  const headings = table.querySelectorAll<HTMLElement>("thead > tr:last-child > th");
  const [firstWidth = 0, ...widths] = [...headings].map(({ offsetWidth }) => offsetWidth);
  const blocks = [columns.slice(0, 1)];
  let used = firstWidth;
  for (const [index, column] of columns.slice(1).entries()) {
    const width = widths[index] ?? 0;
    if (used + width > PAPER_WIDTH && index > 0) {
      blocks.push(columns.slice(0, 1));
      used = firstWidth;
    }
    blocks.at(-1)?.push(column);
    used += width;
  }
  return blocks;
};

const redraws = new WeakMap<Element, (isPrinting: boolean) => void>();

/** `redraw` is called before and after printing, for as long as the frame is on the page. */
export const onPrinting = (frame: Element, redraw: (isPrinting: boolean) => void): void =>
  void redraws.set(frame, redraw);

export const watchPrinting = (): void => {
  const redrawAll = (isPrinting: boolean): void => {
    for (const frame of document.querySelectorAll(".scroller")) redraws.get(frame)?.(isPrinting);
  };
  addEventListener("beforeprint", () => redrawAll(true));
  addEventListener("afterprint", () => redrawAll(false));
  matchMedia("print").addEventListener("change", ({ matches }) => redrawAll(matches));
};
