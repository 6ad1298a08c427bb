// Labels the points of a scatter plot, so that no label covers another label or a point.
import { COLOURS, polyline, type Shape } from "./svg.ts";
import { ALIGN_RIGHT, label, widthOf } from "./text.ts";

export type Path = readonly (readonly [number, number])[];

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

interface LabelledPoint {
  readonly x: number;
  readonly y: number;
  readonly text: string;
}

export interface Surroundings {
  /** Labels stay inside this box. */
  readonly frame: Box;
  /** A label avoids these if it can do so nearby. */
  readonly paths: readonly Path[];
}

const [HEIGHT, OFFSET, POINT_RADIUS] = [13, 6, 4.5];

/** A label that is this close to its point needs no line to join them. */
const BESIDE = 9;

const overlaps = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const isInside = (box: Box, { x, y, width, height }: Box): boolean =>
  box.x >= x && box.y >= y && box.x + box.width <= x + width && box.y + box.height <= y + height;

/** The distance from a point to the nearest part of a box. `Math.hypot` is avoided, as it can vary by machine. */
const distanceTo = (box: Box, { x, y }: LabelledPoint): number => {
  const across = Math.max(0, box.x - x, x - box.x - box.width);
  const down = Math.max(0, box.y - y, y - box.y - box.height);
  return Math.sqrt(across * across + down * down);
};

/** The places for a label, on both sides of its point and up to `reach` steps away. */
const placesAround = ({ x, y, text }: LabelledPoint, reach: number): Box[] => {
  const width = widthOf(text) + 2;
  const steps = Array.from({ length: reach + 1 }, (_, step) => step * 7);
  return steps.flatMap((away) =>
    steps.flatMap((lift) =>
      [y - lift, y + lift].flatMap((middle) =>
        [x + OFFSET + away, x - OFFSET - away - width].map((left) => ({
          x: left,
          y: middle - HEIGHT / 2,
          width,
          height: HEIGHT,
        })),
      ),
    ),
  );
};

/** Small boxes that cover a line, for labels to avoid. */
const boxesAlong = (path: Path): Box[] =>
  path.slice(1).flatMap(([x2, y2], index) => {
    const [x1, y1] = path[index] ?? [x2, y2];
    const steps = Math.ceil((Math.abs(x2 - x1) + Math.abs(y2 - y1)) / 4);
    return Array.from({ length: steps }, (_, step) => ({
      x: x1 + ((x2 - x1) * step) / steps - 1,
      y: y1 + ((y2 - y1) * step) / steps - 1,
      width: 2,
      height: 2,
    }));
  });

/** Says whether a reader would take a label for this point's, without a line that joins them. */
const isBeside = (box: Box, point: LabelledPoint, points: readonly LabelledPoint[]): boolean => {
  const own = distanceTo(box, point);
  // Two points at one place can't be confused: both labels are right for it.
  const others = points.filter(({ x, y }) => Math.abs(x - point.x) + Math.abs(y - point.y) > 1);
  return own <= BESIDE && others.every((other) => distanceTo(box, other) > own + 3);
};

/** The line from a point to the near end of its label. */
const leaderOf = ({ x, y }: LabelledPoint, box: Box): Path => [
  [x, y],
  [box.x > x ? box.x : box.x + box.width, box.y + HEIGHT / 2],
];

const touches = (box: Box, others: readonly Box[]): boolean => others.some((other) => overlaps(box, other));

/** Gives each point the best free place within `reach` steps. A point gets undefined if there is none. */
const placeLabels = (
  points: readonly LabelledPoint[],
  { frame, paths }: Surroundings,
  reach: number,
): (Box | undefined)[] => {
  const lines = paths.flatMap(boxesAlong);
  const size = 2 * POINT_RADIUS;
  const dots = points.map(({ x, y }): Box => ({ x: x - size / 2, y: y - size / 2, width: size, height: size }));
  const labels: Box[] = [];
  const leaders: Box[] = [];
  return points.map((point) => {
    const leaderTo = (box: Box): Box[] => (isBeside(box, point, points) ? [] : boxesAlong(leaderOf(point, box)));
    const penaltyOf = (box: Box): number => {
      const leader = leaderTo(box);
      const strikesLabel = touches(box, leaders) || leader.some((part) => touches(part, labels));
      const distance = Math.round(distanceTo(box, point) + Math.abs(box.y + HEIGHT / 2 - point.y) / 4);
      return distance + (leader.length > 0 ? 10 : 0) + (touches(box, lines) ? 25 : 0) + (strikesLabel ? 100 : 0);
    };
    const [best] = placesAround(point, reach)
      .filter((box) => isInside(box, frame) && !touches(box, dots) && !touches(box, labels))
      .map((box) => ({ box, penalty: penaltyOf(box) }))
      .sort((a, b) => a.penalty - b.penalty);
    if (best === undefined) return undefined;
    labels.push(best.box);
    leaders.push(...leaderTo(best.box));
    return best.box;
  });
};

const labelIn = (box: Box, { x, text }: LabelledPoint): Shape =>
  box.x > x
    ? label(box.x + 1, box.y + HEIGHT / 2, text)
    : label(box.x + box.width - 1, box.y + HEIGHT / 2, text, ALIGN_RIGHT);

/** Labels each point right beside it, clear of every line. Gives undefined unless all of them fit that way. */
export const labelsBeside = (points: readonly LabelledPoint[], around: Surroundings): Shape[][] | undefined => {
  const boxes = placeLabels(points, around, 1);
  const lines = around.paths.flatMap(boxesAlong);
  const labels = points.flatMap((point, index) => {
    const box = boxes[index];
    const isClear = box && isBeside(box, point, points) && !touches(box, lines);
    return isClear ? [[labelIn(box, point)]] : [];
  });
  return labels.length === points.length ? labels : undefined;
};

/**
 * Labels each point as near as there is room, with a line to any label that could be taken for another point's. There
 * is room for dozens of short labels around one place. Any more keep only their tooltips.
 */
export const labelsNear = (points: readonly LabelledPoint[], around: Surroundings): Shape[][] => {
  const boxes = placeLabels(points, around, 12);
  return points.map((point, index) => {
    const box = boxes[index];
    if (box === undefined) return [];
    const leader = polyline(leaderOf(point, box), { stroke: COLOURS.muted, "stroke-width": 0.6 });
    return [...(isBeside(box, point, points) ? [] : [leader]), labelIn(box, point)];
  });
};
