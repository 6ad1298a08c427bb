import { expect, test } from "vitest";
import { jury, study } from "../support/study.ts";

/** The stand-in reports 10 tokens in and 1 out, so a call costs 2 cents. */
const PRICED = { price: { input: 1000, output: 10_000 } };

test("status estimates each model and judge, and run reports what was spent and saved", async () => {
  const project = await study({ model: PRICED, benchmark: { max_tokens: 4, metrics: [jury(["a"])] } });
  const [model, judge] = (await project.status({ maxEvalInstances: 2 })).estimate;
  expect(model).toEqual({
    model: "local/m",
    calls: 2,
    input_tokens: 34,
    output_tokens: 8,
    cost: 0.114,
    cost_at_limit: 0.114,
  });
  expect(judge).toMatchObject({ model: "local/judge-a", calls: 2, output_tokens: 512 });
  expect(judge.cost_at_limit).toBeCloseTo(judge.input_tokens / 1000 + (2 * 4096) / 100);
  expect(project.server.calls).toEqual([]);

  await project.run({ maxEvalInstances: 2 });
  expect((await project.status()).estimate.map(({ calls, output_tokens }) => [calls, output_tokens])).toEqual([
    [4, 4],
    [4, 4],
  ]);
  expect((await project.titer(["run"])).stdout).toContain("Spent $0.16. Recorded replies saved $0.08.");
  expect((await project.run()).usage).toMatchObject([
    { calls: 0, spent: 0, saved: 0.12 },
    { calls: 0, spent: 0, saved: 0.12 },
  ]);
});

test.each([1, 16])(
  "--max-cost with -n %i stops under the cap, and the next run goes on from there",
  async (threads) => {
    const project = await study({ rows: 60, model: PRICED, benchmark: { max_tokens: 1 } });
    const capped = await project.json("run", "--max-cost", "0.5", "-n", `${threads}`);
    expect(capped).toMatchObject({
      code: 1,
      runs: [{ status: "incomplete" }],
      warnings: [expect.stringContaining("--max-cost $0.50")],
    });
    // A call sets aside 13 cents, so the last that fits starts at 36.
    expect(project.server.calls).toHaveLength(19);
    expect(capped.runs[0].usage[0].spent).toBeCloseTo(0.38);
    expect((await project.run({ maxCost: 100 })).status).toBe("complete");
    expect([project.server.calls.length, (await project.run({ maxCost: 0 })).status]).toEqual([60, "complete"]);
  },
);

test("the cap counts tokens that a server adds, and calls that broke off after they may have been billed", async () => {
  const padded = {
    body: { choices: [{ message: { content: "yes" } }], usage: { prompt_tokens: 390, completion_tokens: 1 } },
  };
  const project = await study({ model: PRICED, benchmark: { max_tokens: 1 }, behaviour: () => padded });
  expect((await project.run({ maxCost: 1, numThreads: 16 })).usage[0].spent).toBeCloseTo(0.8);
  project.server.take();
  project.server.behaviour = () => ({ text: "yes", cut: true });
  await project.run({ maxCost: 0.3 });
  expect(project.server.take()).toHaveLength(2);
});

test("an unknown price is never taken for free", async () => {
  const project = await study();
  await expect(project.run({ maxCost: 5 })).rejects.toThrow("local/m has calls to make, and no price");
  expect(project.server.calls).toEqual([]);
  expect((await project.run()).usage).toMatchObject([{ calls: 6, spent: null, saved: null }]);
  expect((await project.run({ maxCost: 5 })).status).toBe("complete");
});
