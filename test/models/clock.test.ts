import { expect, onTestFinished, test, vi } from "vitest";
import { study } from "../support/study.ts";

test("a run goes on when the clock steps back an hour", async () => {
  const project = await study();
  const now = Date.now;
  onTestFinished(() => void vi.restoreAllMocks());
  project.server.behaviour = () => {
    vi.spyOn(Date, "now").mockImplementation(() => now() - 3_600_000);
    return "yes";
  };
  expect(await project.run({ numThreads: 1 })).toMatchObject({ status: "complete", calls: { made: 6 } });
  expect(await project.run()).toMatchObject({ status: "complete", calls: { made: 0 } });
});
