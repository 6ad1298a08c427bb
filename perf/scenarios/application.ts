// A first run through a function that returns at once, compared with the same run through the stand-in server.
import { pubMedQaRows } from "../data.ts";
import { measureInterleaved } from "../measure.ts";
import { plainProject, projectOf } from "../project.ts";
import { atMost, count, type Scenario, time } from "../results.ts";

export const application: Scenario = async (harness) => {
  const rows = pubMedQaRows(harness.rows);
  const { byFunction, byServer } = await measureInterleaved("application", harness.repeats, {
    byFunction: projectOf(harness, "function", [{ name: "pubmed", rows }], { isFunction: true }).cold,
    byServer: plainProject(harness, "server", rows).cold,
  });
  const work = `${count(harness.rows)} rows through \`api: function\``;
  return [
    {
      work: `Cold, ${work}`,
      titer: time(byFunction.seconds),
      against: `Through the HTTP server: ${time(byServer.seconds)}`,
      ...atMost(1, byFunction.seconds / byServer.seconds),
    },
    { work: `Peak memory, ${work}`, ...atMost(250, byFunction.megabytes, " MB") },
  ];
};
