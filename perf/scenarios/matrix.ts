// A rerun with nothing changed, for a study as large as MedHELM's. Most of MedHELM's data is gated, so benchmark files
// take the place of the catalog's entries.
import { bareNode } from "../baselines.ts";
import { pubMedQaRows } from "../data.ts";
import { quickRepeats } from "../harness.ts";
import { measureInterleaved } from "../measure.ts";
import { projectOf } from "../project.ts";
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
  return [
    {
      work: `\`run\` with nothing changed, ${BENCHMARKS} benchmarks × ${MODELS} models`,
      titer: time(run.seconds),
      against: `\`node -e 0\`: ${time(node.seconds)}`,
      ...atMost(10, run.seconds / node.seconds),
    },
  ];
};
