// Real weights: in this process beside Hugging Face transformers, and behind llama.cpp's server.
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { type Folder, folder, REPOSITORY, start } from "../support/folder.ts";
import { blobPath } from "../support/forgery.ts";
import { freePort } from "../support/loopback.ts";
import { csv } from "../support/study.ts";
import { installed, peer, pubMedQa } from "./peers.ts";

const ITEMS = Number(process.env.TITER_TEST_ITEMS ?? 5);
const SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const MODELS =
  process.env.TITER_MODELS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "titer/models");
const FOLDERS = {
  gpt2: join(MODELS, "openai-community/gpt2/607a30d783dfa663caf39e06633721c8d4cfcd7e"),
  smol: join(MODELS, SMOL, "main"),
};

const pubMedQaProject = (models = {}) =>
  folder({
    "titer.yaml": stringify({ models }),
    "bench.yaml": stringify({
      name: "pubmedqa",
      prompt_file: "prompt.txt",
      dataset_file: "data.csv",
      max_tokens: 4,
      metrics: [{ name: "quasi_prefix_exact_match" }],
    }),
    "prompt.txt": "Abstract: {context}\n\nQuestion: {question}\nAnswer with one word: yes, no or maybe.",
    "data.csv": csv([
      ["context", "question", "correct_answer"],
      ...pubMedQa().map(({ context, question, decision }) => [context, question, decision]),
    ]),
  });

const run = async (dir: Folder, models: string[], cap: number) => {
  const args = ["run", ...models.map((model) => `bench.yaml:model=${model}`), "-m", `${cap}`, "-n", "1", "--json"];
  const { code, stdout, stderr } = await dir.titer(args, { NODE_PATH: join(installed("node"), "node_modules") });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout).runs;
};

const outputOf = (dir: Folder, { manifest }, stage: string) => {
  const { digest } = JSON.parse(dir.read(`results/default/${manifest.slice(7)}.json`)).nodes.find(
    (node) => node.stage === stage,
  ).output;
  return dir
    .read(blobPath(digest))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
};

const repliesOf = (dir: Folder, result) => outputOf(dir, result, "request").map(({ trials }) => trials[0].reply);

const TINY = {
  vocab_size: 49152,
  hidden_size: 32,
  intermediate_size: 48,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  bos_token_id: 1,
  eos_token_id: 2,
};
const LLAMA_3 = {
  rope_type: "llama3",
  rope_theta: 500_000,
  factor: 8,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 256,
};

test("in this process, GPT-2, SmolLM2 and tiny Llama 3 and Qwen2 models give transformers' tokens and log-probabilities", async () => {
  const dir = pubMedQaProject({
    "tiny/llama": { api: "huggingface", path: "llama" },
    "tiny/qwen": { api: "huggingface", path: "qwen" },
  });
  const real = await run(dir, ["openai/gpt2", `huggingface/${SMOL}`], 3);
  const make = [
    ["llama", FOLDERS.smol, { ...TINY, model_type: "llama", rope_parameters: LLAMA_3, head_dim: 16 }, "float16"],
    ["qwen", FOLDERS.gpt2, { ...TINY, model_type: "qwen2", vocab_size: 50257, tie_word_embeddings: true }, "bfloat16"],
  ];
  const prompts = outputOf(dir, real[0], "adapt").map(({ text }) => text);
  dir.write(
    "job.json",
    JSON.stringify({ make, prompts, limit: 4, folders: [FOLDERS.gpt2, FOLDERS.smol, "llama", "qwen"] }),
  );
  await peer("python", [join(REPOSITORY, "test/parity/generate.py"), "job.json"], dir);
  const expected = JSON.parse(dir.read("job.json")).flat();

  const replies = [...real, ...(await run(dir, ["tiny/llama", "tiny/qwen"], 3))].flatMap((result) =>
    repliesOf(dir, result),
  );
  expect(replies.map(({ text, usage }) => [text, usage.input])).toEqual(
    expected.map(({ text, input }) => [text, input]),
  );
  const gaps = replies.flatMap(({ logprobs }, reply) =>
    logprobs.map(([, value], token) => Math.abs(value - expected[reply].logprobs[token])),
  );
  expect(gaps.length).toBeGreaterThan(30);
  expect(Math.max(...gaps)).toBeLessThan(1e-3);

  // Its replies are recorded, so a rerun needs neither the runtime nor the weights.
  const again = await dir.titer(["run", "bench.yaml:model=openai/gpt2", "-m", "3", "--json"], {
    TITER_MODELS: dir.path("none"),
  });
  expect(JSON.parse(again.stdout).runs[0].manifest).toBe(real[0].manifest);
  dir.edit("llama/config.json", '"factor": 8', '"factor": 4');
  expect((await run(dir, ["tiny/llama"], 3))[0].calls.made).toBe(3);
  dir.write("prompt.txt", "{context}".repeat(20));
  expect((await run(dir, ["openai/gpt2"], 3))[0].outcomes.too_long).toBe(3);
});

