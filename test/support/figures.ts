// Leaderboards to draw, and a check of a drawing's layout.
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";

const figure = (value: number) => ({ value, ci95: [value - 0.05, value + 0.05] });

/** Every model scores the same on each benchmark. Three benchmarks are also ranked as variants. */
export const boardWith = (
  models: { name: string; score: number; cost: number | null; display_name?: string }[],
  titles = ["Quiz", "Notes"],
  cell = {},
): Leaderboard => {
  const columns = titles.map((title, index) => ({
    id: `c${index}`,
    title,
    category: `Category ${index % 2}`,
    metric: "exact_match",
    range: [0, 1],
    instances: 100,
  }));
  const table = (title: string, own: typeof columns) => ({
    title,
    columns: own.map((column) => ({ ...column, column: column.id })),
    standings: models.map(({ name, score, cost }) => ({ model: name, macro_average: figure(score), cost })),
  });
  const variantRow = (column, model: string | null, score: number) => ({
    column: column.id,
    variant: column.title,
    model,
    score: figure(score),
    rank: { rank: 1, range: [1, 3] },
    marks: cell.marks ?? [],
  });
  const variantTable = {
    title: "Variants",
    metric: "exact_match",
    variants: columns.map((column, index) => variantRow(column, null, 0.7 - index / 20)),
    pairs: models.flatMap(({ name, score }) => columns.map((column) => variantRow(column, name, score))),
    notes: [],
  };
  return {
    ...(titles.length === 3 && { variant_tables: [variantTable] }),
    manifest: `sha256:${"ab".repeat(32)}`,
    models: models.map(({ name, display_name }) => ({ name, display_name, is_baseline: name.startsWith("baseline/") })),
    columns,
    cells: columns.flatMap(({ id }) =>
      models.map(({ name, score }) => ({
        model: name,
        column: id,
        scores: { exact_match: { mean: score, ci95: figure(score).ci95 } },
        scaled: figure(score),
        marks: [],
        calibration: [{ confidence: 0.75, accuracy: score, n: 100 }],
        roc: [
          [0, 0],
          [0.2, score],
          [1, 1],
        ],
        ...cell,
      })),
    ),
    tables: [
      table("Overall", columns),
      ...["Category 0", "Category 1"].map((title) =>
        table(
          title,
          columns.filter(({ category }) => category === title),
        ),
      ),
    ],
  };
};

const llama = (size: string) => `together/meta-llama/Meta-Llama-3.1-${size}-Instruct-Turbo-with-retrieval`;
const qwen = (size: string) => `hospital-cluster/Qwen/Qwen2.5-${size}-Instruct-GPTQ-Int4-temperature-0`;

export const LONG_NAMES = [
  ...["405B", "70B", "8B"].map(llama),
  ...["72B", "32B", "14B", "7B"].map(qwen),
  ...["3-7-sonnet", "3-5-sonnet", "3-5-haiku"].map((name) => `bedrock/us.anthropic.claude-${name}-20250219-v1:0`),
  "AZURE/WESTEUROPE/GPT-4O-MINI-WWW-DOMAIN-COMMON-2024-07-18",
  "больница/Медицинская-Модель-Широкого-Профиля",
];

export const VARIANTS = [1, 2, 3].map(
  (number) => `Discharge summaries for cardiology (prompt=variant_${number}, answer=free_text, language=english)`,
);

const twelve = (score: (index: number) => number, cost: (index: number) => number | null, names = LONG_NAMES) =>
  names.map((name, index) => ({ name, score: score(index), cost: cost(index) }));

const COSTS = [31, 7.5, 1.6, 0, 0, 0.9, 0.85, 28, 27, 6.9, 1.5, 0.2];
const SHORT_NAMES = LONG_NAMES.map((_, index) => `lab/model-${index}`);
const falling = (index: number) => 0.82 - index * 0.017;

/** Twelve models and three variants of a benchmark, in the arrangements that are hardest to draw. */
export const CROWDED = {
  typical: boardWith(
    twelve(falling, (index) => COSTS[index]),
    VARIANTS,
  ),
  "short names": boardWith(
    twelve(falling, (index) => COSTS[index], SHORT_NAMES),
    VARIANTS,
  ),
  "all at one place": boardWith(
    twelve(
      () => 0.95,
      () => 2,
    ),
    VARIANTS,
    { marks: ["stale", "imported"] },
  ),
  "close together": boardWith(
    twelve(
      (index) => 0.7 - index / 500,
      (index) => (index ? 2 + (index % 4) / 9 : 900),
    ),
    VARIANTS,
  ),
  "all free": boardWith(
    twelve(falling, () => 0),
    VARIANTS,
  ),
  "tiny costs": boardWith(
    twelve(falling, (index) => (index < 4 ? 2e-7 * 9 ** index : null)),
    VARIANTS,
  ),
  "large scores": boardWith(
    twelve(falling, (index) => 3 ** index),
    VARIANTS,
    {
      scores: {
        exact_match: { mean: 123_456_789, ci95: [123_456_000, 123_458_000] },
        ece_10_bin: { mean: 0.12 },
        auroc: { mean: 0.8, ci95: [0.7, 0.9] },
      },
      scaled: null,
      marks: ["stale", "incomplete", "imported"],
    },
  ),
};

/** A label, or a point with no text. Its corners are in the figure's coordinates, in order around it. */
export interface Outline {
  text: string;
  corners: number[][];
}

/** Two rectangles, at any angle, are apart if their shadows on one of their edges are. */
const areApart = (a: number[][], b: number[][]) =>
  [a, b].some((corners) =>
    [1, 3].some((next) => {
      const [dx, dy] = [corners[next][0] - corners[0][0], corners[next][1] - corners[0][1]];
      const [first, second] = [a, b].map((each) => each.map(([x, y]) => x * dx + y * dy));
      return Math.max(...first) <= Math.min(...second) || Math.max(...second) <= Math.min(...first);
    }),
  );

/** Lists the labels that are cut off, or that cover another label or a point. */
export const layoutFaults = (outlines: Outline[], width: number, height: number) =>
  outlines.flatMap(({ text, corners }, index) => [
    ...(corners.some(([x, y]) => x < 0 || y < 0 || x > width || y > height) ? [`"${text}" is cut off`] : []),
    ...outlines
      .slice(0, index)
      .filter((other) => (text || other.text) && !areApart(corners, other.corners))
      .map((other) => `"${text}" overlaps "${other.text}"`),
  ]);
