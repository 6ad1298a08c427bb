import { expect, test } from "vitest";
import { agreeable, countByModel, verdict } from "../support/stand-in.ts";
import { jury, study } from "../support/study.ts";

const NEARLY_JSON = verdict(2).replace('"a"', '"two\nlines"');

const judgedWith = (reply: unknown) =>
  study({
    rows: 1,
    benchmark: { metrics: [jury(["a"])] },
    behaviour: (call) => (call.model === "judge-a" ? reply : agreeable(call)),
  });

test("a verdict in nearly valid JSON is read from the first call, and not the example before it", async () => {
  const s = await judgedWith(`A perfect reply would get ${verdict(5)}. Mine: ${NEARLY_JSON}`);
  expect((await s.run()).scores.jury_score).toMatchObject({ mean: 2, n: 1 });
  expect(countByModel(s.server.take())).toEqual({ m: 1, "judge-a": 1 });
});

test("a verdict that was cut off is not repaired", async () => {
  const s = await judgedWith({ text: NEARLY_JSON, finish: "length" });
  const { stdout, stderr } = await s.titer(["run", "--json"]);
  expect(JSON.parse(stdout).runs[0].scores.jury_score).toMatchObject({ mean: null, missing: 1 });
  expect(stdout + stderr).toContain("a truncated reply");
});
