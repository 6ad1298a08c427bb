// The peak memory of `run`, `bundle` and `verify` on long rows.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pubMedQaRows } from "../data.ts";
import { measureInterleaved } from "../measure.ts";
import { plainProject } from "../project.ts";
import { atMost, count, type Scenario, time } from "../results.ts";

const ROW_CHARACTERS = 40_000;
const BUNDLE = "bundle.zip";

export const large: Scenario = async (harness) => {
  // Each row joins different abstracts, because one repeated abstract would compress far better than a real note.
  const abstracts = pubMedQaRows(1000)
    .map(({ context }) => context)
    .join("\n");
  const rows = pubMedQaRows(3 * harness.rows).map((row) => {
    const start = (row.number * ROW_CHARACTERS) % (abstracts.length - ROW_CHARACTERS);
    return { ...row, context: abstracts.slice(start, start + ROW_CHARACTERS) };
  });
  const project = plainProject(harness, "large", rows);
  const commands = await measureInterleaved("large", harness.longRepeats, {
    run: project.cold,
    bundle: () => {
      rmSync(join(project.cwd, BUNDLE), { force: true });
      return project.titer("bundle", "-o", BUNDLE);
    },
    verify: () => project.titer("verify", BUNDLE),
  });
  await harness.expectCalls("titer bundle and verify", 0);
  return Object.entries(commands).map(([command, { seconds, megabytes }]) => ({
    work: `Peak memory of \`${command}\`, ${count(rows.length)} rows of 40 kB`,
    titer: time(seconds),
    ...atMost(600, megabytes, " MB"),
  }));
};
