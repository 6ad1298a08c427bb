// A judged run against a slow server, to see whether Titer keeps the allowed number of calls in flight.
import { pubMedQaRows } from "../data.ts";
import { IN_FLIGHT } from "../harness.ts";
import { measureInterleaved } from "../measure.ts";
import { projectOf } from "../project.ts";
import { atLeast, count, type Scenario, time } from "../results.ts";

const LATENCY_MS = 200;

export const jury: Scenario = async (harness) => {
  // With three judges, a quarter of the rows make as many calls as a cold run does.
  const rows = pubMedQaRows(Math.ceil(harness.rows / 4));
  const project = projectOf(harness, "jury", [{ name: "pubmed", rows, jury: true }], { latencyMs: LATENCY_MS });
  const { titer } = await measureInterleaved("jury", harness.longRepeats, { titer: project.cold });
  const ideal = (project.calls * LATENCY_MS) / IN_FLIGHT / 1000;
  return [
    {
      work: `${LATENCY_MS} ms latency, \`-n ${IN_FLIGHT}\`, ${count(rows.length)} rows and three judges`,
      titer: time(titer.seconds),
      against: `${IN_FLIGHT} calls always in flight: ${time(ideal)}`,
      ...atLeast(95, (100 * ideal) / titer.seconds, "%"),
    },
  ];
};
