// The baselines that Titer is compared with: Node doing nothing, and Node making only the calls.
import { exactMatchOf, MAX_TOKENS, promptOf, type Row } from "./data.ts";
import { expectScore, type Harness, IN_FLIGHT } from "./harness.ts";
import { type Measurement, measure } from "./measure.ts";

export const bareNode = (cwd: string): Promise<Measurement> => measure([process.execPath, "-e", "0"], { cwd });

export const bareLoop = (harness: Harness, rows: readonly Row[]): (() => Promise<Measurement>) => {
  const prompts = rows.map((row) => ({ prompt: promptOf(row), correct: row.correct_answer }));
  const cwd = harness.folder("bare-loop", { "prompts.json": JSON.stringify(prompts) });
  const command = [...harness.program("bare-loop"), "prompts.json", harness.baseUrl(), `${IN_FLIGHT}`, `${MAX_TOKENS}`];
  return async () => {
    const measured = await measure(command, { cwd });
    await harness.expectCalls("The bare loop", rows.length);
    expectScore("The bare loop", Number(measured.stdout), exactMatchOf(rows));
    return measured;
  };
};
