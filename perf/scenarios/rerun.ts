// `run` and `status` with nothing changed, compared with Node's own start-up and with the peers' cached runs.
import { bareNode } from "../baselines.ts";
import { pubMedQaRows } from "../data.ts";
import { quickRepeats } from "../harness.ts";
import { measureInterleaved } from "../measure.ts";
import { peerMeasurements } from "../peers/measurements.ts";
import { plainProject } from "../project.ts";
import { AS_FAST, atLeast, atMost, count, formatNumber, type Scenario, time } from "../results.ts";

export const rerun: Scenario = async (harness) => {
  const project = plainProject(harness, "rerun", pubMedQaRows(harness.rows));
  await project.cold();
  await project.settle();
  const { node, ...commands } = await measureInterleaved("rerun", quickRepeats(harness), {
    run: () => project.run(0),
    status: project.status,
    node: () => bareNode(project.cwd),
  });
  const peers = await peerMeasurements(harness);

  const workOf = (command: string): string => `\`${command}\` with nothing changed, ${count(harness.rows)} rows`;
  const ours = { work: workOf("run"), titer: time(commands.run.seconds) };
  return [
    ...Object.entries(commands).map(([command, { seconds }]) => ({
      work: workOf(command),
      titer: time(seconds),
      against: `\`node -e 0\`: ${time(node.seconds)}`,
      ...atMost(5, seconds / node.seconds),
    })),
    ...peers.map(({ title, rerun: { seconds } }) => ({
      ...ours,
      against: `${title}, from its cache: ${time(seconds)}`,
      ...atLeast(100, seconds / commands.run.seconds),
    })),
    ...peers.flatMap(({ title, skip }) =>
      skip === undefined
        ? []
        : {
            ...ours,
            against: `${title}, skipping the finished run: ${time(skip.seconds)}`,
            result: formatNumber(skip.seconds / commands.run.seconds) + AS_FAST,
          },
    ),
  ];
};
