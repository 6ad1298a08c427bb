// Dialogues against a slow server. Each turn waits for the one before it, so only many episodes at once keep it busy.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Report, RunResult } from "../../report/types.ts";
import { exactMatchOf, MAX_TOKENS, pubMedQaRows, TEMPLATE, writeCsv } from "../data.ts";
import { expectScore, IN_FLIGHT } from "../harness.ts";
import { type Measurement, measure, measureInterleaved } from "../measure.ts";
import { atLeast, atMost, count, type Scenario, time } from "../results.ts";

const LATENCY_MS = 200;
const TURNS = 10;

// Both sides are told the case's number, so that no two episodes share a call.
const BENCHMARK = {
  name: "interview",
  access: "public",
  dataset_file: "data.csv",
  system_prompt: "Case {number}. Interview the patient.",
  max_tokens: MAX_TOKENS,
  dialogue: { patient: { model: "local/patient", prompt: TEMPLATE }, max_turns: TURNS },
  metrics: [{ name: "exact_match" }],
};

export const episodes: Scenario = async (harness) => {
  const rows = pubMedQaRows(Math.ceil(harness.rows / 10));
  const served = (model: string): object => ({ api: "openai-chat", base_url: harness.baseUrl(LATENCY_MS), model });
  const cwd = harness.folder("episodes", {
    "benchmark.yaml": stringify(BENCHMARK),
    "titer.yaml": stringify({
      models: { "local/m": served("m"), "local/patient": served("patient") },
      runs: [{ benchmarks: ["benchmark.yaml"], models: ["local/m"] }],
    }),
  });
  writeCsv(join(cwd, "data.csv"), rows);
  // The patient speaks before each turn of the model.
  const calls = rows.length * TURNS * 2;

  const cold = async (): Promise<Measurement> => {
    for (const name of [".titer", "results", "titer.lock"]) rmSync(join(cwd, name), { recursive: true, force: true });
    const measured = await measure([process.execPath, harness.cli, "run", "-n", `${IN_FLIGHT}`, "--json"], { cwd });
    await harness.expectCalls("titer run", calls);
    const { scores } = (JSON.parse(measured.stdout) as Report<RunResult>).runs[0] ?? {};
    expectScore("Titer's interview", scores?.exact_match?.mean, exactMatchOf(rows));
    expectScore("Titer's count of turns", scores?.num_turns?.mean, TURNS);
    return measured;
  };
  const { titer } = await measureInterleaved("episodes", harness.longRepeats, { titer: cold });
  const ideal = (calls * LATENCY_MS) / IN_FLIGHT / 1000;
  const work = `${count(rows.length)} episodes of ${TURNS} turns`;
  return [
    {
      work: `${LATENCY_MS} ms latency, \`-n ${IN_FLIGHT}\`, ${work}`,
      titer: time(titer.seconds),
      against: `${IN_FLIGHT} calls always in flight: ${time(ideal)}`,
      ...atLeast(90, (100 * ideal) / titer.seconds, "%"),
    },
    { work: `Peak memory, ${work}`, against: "", ...atMost(300, titer.megabytes, " MB") },
  ];
};
