// One command line and one prod_env, given to Titer and to the real HELM.
import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readHocon } from "../../base/formats/hocon.ts";
import { confText } from "../../project/helm/conf-file.ts";
import { folder } from "../support/folder.ts";
import { HOCON_CASES, INCLUDED } from "../support/hocon.ts";
import { jury, study } from "../support/study.ts";
import { peer } from "./peers.ts";

const PYHOCON = `
import json, pyhocon
texts = json.load(open("io.json"))
json.dump([pyhocon.ConfigFactory.parse_string(text).as_plain_ordered_dict() for text in texts], open("io.json", "w"))`;

test("HOCON reads as pyhocon reads it", async () => {
  const texts = HOCON_CASES.map(([text]) => text);
  const dir = folder({ ...INCLUDED, "io.json": JSON.stringify(texts) });
  const env = { TITER_WORD: "word" };
  await peer("python", ["-c", PYHOCON], dir, env);
  expect(texts.map((text) => Either.getOrThrow(readHocon(confText("", text, dir.root), env)).value)).toEqual(
    JSON.parse(dir.read("io.json")),
  );
});

test("the same flags, entries and prod_env make the same calls", async () => {
  const project = await study({ rows: 3, benchmark: { metrics: [jury(["a"])] } });
  const { url } = project.server;
  const { origin } = new URL(url);
  const deployment = (name: string, client: string, args: object, model_name = name) => ({
    name,
    model_name,
    tokenizer_name: "simple/tokenizer1",
    max_sequence_length: 100_000,
    client_spec: { class_name: `helm.clients.${client}`, args },
  });
  const openai = "openai_client.OpenAIClient";
  const deployments = [
    deployment("local/judge-a", openai, { base_url: url }),
    deployment("local/first", openai, { base_url: url }, "acme/m"),
    deployment("second/m", openai, { openai_model_name: "renamed" }, "acme/m"),
    deployment("own/vllm", "vllm_client.VLLMChatClient", { base_url: url, vllm_model_name: "org/served" }),
    deployment("azure/m", "azure_openai_client.AzureOpenAIClient", { azure_openai_deployment_name: "blue" }),
    deployment("shc/azure", "stanfordhealthcare_azure_openai_client.StanfordHealthCareAzureOpenAIClient", {
      openai_model_name: "green",
      api_version: "2024-10-21",
    }),
    deployment("shc/llama", "stanfordhealthcare_openai_client.StanfordHealthCareOpenAIClient", {
      base_url: "{endpoint}/v1",
    }),
    deployment("local/unused", "odd_client.OddClient", {}),
  ];
  project.remove("titer.yaml");
  project.write("env/model_deployments.yaml", stringify({ model_deployments: deployments }));
  project.write(
    "env/credentials.conf",
    `localApiKey: key-local\nsecondBaseUrl: "${url}"\ndeployments { "second/m": key-second }
     azureApiKey = key-azure\nazureEndpoint: ${origin}\nshcApiKey: key-shc\nshcEndpoint: ${origin}\n`,
  );
  const own = "medhelm_configurable_benchmark:config_path=bench.yaml";
  project.write(
    "entries.conf",
    `entries: [
      {description: "${own},model=text", priority: 1}
      {description: "${own},model=acme/m,model_deployment=local/first,num_output_tokens=9,max_eval_instances=1"}
      {description: "${own},model=acme/m,num_output_tokens=10", priority: 3}
      {description: "${own},model=local/unused", priority: 1}
    ]`,
  );
  const line = `-c entries.conf --priority 2 --models-to-run acme/m own/vllm azure/m shc/azure shc/llama
    --groups-to-run cases --suite custom --max-eval 2 -t 2 --local-path env --exit-on-error`.split(/\s+/);
  const sent = () => [
    ...new Set(
      project.server
        .take()
        .map(({ url: path, headers, model, prompt, body }) => {
          const keys = [headers["ocp-apim-subscription-key"], headers["api-key"], headers.authorization];
          return JSON.stringify([path, keys.find((key) => key?.includes("key-")), model, prompt, body.max_tokens]);
        })
        .sort(),
    ),
  ];
  const { code, stderr } = await project.titer(["run", ...line]);
  expect(code, stderr).toBe(0);
  const ours = sent();
  await peer("helm-run", line, project);
  expect(ours).toEqual(sent());
  expect(project.logLines("custom")).toHaveLength(6);
});
