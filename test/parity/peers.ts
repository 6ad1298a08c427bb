// The real HELM and the reference libraries, and real data to run them on. A missing part is a failure.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { stringify } from "yaml";
import { type Folder, folder, REPOSITORY, start } from "../support/folder.ts";

export const SHARED_DATA = process.env.TITER_TEST_DATA ?? join(REPOSITORY, "../shared/data");

/** A folder that .ci/peers installs. */
export const installed = (name: "python" | "validators" | "eee" | "node" | "llama" | "s3" | "actionlint") => {
  const path = join(
    process.env.TITER_TEST_PEERS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "titer/peers"),
    name,
  );
  if (!existsSync(path)) throw new Error(`${path} is missing. Run .ci/peers to install it.`);
  return path;
};

export const peer = async (program: string, args: string[], dir: Folder, more: Record<string, string> = {}) => {
  const peers = installed("python");
  // HELM only checks that NLTK's tokenizer data is there, and would download it if not.
  dir.write("nltk/tokenizers/punkt_tab/unused", "");
  const env = { NLTK_DATA: dir.path("nltk"), HF_HUB_OFFLINE: "1", PYTHONUTF8: "1", ...more };
  const { code, stdout, stderr } = await start(join(peers, "bin", program), args, dir.root, env);
  expect(code, `${stdout.slice(-2000)}\n${stderr.slice(-4000)}`).toBe(0);
};

/** NLTK's own model can't be downloaded here. An empty one splits sentences at full stops, and knows no abbreviation. */
export const writeSentenceModel = (dir: Folder) => {
  for (const name of ["collocations.tab", "sent_starters.txt", "abbrev_types.txt", "ortho_context.tab"])
    dir.write(`nltk/tokenizers/punkt_tab/english/${name}`, "");
};

export const reference = async (name: string, argumentLists: unknown[][]) => {
  const dir = folder({ "io.json": JSON.stringify(argumentLists) });
  await peer("python", [join(REPOSITORY, "test/parity/reference.py"), name, "io.json"], dir);
  return JSON.parse(dir.read("io.json"));
};

/** Runs one entry, and gives the mean of each of its statistics. */
export const helmRun = async (
  dir: Folder,
  serverUrl: string,
  entry: string,
  cap: number,
): Promise<Record<string, number>> => {
  const deployment = (model: string) => ({
    name: `local/${model}`,
    model_name: `local/${model}`,
    tokenizer_name: "simple/tokenizer1",
    max_sequence_length: 1_000_000,
    client_spec: { class_name: "helm.clients.openai_client.OpenAIClient", args: { base_url: serverUrl } },
  });
  dir.write(
    "prod_env/model_deployments.yaml",
    stringify({ model_deployments: ["m", "judge-a", "judge-b", "judge-c"].map(deployment) }),
  );
  dir.write("prod_env/credentials.conf", 'localApiKey: "unused"\n');
  dir.remove("benchmark_output");
  await peer("helm-run", ["--run-entries", entry, "--suite", "parity", "-m", `${cap}`, "--exit-on-error"], dir);
  const stats = dir.filesUnder("benchmark_output/runs/parity").find((name) => name.endsWith("/stats.json"));
  const unperturbed = JSON.parse(dir.read(stats)).filter(({ name }) => name.split === "test" && !name.perturbation);
  return Object.fromEntries(unperturbed.map(({ name, mean }) => [name.name, mean]));
};

const mirrored = (path: string) => readFileSync(join(SHARED_DATA, "mirror/raw.githubusercontent.com", path), "utf8");

/** PubMedQA's 1,000 labelled items, in the file's order, which parsing them as one object would lose. */
export const pubMedQa = () => {
  const text = mirrored("pubmedqa/pubmedqa/1f00b98d5cc626844bf8c4ca513b6e62c40071ec/data/ori_pqal.json");
  const items = JSON.parse(text);
  return [...text.matchAll(/"(\d+)": \{/g)].map(([, id]) => ({
    question: items[id].QUESTION,
    context: items[id].CONTEXTS.join("\n"),
    decision: items[id].final_decision,
    conclusion: items[id].LONG_ANSWER,
  }));
};

export const aciBench = (): { src: string; tgt: string }[] =>
  JSON.parse(
    mirrored("wyim/aci-bench/e75b383172195414a7a68843ec4876e83e5409f7/data/challenge_data_json/train_full.json"),
  ).data;
