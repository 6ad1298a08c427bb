// Runs catalog entries in Titer and in the real HELM, on one mirror and one stand-in server.
import { createHash } from "node:crypto";
import { readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { stringify } from "yaml";
import { copy } from "../../../jobs/benchmarks/copy.ts";
import { execute } from "../../../jobs/execute.ts";
import { inProject } from "../../../jobs/in-project.ts";
import { type Folder, REPOSITORY, sha256 } from "../../support/folder.ts";
import type { Behaviour, Call } from "../../support/stand-in.ts";
import { study } from "../../support/study.ts";
import { installed, peer, SHARED_DATA } from "../peers.ts";

/** Bytes that follow from a text, for replies that vary and are the same for both programs. */
export const dice = (text: string) => createHash("sha256").update(text).digest();

const CRITERIA = ["accuracy", "completeness", "clarity", "structure"];

/** Judges give 1 to 5 for each criterion that their prompt has. */
const judging =
  (model: Behaviour): Behaviour =>
  (call) =>
    call.model === "m"
      ? model(call)
      : JSON.stringify(
          Object.fromEntries(
            CRITERIA.filter((name) => call.prompt.includes(`"${name}": {`)).map((name, index) => [
              name,
              { score: 1 + (dice(call.model + call.prompt)[index] % 5), explanation: "" },
            ]),
          ),
        );

export const helmFolder = () => {
  const lib = join(installed("python"), "lib");
  return join(
    lib,
    readdirSync(lib).find((name) => name.startsWith("python3")),
    "site-packages/helm",
  );
};

export interface Sides {
  /** Synthetic data. What is under mirror/ stands for downloads. Without any, the real data is the mirror. */
  files?: Record<string, string | Buffer>;
  /** Writes the files that Node can't, such as Feather. */
  prepare?: (dir: Folder) => Promise<unknown>;
  behaviour: Behaviour;
  /** Picks the calls that HELM makes for rows that it doesn't report. */
  askedOnlyByHelm?: (call: Call) => boolean;
  judges?: string[];
  cap?: number;
  /** Set where a copy is not expected to send the same prompts. */
  skipsCopies?: boolean;
}

/** A project in which catalog entries run offline, with HELM's wording in its store. */
export const catalogStudy = async ({ files = {}, prepare, behaviour, judges = ["a"] }: Sides) => {
  const project = await study({ files, behaviour: judging(behaviour), model: { allow_private: true } });
  await prepare?.(project);
  if (!readdirSync(project.root).includes("mirror")) symlinkSync(join(SHARED_DATA, "mirror"), project.path("mirror"));
  project.write(
    "titer.yaml",
    project.read("titer.yaml") + stringify({ judges: judges.map((judge) => `local/judge-${judge}`) }),
  );
  const env = { TITER_MIRROR: project.path("mirror") };
  const wording = ["run_specs", "scenarios", "annotation", "augmentations"].map((name) =>
    join(helmFolder(), "benchmark", name),
  );
  expect((await project.titer(["store", "add", ...wording])).code).toBe(0);
  return { ...project, env };
};

const withModel = (entry: string) => `${entry}${entry.includes(":") ? "," : ":"}model=local/m`;

/** Digests, so that a failure shows none of HELM's wording. Set TITER_TEST_SHOW to see it. */
const onTheWire = (calls: Call[]) =>
  [
    ...new Set(
      calls.map(({ body: { model, messages, temperature, max_tokens, stop } }) =>
        JSON.stringify([model, messages, temperature, max_tokens, stop ?? []]),
      ),
    ),
  ]
    .sort()
    .map((sent) => (process.env.TITER_TEST_SHOW ? sent : sha256(sent)));

/** An unedited `titer copy` of each entry makes no call, and gives the same scores. */
const expectCopiesAlike = async (project, entries: string[], runs, cap: number) => {
  const copies = [];
  for (const [index, entry] of entries.entries()) {
    // A sample size belongs to the run, and not to the benchmark's file.
    const [size] = /max_eval_instances=\d+/.exec(entry) ?? [];
    const name = entry.replace(`,${size}`, "");
    const { file } = await execute(inProject(project.here(), undefined, (own) => copy(own, name, `copies/c${index}`)));
    copies.push(withModel(size ? `${file}:${size}` : file));
  }
  const copied = await project.report({ entries: copies, suite: "copies", maxEvalInstances: cap, env: project.env });
  expect(project.server.take()).toHaveLength(0);
  expect(copied.runs.map(({ scores }) => scores)).toEqual(runs.map(({ scores }) => scores));
  const credits = copied.runs.map((run) => project.manifest(run, "copies").about.prompt_source);
  expect(new Set(credits)).toEqual(new Set(["HELM 0.5.16, copied unchanged"]));
};

/**
 * Expects the same requests, and for each entry the same value of every metric that both report, the main one among them.
 * An entry is written without its model. Gives each entry's result beside HELM's means.
 */
export const expectParity = async (entries: string[], sides: Sides) => {
  const project = await catalogStudy(sides);
  const { cap = 1000, judges = ["a"] } = sides;
  const { runs } = await project.report({
    entries: entries.map(withModel),
    maxEvalInstances: cap,
    numThreads: 16,
    env: project.env,
  });
  const sent = onTheWire(project.server.take());
  expect(runs.map(({ status }) => status)).toEqual(entries.map(() => "complete"));

  if (!sides.skipsCopies) await expectCopiesAlike(project, entries, runs, cap);

  const deployment = (model: string) => ({
    name: `local/${model}`,
    model_name: `local/${model}`,
    tokenizer_name: "simple/tokenizer1",
    max_sequence_length: 1_000_000,
    client_spec: { class_name: "helm.clients.openai_client.OpenAIClient", args: { base_url: project.server.url } },
  });
  const seat = (judge: string) => ({
    name: judge,
    model: `local/judge-${judge}`,
    model_deployment: `local/judge-${judge}`,
  });
  project.write(
    "helm_env/model_deployments.yaml",
    stringify({ model_deployments: ["m", ...judges.map((judge) => `judge-${judge}`)].map(deployment) }),
  );
  project.write("helm_env/credentials.conf", 'localApiKey: "unused"\n');
  project.write("helm_env/judges.yaml", stringify({ judges: judges.map(seat) }));
  const forHelm = entries.map(
    (entry, index) =>
      withModel(entry) + (runs[index].judges.length > 0 ? ",jury_config_path=helm_env/judges.yaml" : ""),
  );
  const flags = [
    "--suite",
    "parity",
    "-m",
    `${cap}`,
    "-n",
    "8",
    "--local-path",
    "helm_env",
    "--disable-cache",
    "--exit-on-error",
  ];
  const env = { ...project.env, HF_HOME: project.path("hf") };
  await peer(
    "python",
    [join(REPOSITORY, "test/parity/catalog/run_helm.py"), "--run-entries", ...forHelm, ...flags],
    project,
    env,
  );
  expect(sent).toEqual(onTheWire(project.server.take().filter((call) => !sides.askedOnlyByHelm?.(call))));

  // HELM runs its entries in turn, so its files' times give their order.
  const stats = project
    .filesUnder("benchmark_output/runs/parity")
    .filter((name) => name.endsWith("/stats.json"))
    .sort((a, b) => statSync(project.path(a)).mtimeMs - statSync(project.path(b)).mtimeMs);
  expect(stats).toHaveLength(entries.length);
  const results = runs.map((run, index) => {
    const split = project.manifest(run).split === "validation" ? "valid" : "test";
    const own = JSON.parse(project.read(stats[index])).filter(({ name }) => name.split === split && !name.perturbation);
    const helm: Record<string, number> = Object.fromEntries(own.map(({ name, mean }) => [name.name, mean]));
    expect(Object.keys(helm), run.name).toContain(run.main_metric);
    for (const [metric, { mean }] of Object.entries(run.scores))
      if (metric in helm) expect(Math.abs(mean - helm[metric]), `${metric} of ${run.name}`).toBeLessThan(1e-9);
    return { ...run, helm, statsFile: stats[index] };
  });
  return { project, results };
};
