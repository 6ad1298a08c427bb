// A rerun after one row is edited, which must make exactly one call.
import { join } from "node:path";
import { bareLoop } from "../baselines.ts";
import { pubMedQaRows, writeCsv } from "../data.ts";
import { measureInterleaved } from "../measure.ts";
import { plainProject } from "../project.ts";
import { atMost, count, type Scenario, time } from "../results.ts";

export const edit: Scenario = async (harness) => {
  const rows = pubMedQaRows(harness.rows);
  const project = plainProject(harness, "edit", rows);
  await project.cold();
  const middle = Math.floor(rows.length / 2);
  const { titer, loop } = await measureInterleaved("edit", harness.repeats, {
    titer: (round) => {
      const edited = rows.map((row) => (row.number === middle ? { ...row, question: `Is it edit ${round}?` } : row));
      writeCsv(join(project.cwd, "pubmed/data.csv"), edited);
      return project.run(1);
    },
    loop: bareLoop(harness, rows),
  });
  return [
    {
      work: `One row of ${count(harness.rows)} edited`,
      titer: `${time(titer.seconds)}, one call`,
      against: `The bare loop over all rows: ${time(loop.seconds)}`,
      ...atMost(1, titer.seconds / loop.seconds),
    },
  ];
};
