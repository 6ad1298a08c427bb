// A Titer project on the stand-in server. Each command is measured, and its calls and scores are checked.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { stringify } from "yaml";
import type { Report, RunResult, RunStatus } from "../report/types.ts";
import { DEFINITION, exactMatchOf, pubMedQaRows, REPOSITORY, type Row, TEMPLATE, writeCsv } from "./data.ts";
import { expectScore, type Harness, IN_FLIGHT, WARM_UP_ROWS } from "./harness.ts";
import { type MeasuredOutput, type Measurement, measure } from "./measure.ts";
import { JUDGES_SCORE, verdictOf } from "./replies.ts";

const JUDGES = ["judge-a", "judge-b", "judge-c"];
const JUDGE_TEMPLATE = `Grade from 1 to 5.\n{QUESTION}\nReply: {RESPONSE}\nReference: {GOLD_RESPONSE}
<rubric_criteria>\n${verdictOf(1)}\n</rubric_criteria>`;

/** Titer hashes a file again if the file had changed less than two seconds before it was last hashed. */
const SETTLING_MS = 2100;

export interface Benchmark {
  readonly name: string;
  readonly rows: readonly Row[];
  readonly jury?: boolean;
}

export interface Project {
  readonly cwd: string;
  /** How many calls a cold run makes. */
  readonly calls: number;
  readonly titer: (...args: string[]) => Promise<MeasuredOutput>;
  readonly run: (expectedCalls: number) => Promise<Measurement>;
  /** A run with no store and no results. */
  readonly cold: () => Promise<Measurement>;
  readonly status: () => Promise<Measurement>;
  /** Waits until Titer trusts the files' times, and runs once more, so that later runs hash no file. */
  readonly settle: () => Promise<void>;
}

const juryMetric = {
  name: "jury_score",
  prompt_file: "judge.txt",
  judges: JUDGES.map((judge) => ({ name: `local/${judge}` })),
};

const filesOf = ({ name, jury }: Benchmark): [string, string][] => {
  const definition = {
    ...DEFINITION,
    name,
    access: "public",
    metrics: [...(jury ? [juryMetric] : []), { name: "exact_match" }],
  };
  const files = { "benchmark.yaml": stringify(definition), "prompt.txt": TEMPLATE, "judge.txt": JUDGE_TEMPLATE };
  return Object.entries(files).map(([file, text]) => [`${name}/${file}`, text]);
};

export const projectOf = (
  harness: Harness,
  folder: string,
  benchmarks: readonly Benchmark[],
  { models = ["m"], latencyMs = 0, isFunction = false } = {},
): Project => {
  const served = (model: string): [string, object] => [
    `local/${model}`,
    isFunction
      ? { api: "function", module: join(REPOSITORY, "perf/programs/function.ts") }
      : { api: "openai-chat", base_url: harness.baseUrl(latencyMs), model },
  ];
  const cwd = harness.folder(folder, {
    ...Object.fromEntries(benchmarks.flatMap(filesOf)),
    "titer.yaml": stringify({
      models: Object.fromEntries([...models, ...JUDGES].map(served)),
      runs: [
        {
          benchmarks: benchmarks.map(({ name }) => `${name}/benchmark.yaml`),
          models: models.map((model) => `local/${model}`),
        },
      ],
    }),
  });
  for (const { name, rows } of benchmarks) writeCsv(join(cwd, name, "data.csv"), rows);
  // All models give the same replies, so each judge is asked only once for each row.
  const calls = benchmarks.reduce(
    (sum, { rows, jury }) => sum + rows.length * (models.length + (jury ? JUDGES.length : 0)),
    0,
  );

  const titer: Project["titer"] = (...args) => measure([process.execPath, harness.cli, ...args], { cwd });

  const checked = async (args: readonly string[], expectedCalls: number): Promise<Measurement> => {
    const measured = await titer(...args, "--json");
    await harness.expectCalls(`titer ${args[0]}`, isFunction ? 0 : expectedCalls);
    const { runs } = JSON.parse(measured.stdout) as Report<RunResult | RunStatus>;
    for (const { name, rows, jury } of benchmarks)
      for (const model of models) {
        const { scores } = runs.find((run) => run.benchmark === name && run.model === `local/${model}`) ?? {};
        expectScore(`Titer's ${name}`, scores?.exact_match?.mean, exactMatchOf(rows));
        if (jury) expectScore(`Titer's jury for ${name}`, scores?.jury_score?.mean, JUDGES_SCORE);
      }
    return measured;
  };
  const run: Project["run"] = (expectedCalls) => checked(["run", "-n", `${IN_FLIGHT}`], expectedCalls);

  return {
    cwd,
    calls,
    titer,
    run,
    cold: (): Promise<Measurement> => {
      for (const name of [".titer", "results", "titer.lock"]) rmSync(join(cwd, name), { recursive: true, force: true });
      return run(calls);
    },
    status: () => checked(["status"], 0),
    settle: async (): Promise<void> => {
      await setTimeout(SETTLING_MS);
      await run(0);
      await checked(["status"], 0);
    },
  };
};

/** One benchmark, named "pubmed", and one model. */
export const plainProject = (harness: Harness, folder: string, rows: readonly Row[]): Project =>
  projectOf(harness, folder, [{ name: "pubmed", rows }]);

/** A command saves its bytecode when it is first run, so that run must not be measured. */
export const warmUp = async (harness: Harness): Promise<void> => {
  const project = plainProject(harness, "warm-up", pubMedQaRows(WARM_UP_ROWS));
  await project.cold();
  await project.status();
};
