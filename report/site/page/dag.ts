// Draws a result's steps as a graph, from its data on the left to its scores on the right.
import { fitted, label, SMALL } from "../../figures/lettering.ts";
import { shortDigest } from "../../figures/reading.ts";
import { COLOURS, drawing, moved, type Shape, shape, titled } from "../../figures/svg.ts";
import type { Step } from "../data.ts";

const [WIDTH, HEIGHT, ACROSS, DOWN] = [128, 38, 152, 46];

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
    return [1 + (depths[index] ?? 0) * ACROSS, 1 + ((tallest - peers.length) / 2 + peers.indexOf(index)) * DOWN];
  };
  // An edge is left out if a longer path implies it, as it would only run behind the boxes on that path.
  const edges = steps.flatMap(({ from }, index) =>
    from
      .filter((source) => !from.some((other) => ancestors[other]?.has(source)))
      .map((source) => {
        const [[left, top], [x, bottom]] = [cornerOf(source), cornerOf(index)];
        const [start, end, turn] = [top + HEIGHT / 2, bottom + HEIGHT / 2, x - (ACROSS - WIDTH)];
        const bend = (turn + x) / 2;
        const d = `M${left + WIDTH} ${start}H${turn}C${bend} ${start} ${bend} ${end} ${x} ${end}`;
        return shape("path", { d, fill: "none", stroke: COLOURS.rule });
      }),
  );
  const boxes = steps.map(({ name, digest }, index) =>
    moved(...cornerOf(index), [
      titled(`${name}: ${digest}`, [
        shape("rect", { width: WIDTH, height: HEIGHT, rx: 4, fill: COLOURS.paper, stroke: COLOURS.rule }),
        label(8, 12, fitted(name, WIDTH - 14)),
        label(8, 27, shortDigest(digest), SMALL),
      ]),
    ]),
  );
  const [width, height] = [Math.max(...depths) * ACROSS + WIDTH + 2, (tallest - 1) * DOWN + HEIGHT + 2];
  return drawing("The steps that made the result", width, height, [...edges, ...boxes]);
};
