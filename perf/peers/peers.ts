// How each peer is run. docs/performance.md gives the reasons for their settings.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { DEFINITION, MAX_TOKENS } from "../data.ts";
import { IN_FLIGHT } from "../harness.ts";
import { type Measurement, measure } from "../measure.ts";
import { type Environment, programIn, scriptIn } from "./environment.ts";

/** A "rerun" reads the rows and takes each reply from the cache. A "skip" trusts earlier work, and misses an edit. */
export type Mode = "cold" | "rerun" | "skip";

/** `cwd` holds data.csv and prompt.txt. It is also the peer's home folder, so the peer's caches go there too. */
export interface PeerRun {
  readonly cwd: string;
  readonly baseUrl: string;
  readonly rows: number;
  readonly mode: Mode;
}

export interface Peer {
  readonly environment: Environment;
  readonly distribution: string;
  readonly canSkip?: true;
  readonly files?: (baseUrl: string) => Record<string, string>;
  readonly run: (run: PeerRun) => Promise<Measurement & { readonly score: number | undefined }>;
}

const OFFLINE = { HF_HUB_OFFLINE: "1", HF_DATASETS_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" };

/** Against an instant server, more threads would only wait for Python's interpreter lock and HELM's cache lock. */
const HELM_THREADS = 1;

type HelmStat = { name: { name: string; perturbation?: unknown }; mean?: number };

const helm: Peer = {
  environment: "python",
  distribution: "crfm-helm",
  canSkip: true,
  files: (baseUrl) => ({
    "benchmark.yaml": stringify(DEFINITION),
    "prod_env/credentials.conf": 'localApiKey: "unused"\n',
    "prod_env/model_deployments.yaml": stringify({
      model_deployments: [
        {
          name: "local/m",
          model_name: "local/m",
          tokenizer_name: "simple/tokenizer1",
          max_sequence_length: 1_000_000,
          client_spec: { class_name: "helm.clients.openai_client.OpenAIClient", args: { base_url: baseUrl } },
        },
      ],
    }),
    // HELM only checks that NLTK's tokenizer data is there, and would download it if not.
    "nltk_data/tokenizers/punkt_tab/unused": "",
  }),
  run: async ({ cwd, rows, mode }) => {
    const command = [
      programIn("python", "helm-run"),
      ...["-r", "medhelm_configurable_benchmark:config_path=benchmark.yaml,model=local/m"],
      ...["--suite", "perf", "-m", `${rows}`, "-n", `${HELM_THREADS}`, "--exit-on-error"],
      ...(mode === "skip" ? ["--skip-completed-runs"] : []),
    ];
    const measurement = await measure(command, { cwd, env: { ...OFFLINE, HELM_LOG_LEVEL: "ERROR" } });
    const file = join(cwd, `benchmark_output/runs/perf/${DEFINITION.name}:model=local_m/stats.json`);
    const stats = JSON.parse(readFileSync(file, "utf8")) as HelmStat[];
    return { ...measurement, score: stats.find(({ name }) => name.name === "exact_match" && !name.perturbation)?.mean };
  },
};

/** A peer that is run by a script in this folder. The script's last line of output is the score. */
const scripted = (
  environment: Environment,
  distribution: string,
  script: string,
  env: Record<string, string>,
): Peer => ({
  environment,
  distribution,
  run: async ({ cwd, baseUrl, mode }): ReturnType<Peer["run"]> => {
    const command = [...scriptIn(environment, script), baseUrl, `${IN_FLIGHT}`, `${MAX_TOKENS}`, mode];
    const measurement = await measure(command, { cwd, env: { ...OFFLINE, ...env } });
    return { ...measurement, score: Number(measurement.stdout.trim().split("\n").at(-1)) };
  },
});

export const PEERS: Readonly<Record<string, Peer>> = {
  helm,
  inspect: {
    ...scripted("inspect", "inspect-ai", "run_inspect.py", { LOCAL_API_KEY: "unused", INSPECT_TRACE_LEVEL: "error" }),
    canSkip: true,
  },
  "lm-eval": scripted("lm-eval", "lm-eval", "run_lm_eval.py", { TQDM_DISABLE: "1" }),
};
