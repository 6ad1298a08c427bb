import { join } from "node:path";
import { expect, test } from "vitest";
import { METRICS } from "../../stages/metric/listing.ts";
import { folder, REPOSITORY } from "../support/folder.ts";
import { study } from "../support/study.ts";
import { peer } from "./peers.ts";

const noise = (seed: number) => Math.abs(Math.sin(seed * 12.9898 + 1) * 43_758.5453) % 1;

/** Replies that are more often right where they are more confident. Even cases are "yes". */
const repliesOf = (count: number, skill: number) =>
  Array.from({ length: count }, (_, index) => {
    const confidence = 0.05 + 0.94 * noise(index + count);
    const right = Number(noise(index + 1000) < confidence + skill);
    const answer = right ? ["yes", "no"][index % 2] : "peut-être";
    const tokens = [answer.slice(0, 1), answer.slice(1)].map((token) => [token, Math.log(confidence) / 2] as const);
    return { tokens, right };
  });

/** scikit-learn stops its fit at a tolerance, and Titer goes on to the minimum. */
const toleranceOf = (metric: string) => (metric.startsWith("platt") ? 5e-4 : 1e-9);

test("likelihood and calibration are HELM's, and every metric of its schema is known", async () => {
  const runs = [repliesOf(203, -0.1), repliesOf(47, 0.1), repliesOf(7, 1)];
  const dir = folder({ "io.json": JSON.stringify(runs) });
  await peer("python", [join(REPOSITORY, "test/parity/run_metrics.py"), "io.json"], dir);
  const helm = JSON.parse(dir.read("io.json"));

  for (const { name, lower_is_better } of helm.metrics) {
    const known = METRICS.find((metric) => metric.name === name);
    expect(known, name).toBeDefined();
    expect(known.direction === "lower", name).toBe(lower_is_better === true);
  }

  for (const [index, replies] of runs.entries()) {
    const s = await study({
      rows: replies.length,
      model: { extra_body: { logprobs: true } },
      behaviour: ({ prompt }) => {
        const { tokens } = replies[Number(/\d+/.exec(prompt)[0])];
        const message = { content: tokens.map(([token]) => token).join("") };
        const logprobs = { content: tokens.map(([token, logprob]) => ({ token, logprob })) };
        return { body: { choices: [{ finish_reason: "stop", message, logprobs }] } };
      },
    });
    const { scores } = await s.run({ metrics: ["perplexity", "ece_10_bin"] });
    for (const [metric, value] of Object.entries<number>(helm.runs[index])) {
      expect(scores[metric].mean, metric).not.toBeNull();
      expect(Math.abs(scores[metric].mean - value), metric).toBeLessThan(toleranceOf(metric));
    }
    expect(scores.platt_coef.mean === null).toBe(helm.runs[index].platt_coef === undefined);
  }
});
