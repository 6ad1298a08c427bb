// Reruns of a study as large as MedHELM's: with nothing changed, and after one prompt is edited.
// Most of MedHELM's data is gated, so benchmark files take the place of the catalog's entries.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bareNode } from "../baselines.ts";
import { pubMedQaRows, TEMPLATE } from "../data.ts";
import { quickRepeats } from "../harness.ts";
import { type Measurement, measureInterleaved } from "../measure.ts";
import { type Project, projectOf } from "../project.ts";
import { atMost, type Scenario, time } from "../results.ts";

const BENCHMARKS = 37;
const WITH_A_JURY = 13;
const MODELS = 9;
/** A few rows are enough, because a rerun with nothing changed reads none of them. */
const ROWS = 20;

export const matrix: Scenario = async (harness) => {
  const benchmarks = Array.from({ length: BENCHMARKS }, (_, index) => ({
    name: `set_${index}`,
    rows: pubMedQaRows(ROWS, index * ROWS),
    jury: index < WITH_A_JURY,
  }));
  const models = Array.from({ length: MODELS }, (_, index) => `m${index}`);
  const project = projectOf(harness, "matrix", benchmarks, { models });
  await measureInterleaved("matrix", 1, { cold: project.cold });
  await project.settle();
  const { run, node } = await measureInterleaved("matrix", quickRepeats(harness), {
    run: () => project.run(0),
    node: () => bareNode(project.cwd),
  });

  // The last benchmark has no jury. Its nine runs' own time is that of a project that has only them.
  const last = benchmarks.slice(-1);
  const alone = projectOf(harness, "matrix-alone", last, { models });
  await alone.cold();
  await alone.settle();
  const afterEdit =
    ({ cwd, run: rerun }: Project) =>
    (round: number): Promise<Measurement> => {
      for (const { name } of last) writeFileSync(join(cwd, name, "prompt.txt"), `${TEMPLATE}\nThis is edit ${round}.`);
      return rerun(MODELS * ROWS);
    };
  const edited = await measureInterleaved("matrix, edited", harness.repeats, {
    study: afterEdit(project),
    alone: afterEdit(alone),
  });
  return [
    {
      work: `\`run\` with nothing changed, ${BENCHMARKS} benchmarks × ${MODELS} models`,
      titer: time(run.seconds),
      against: `\`node -e 0\`: ${time(node.seconds)}`,
      ...atMost(15, run.seconds / node.seconds),
    },
    {
      work: "The same after one benchmark's prompt is edited",
      titer: time(edited.study.seconds),
      against: `Those ${MODELS} runs alone: ${time(edited.alone.seconds)}`,
      ...atMost(15, (edited.study.seconds - edited.alone.seconds) / node.seconds, "× `node -e 0` more"),
    },
  ];
};
