// A first run with an empty store, compared with a bare HTTP loop and with the peers.
import { bareLoop } from "../baselines.ts";
import { pubMedQaRows } from "../data.ts";
import { IN_FLIGHT } from "../harness.ts";
import { measureInterleaved } from "../measure.ts";
import { peerMeasurements } from "../peers/measurements.ts";
import { plainProject } from "../project.ts";
import { atLeast, atMost, count, formatNumber, type Scenario, time } from "../results.ts";

export const cold: Scenario = async (harness) => {
  const rows = pubMedQaRows(harness.rows);
  const { titer, loop } = await measureInterleaved("cold", harness.repeats, {
    titer: plainProject(harness, "cold", rows).cold,
    loop: bareLoop(harness, rows),
  });
  const ours = { work: `Cold, ${count(harness.rows)} rows, \`-n ${IN_FLIGHT}\``, titer: time(titer.seconds) };
  const peers = await peerMeasurements(harness);
  return [
    { ...ours, against: `A bare HTTP loop: ${time(loop.seconds)}`, ...atMost(3, titer.seconds / loop.seconds) },
    ...peers.map(({ title, cold: { seconds } }) => ({
      ...ours,
      against: `${title}: ${time(seconds)}`,
      ...atLeast(5, seconds / titer.seconds),
    })),
    {
      work: `Peak memory, cold, ${count(harness.rows)} rows`,
      against: peers.map(({ title, cold }) => `${title}: ${formatNumber(cold.megabytes)} MB`).join(", "),
      ...atMost(250, titer.megabytes, " MB"),
    },
  ];
};
