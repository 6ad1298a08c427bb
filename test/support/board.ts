// Builds a project's leaderboard as the commands do, and the input for standings from plain lists of values.
import * as Effect from "effect/Effect";
import { pairedGap } from "../../base/statistics/gap.ts";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { type BoardFlags, withBoard } from "../../jobs/results/leaderboard.ts";
import { scaled } from "../../report/leaderboard/scale.ts";
import type { BenchmarkColumns } from "../../report/leaderboard/standings.ts";
import { scoreOf } from "../../stages/summarize/score.ts";

export const boardOf = (
  { root }: { root: string },
  { localPath, ...flags }: BoardFlags & { localPath?: string } = {},
) =>
  execute(
    inProject({ cwd: root, env: {}, localPath }, undefined, (project) => withBoard(project, flags, Effect.succeed)),
  );

/** A benchmark of one column, from each model's values on the same instances. Equal `rows` mean the same rows. */
export const unitOf = (
  values: Record<string, number[]>,
  range: [number, number] = [0, 1],
  rows?: number,
): BenchmarkColumns => {
  const scale = { range, sign: 1 };
  const modelScores = Object.entries(values).map(([model, own]) => {
    const score = scoreOf(own, 0, range);
    const observations = own.map((value, index) => ({ id: `id${index}`, value, cluster: index }));
    const values = { sample: String(rows), observations };
    return [model, { signedScore: score.mean, scaled: scaled(score, scale), result: undefined, values }] as const;
  });
  const gap = (first: string, second: string) =>
    pairedGap(values[first].map((value, at) => value - values[second][at]));
  return [{ scale, rows, modelScores: new Map(modelScores), rankedModels: Object.keys(values), gap }];
};
