// Compares measurements with their targets, and prints them as a Markdown table.
import { availableParallelism, cpus, totalmem, type } from "node:os";
import type { Harness, Settings } from "./harness.ts";

export interface ResultRow {
  readonly work: string;
  readonly titer?: string;
  readonly against?: string;
  readonly result?: string;
  readonly target?: string;
  readonly met?: boolean;
}

export type Scenario = (harness: Harness) => Promise<ResultRow[]>;

type TargetCheck = Pick<ResultRow, "result" | "target" | "met">;

export const formatNumber = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
export const count = (value: number): string => value.toLocaleString("en-US");
export const time = (seconds: number): string =>
  seconds < 1 ? `${formatNumber(seconds * 1000)} ms` : `${formatNumber(seconds)} s`;

export const atMost = (limit: number, value: number, unit = "×"): TargetCheck => ({
  result: formatNumber(value) + unit,
  target: `at most ${limit}${unit}`,
  met: value <= limit,
});

export const AS_FAST = "× as fast";

export const atLeast = (limit: number, value: number, unit = AS_FAST): TargetCheck => ({
  result: formatNumber(value) + unit,
  target: `at least ${limit}${unit}`,
  met: value >= limit,
});

const line = (cells: readonly (string | undefined)[]): string => `| ${cells.join(" | ")} |`;

export const tableOf = (results: readonly ResultRow[]): string =>
  [
    line(["Work", "Titer", "Against", "Result", "Target", "Met"]),
    "|---|---|---|---|---|---|",
    ...results.map(({ work, titer, against, result, target, met }) =>
      line([work, titer, against, result, target, met === undefined ? "" : met ? "yes" : "**no**"]),
    ),
  ].join("\n");

export const conditionsOf = ({ repeats, longRepeats, peerRepeats, peers }: Settings): string =>
  `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, ` +
  `Node ${process.versions.node}. \`--repeats ${repeats} --long-repeats ${longRepeats} ` +
  `${peers.length > 0 ? `--peer-repeats ${peerRepeats}` : "--no-peers"}\`.`;