/** Starts llama.cpp's server on SmolLM2, which an earlier run has downloaded, and gives its base URL. */
const serveSmol = async (dir: Folder, ...flags: string[]) => {
  await peer("python", [join(REPOSITORY, "test/parity/to_gguf.py"), FOLDERS.smol, "smol.gguf"], dir);
  const port = await freePort();
  const server = start(
    join(installed("llama"), "bin/llama-server"),
    ["-m", "smol.gguf", "-c", "2048", "-np", "1", "--host", "127.0.0.1", "--port", `${port}`, ...flags],
    dir.root,
  );
  onTestFinished(async () => void (server.child.kill() && (await server)));
  const base_url = `http://127.0.0.1:${port}/v1`;
  await vi.waitUntil(
    () =>
      fetch(`${base_url}/models`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { timeout: 120_000, interval: 250 },
  );
  return base_url;
};

test("SmolLM2 behind llama.cpp's server answers PubMedQA over four protocols, as it does in this process", async () => {
  const dir = pubMedQaProject();
  const [inProcess] = await run(dir, [`huggingface/${SMOL}`], ITEMS);
  const base_url = await serveSmol(dir);

  const apis = ["openai-chat", "openai-responses", "anthropic-messages", "openai-completions"];
  dir.write(
    "titer.yaml",
    stringify({ models: Object.fromEntries(apis.map((api) => [api, { api, base_url, model: "smol" }])) }),
  );
  const [chat] = await run(dir, ["openai-chat"], ITEMS);
  const [here, served] = [inProcess, chat].map((result) => repliesOf(dir, result).map(({ text }) => text));
  const same = served.filter((text, index) => text === here[index]).length;
  console.log(
    `llama.cpp ${JSON.stringify(chat.scores)}\nin process ${JSON.stringify(inProcess.scores)}\n${same} of ${ITEMS} replies are the same`,
  );
  expect(same).toBeGreaterThanOrEqual(0.8 * ITEMS);

  const [first, ...others] = (await run(dir, apis, 2)).map((result) => repliesOf(dir, result)[0]);
  expect(first.text).toMatch(/\w/);
  for (const { text, usage } of others.slice(0, 2))
    expect([text.slice(0, first.text.length), usage.input]).toEqual([first.text, first.usage.input]);
  expect(others[2].logprobs[0][1]).toBeLessThan(0);

  dir.write("prompt.txt", "{context}".repeat(30));
  expect((await run(dir, apis, 1)).map(({ outcomes }) => outcomes.too_long)).toEqual([1, 1, 1, 1]);

  // The prompt doesn't mention JSON, so only the schema can make the model write it.
  const properties = { urgent: { type: "boolean" }, side: { enum: ["left", "right"] } };
  const response_schema = { type: "object", properties, required: ["urgent", "side"], additionalProperties: false };
  const benchmark = { name: "sides", task: "extraction", prompt: "{note}", dataset_file: "data.csv", max_tokens: 60 };
  dir.write("bench.yaml", stringify({ ...benchmark, response_schema }));
  dir.write(
    "data.csv",
    csv([
      ["note", "correct_answer"],
      ["My left knee hurts.", '{"side": "left"}'],
    ]),
  );
  const [extracted] = await run(dir, ["openai-chat"], 1);
  expect(Object.keys(JSON.parse(repliesOf(dir, extracted)[0].text))).toEqual(["urgent", "side"]);
  expect(extracted.scores.json_valid.mean).toBe(1);
});

/** SmolLM2 was not trained to call tools, so this chat template also shows it examples to copy. */
const TEMPLATE_WITH_TOOLS = `
{%- if tools %}<|im_start|>system
You can call these tools: {{ tools | tojson }}<|im_end|>
{% for drug in ["heparin", "aspirin", "heparin", "aspirin"] %}<|im_start|>user
What is the dose of {{ drug }}?<|im_end|>
<|im_start|>assistant
<tool_call>
{"name": "dose", "arguments": {"drug": "{{ drug }}"}}
</tool_call><|im_end|>
{% endfor %}
{%- endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

test("llama.cpp's server takes Titer's tools, and their results after its own calls", async () => {
  const parameters = { type: "object", properties: { drug: { enum: ["aspirin", "heparin"] } }, required: ["drug"] };
  const dose = `{ description: "Finds a dose.", parameters: ${JSON.stringify(parameters)}, run: ({ drug }) => drug + ": 5 mg" }`;
  const dir = folder({
    "bench.yaml": stringify({
      name: "doses",
      access: "public",
      prompt: "{question}",
      dataset_file: "data.csv",
      max_tokens: 60,
      metrics: [{ name: "exact_match" }],
      tools: { names: ["dose"], max_rounds: 1 },
    }),
    "data.csv": "question,correct_answer\nWhat is the dose of aspirin?,5 mg\n",
    "plugins/tools.ts": `export const tools = { dose: ${dose} };`,
    "tools.jinja": TEMPLATE_WITH_TOOLS,
  });
  const base_url = await serveSmol(dir, "--jinja", "--chat-template-file", "tools.jinja");
  const apis = ["openai-chat", "openai-responses", "anthropic-messages"];
  const models = apis.map((api) => [api, { api, base_url, model: "smol" }]);
  dir.write("titer.yaml", stringify({ models: Object.fromEntries(models) }));

  for (const result of await run(dir, apis, 1)) {
    const [, asking, answer, again] = outputOf(dir, result, "request")[0].trials[0].turns;
    expect(answer, JSON.stringify(asking)).toMatchObject({
      speaker: "tool dose",
      text: `${asking.tool_calls?.[0].arguments.drug}: 5 mg`,
    });
    expect(again.reply.usage.input).toBeGreaterThan(asking.reply.usage.input);
  }
});
