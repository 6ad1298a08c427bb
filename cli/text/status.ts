// What `titer status` prints.
import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Report, RunStatus } from "../../report/types.ts";
import { estimateLines } from "./cost.ts";

const linesOf = ({ name, manifest, stages, reasons, calls }: RunStatus): string[] => {
  if (reasons.length === 0 && manifest !== null) return [`${name}  up to date, manifest ${shortId(manifest)}`];
  const stale = Object.entries(stages).flatMap(([stage, state]) => (state === "stale" ? [stage] : []));
  return [
    `${name}  stale, ${counted(calls.needed, "call")} needed`,
    ...reasons.map((reason) => `  ${reason}`),
    ...(stale.length > 0 ? [`  Stages to run: ${stale.join(", ")}`] : []),
  ];
};

export const statusText = ({ suite, runs }: Report<RunStatus>): string => {
  const stale = runs.filter(({ reasons }) => reasons.length > 0).length;
  const needed = runs.reduce((sum, { calls }) => sum + calls.needed, 0);
  const verdict =
    stale === 0
      ? `Suite ${suite} is up to date.`
      : `Stale in suite ${suite}: ${stale} of ${counted(runs.length, "run")}. "titer run" would make ${counted(needed, "call")}.`;
  return [...runs.flatMap(linesOf), ...estimateLines(runs.flatMap(({ estimate }) => estimate)), "", verdict].join("\n");
};
