// Figures are laid out by estimated widths of text. Here a browser measures the real ones.
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { figuresOf } from "../../report/figures/figures.ts";
import { CROWDED, layoutFaults } from "../support/figures.ts";
import { folder } from "../support/folder.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();

const measure = () => {
  const svg = document.querySelector("svg");
  const outlines = [...svg.querySelectorAll("text, circle")].map((element) => {
    const { x, y, width, height } = element.getBBox();
    // A line's box has a little empty space above and below its letters.
    const [top, bottom] = [y + 1, y + height - 1];
    const corners = [
      [x, top],
      [x + width, top],
      [x + width, bottom],
      [x, bottom],
    ]
      .map((corner) => new DOMPoint(...corner).matrixTransform(element.getCTM()))
      .map((point) => [point.x, point.y]);
    return { text: element.textContent, corners };
  });
  return [outlines, svg.width.baseVal.value, svg.height.baseVal.value];
};

test("no label overlaps or is cut off in a real font", async () => {
  const dir = folder();
  dir.write("empty.html", "<!doctype html>");
  const { page } = await open(pathToFileURL(dir.path("empty.html")).href);
  for (const [arrangement, board] of Object.entries(CROWDED))
    for (const { name, svg } of figuresOf(board)) {
      await page.setContent(svg);
      expect.soft(layoutFaults(...(await page.evaluate(measure))), `${name}, ${arrangement}`).toEqual([]);
    }
});
