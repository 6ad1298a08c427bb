// Draws a result's steps as a graph, from its data on the left to its scores on the right.

import { shortDigest } from "../../display.ts";
import { COLOURS, drawing, type Shape, shape, translated, withTooltip } from "../../figures/svg.ts";
import { label, SMALL, shortenToFit } from "../../figures/text.ts";
import type { Step } from "../data.ts";

const [WIDTH, HEIGHT, STEP_X, STEP_Y] = [128, 38, 152, 46];

export const dagOf = (steps: readonly Step[]): Shape => {
  const depths: number[] = [];
  const ancestors: Set<number>[] = [];
  for (const { from } of steps) {
    depths.push(Math.max(-1, ...from.map((source) => depths[source] ?? 0)) + 1);
    ancestors.push(new Set(from.flatMap((source) => [source, ...(ancestors[source] ?? [])])));
  }
  const peersOf = (index: number): number[] =>
    depths.flatMap((depth, other) => (depth === depths[index] ? [other] : []));
  const tallest = Math.max(...steps.map((_, index) => peersOf(index).length));
  const cornerOf = (index: number): readonly [number, number] => {
    const peers = peersOf(index);
    return [1 + (depths[index] ?? 0) * STEP_X, 1 + ((tallest - peers.length) / 2 + peers.indexOf(index)) * STEP_Y];
  };
  // An edge is left out if a longer path implies it, as it would only run behind the boxes on that path.
  const edges = steps.flatMap(({ from }, index) =>
    from
      .filter((source) => !from.some((other) => ancestors[other]?.has(source)))
      .map((source) => {
        const [[left, top], [x, bottom]] = [cornerOf(source), cornerOf(index)];
        const [start, end, turn] = [top + HEIGHT / 2, bottom + HEIGHT / 2, x - (STEP_X - WIDTH)];
        const bend = (turn + x) / 2;
        const d = `M${left + WIDTH} ${start}H${turn}C${bend} ${start} ${bend} ${end} ${x} ${end}`;
        return shape("path", { d, fill: "none", stroke: COLOURS.rule });
      }),
  );
  const boxes = steps.map(({ name, digest }, index) =>
    translated(...cornerOf(index), [
      withTooltip(`${name}: ${digest}`, [
        shape("rect", { width: WIDTH, height: HEIGHT, rx: 4, fill: COLOURS.paper, stroke: COLOURS.rule }),
        label(8, 12, shortenToFit(name, WIDTH - 14)),
        label(8, 27, shortDigest(digest), SMALL),
      ]),
    ]),
  );
  const [width, height] = [Math.max(...depths) * STEP_X + WIDTH + 2, (tallest - 1) * STEP_Y + HEIGHT + 2];
  return drawing("The steps that made the result", width, height, [...edges, ...boxes]);
};
