// How time and memory grow with ten times as many rows.
import { pubMedQaRows } from "../data.ts";
import { quickRepeats } from "../harness.ts";
import { type Measurement, measureInterleaved } from "../measure.ts";
import { plainProject } from "../project.ts";
import { atMost, count, type ResultRow, type Scenario, time } from "../results.ts";

export const scale: Scenario = async (harness) => {
  const manyRows = 10 * harness.rows;
  const few = plainProject(harness, "scale-few", pubMedQaRows(harness.rows));
  const many = plainProject(harness, "scale-many", pubMedQaRows(manyRows));
  const cold = await measureInterleaved("scale, cold", harness.longRepeats, { few: few.cold, many: many.cold });
  await few.settle();
  await many.settle();
  const rerun = await measureInterleaved("scale, rerun", quickRepeats(harness), {
    few: () => few.run(0),
    many: () => many.run(0),
  });

  const growth = (work: string, limit: number, measurements: Record<"few" | "many", Measurement>): ResultRow => ({
    work: `${work}, ${count(manyRows)} rows`,
    titer: time(measurements.many.seconds),
    against: `${count(harness.rows)} rows: ${time(measurements.few.seconds)}`,
    ...atMost(limit, measurements.many.seconds / measurements.few.seconds),
  });
  return [
    growth("Cold", 11, cold),
    growth("`run` with nothing changed", 1.3, rerun),
    {
      work: `Peak memory, cold, ${count(manyRows)} rows`,
      ...atMost(250, cold.many.megabytes, " MB"),
    },
  ];
};
