// The table that ends a `titer run` of several runs: each one's main score, with a row for each variant of a benchmark
// and a column for each model.
import { type Alignment, rowFormatter } from "../../base/terminal-text.ts";
import type { Report, RunResult } from "../../report/types.ts";
import { METRICS } from "../../stages/metric/listing.ts";

const COLUMN_GAP = 2;

/** The run's name without its model. */
const variantOf = ({ name, model }: RunResult): string => {
  const [before = "", after = ""] = name.split(new RegExp(`(?<=[:,])model=.{${model.length}}(?:,|$)`));
  return after === "" ? before.slice(0, -1) : before + after;
};

/** The main score, turned so that higher is better. It is null if the run is incomplete or neither direction is better. */
const meritOf = ({ status, scores, main_metric }: RunResult): number | null => {
  const mean = scores[main_metric]?.mean ?? null;
  const direction = METRICS.find(({ name }) => name === main_metric)?.direction;
  if (status !== "complete" || mean === null || direction === "neither") return null;
  return direction === "lower" ? -mean : mean;
};

/** A run competes only with those that have the same instances and main metric, and must beat at least one of them. */
const isBest = (run: RunResult, runs: readonly RunResult[]): boolean => {
  const own = meritOf(run);
  const rivals = runs
    .filter((other) => other.instances_digest === run.instances_digest && other.main_metric === run.main_metric)
    .flatMap((other) => meritOf(other) ?? []);
  return own !== null && rivals.every((merit) => merit <= own) && rivals.some((merit) => merit < own);
};

const MARKS: readonly { sign: string; meaning: string; applies: typeof isBest }[] = [
  { sign: "*", meaning: 'Best on its instances. "titer compare" tests whether a lead is real.', applies: isBest },
  { sign: "!", meaning: "Incomplete, so it is not ranked.", applies: ({ status }) => status !== "complete" },
  { sign: "^", meaning: "Has a caveat, which is printed above.", applies: ({ caveats }) => caveats.length > 0 },
];

const cellOf = (run: RunResult | undefined, runs: readonly RunResult[]): string => {
  if (run === undefined) return "-";
  const signs = MARKS.filter(({ applies }) => applies(run, runs)).map(({ sign }) => sign);
  return `${run.scores[run.main_metric]?.mean?.toFixed(3) ?? "none"} ${signs.join("")}`.trimEnd();
};

/** Its heading, and then its cells. */
type Column = readonly string[];

const widthOf = (columns: readonly Column[]): number =>
  columns.reduce((sum, column) => sum + COLUMN_GAP + Math.max(...column.map(({ length }) => length)), -COLUMN_GAP);

/** Columns that don't fit go on below, with the labels repeated. */
const wrappedTable = (labels: readonly Column[], columns: readonly Column[], width: number): string[] => {
  const parts: Column[][] = [];
  for (const column of columns) {
    const last = parts.at(-1);
    if (last && widthOf([...last, column]) <= width) last.push(column);
    else parts.push([...labels, column]);
  }
  return parts.flatMap((part) => {
    const rows = (part[0] ?? []).map((_, row) => part.map((column) => column[row] ?? ""));
    const alignments = part.map((): Alignment => "left");
    return ["", ...rows.map(rowFormatter(rows, alignments))];
  });
};

export const overviewLines = (runs: readonly RunResult[], width: number): string[] => {
  if (runs.length < 2) return [];
  const variants = [...new Map(runs.map((run) => [variantOf(run), run.main_metric]))];
  const models = [...new Set(runs.map(({ model }) => model))];
  const runAt = new Map(runs.map((run) => [`${variantOf(run)}\n${run.model}`, run]));
  const labels = [
    ["Benchmark", ...variants.map(([variant]) => variant)],
    ["Main metric", ...variants.map(([, metric]) => metric)],
  ];
  const named = models.map((model) => [
    model,
    ...variants.map(([variant]) => cellOf(runAt.get(`${variant}\n${model}`), runs)),
  ]);
  const notes = MARKS.filter(({ applies }) => runs.some((run) => applies(run, runs))).map(
    ({ sign, meaning }) => `${sign} ${meaning}`,
  );
  if (widthOf([...labels, ...named]) <= width) return [...wrappedTable(labels, named, width), ...notes];

  // Models' names often differ only in the middle, so they are numbered and not shortened.
  const numbered = named.map(([, ...cells], index) => [`(${index + 1})`, ...cells]);
  const key = models.map((model, index) => `(${index + 1}) ${model}`);
  return [...wrappedTable(labels, numbered, width), ...key, ...notes];
};

/** Names the leaderboard's benchmarks that a command left out. Its warning has already said why. */
export const unavailableLines = (unavailable: Report<unknown>["unavailable"]): string[] =>
  unavailable
    ? [`Not included, as they can't run here: ${unavailable.map(({ benchmark }) => benchmark).join(", ")}.`]
    : [];
