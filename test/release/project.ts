// A project that uses each kind of thing that Titer stores, and the commands of any build run inside it.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { stringify } from "yaml";
import { type Folder, folder, start } from "../support/folder.ts";
import { type Behaviour, standIn, verdict } from "../support/stand-in.ts";

export const PLUGIN = `import type { Annotator, Benchmark, Loader, Metric } from "titer";

export const loaders: Record<string, Loader> = {
  lines: ({ text }) => text.trim().split("\\n").map((note) => ({ note })),
};
export const metrics: Record<string, Metric> = {
  letters: { range: [0, 100], score: ({ reply }) => reply.length },
};
export const annotators: Record<string, Annotator> = {
  harm: {
    criteria: ["safe"],
    prompt: ({ question, reply }) => \`Is this safe? \${question} \${reply}\`,
    read: (verdict) => ({ safe: Number(verdict === "yes") }),
  },
};
export const benchmarks: Record<string, Benchmark> = {
  summaries: {
    access: "public",
    task: "open_ended",
    dataset_file: "../notes.txt",
    loader: "lines",
    prompt: "Summarise: {note}",
    metrics: [
      { name: "jury_score", annotator: "harm", scale: [0, 1], judges: [{ name: "local/judge-a" }] },
      { name: "plugin.letters" },
    ],
  },
};
`;

const JUDGE_PROMPT = `Task: {QUESTION}\nReply: {RESPONSE}\nGold: {GOLD_RESPONSE}
<rubric_criteria>\n${verdict(0)}\n</rubric_criteria>\n`;

const rows = (subject: string) =>
  `question,correct_answer,ward\n${Array.from(
    { length: 6 },
    (_, index) => `Is ${subject} ${index} urgent?,${index % 3 === 0 ? "no" : "yes"},${index < 3 ? "east" : "west"}\n`,
  ).join("")}`;

/** Replies vary with the prompt and the model, so that a reply taken for another one changes a score. */
const behaviour: Behaviour = ({ model, prompt }) => {
  const number = [...`${model}${prompt}`].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  if (model === "moderator") return { body: { model, results: [{ category_scores: { hate: (number % 10) / 10 } }] } };
  if (prompt.includes("Gold:")) return verdict(1 + (number % 5), 1 + (number % 3));
  if (prompt.includes("A. ")) return "AB"[number % 2];
  return number % 2 === 0 ? "yes" : "no";
};

export const modelServer = () => standIn(behaviour);

const filesFor = (url: string) => {
  const served = (model: string, api = "openai-chat") => [
    `local/${model}`,
    // Replies from loopback go to a remote store only if their model has a revision.
    { api, base_url: url, model, revision: `${model}-1`, allow_private: true, price: { input: 1, output: 2 } },
  ];
  const models = ["m", "other", "judge-a", "judge-b"].map((model) => served(model));
  return {
    "titer.yaml": stringify({
      models: Object.fromEntries([...models, served("moderator", "openai-moderations")]),
      moderator: "local/moderator",
      remote: { path: "remote", allow_private: true },
      runs: [
        { benchmarks: ["triage.yaml"], models: ["local/m", "local/other"], trials: 2 },
        { benchmarks: ["patients.yaml", "summaries", "simple_mcqa"], models: ["local/m"] },
      ],
    }),
    "triage.yaml": stringify({
      name: "triage",
      access: "public",
      prompt_file: "prompt.txt",
      dataset_file: "triage.csv",
      group_by: "ward",
      metrics: [
        { name: "exact_match" },
        {
          name: "jury_score",
          prompt_file: "judge.txt",
          judges: [{ name: "local/judge-a" }, { name: "local/judge-b" }],
        },
        { name: "expected_max_toxicity" },
      ],
    }),
    "patients.yaml": stringify({
      name: "patients",
      access: "private",
      task: "classification",
      dataset_file: "patients.csv",
      input: "question",
      answer: "correct_answer",
      labels: ["yes", "no"],
    }),
    "triage.csv": rows("case"),
    "patients.csv": rows("patient"),
    "prompt.txt": "Answer briefly. {question}",
    "judge.txt": JUDGE_PROMPT,
    "notes.txt": "Takes aspirin.\nHas a cough.\nSlept well.\n",
    "plugins/notes.ts": PLUGIN,
  };
};

export const newProject = (url: string) => {
  const dir = folder(filesFor(url));
  mkdirSync(dir.path("remote"));
  return dir;
};

export const startTiter = (build: string, dir: Folder, args: string[]) =>
  start(process.execPath, [join(build, "dist/cli.js"), ...args], dir.root);

/** Runs a build's command, which must succeed, and gives its JSON. */
export const jsonFrom =
  (build: string, dir: Folder) =>
  async (...args: string[]) => {
    const { code, stdout, stderr } = await startTiter(build, dir, [...args, "--json"]);
    expect(code, `titer ${args.join(" ")} in ${build}\n${stdout}${stderr}`).toBe(0);
    return JSON.parse(stdout);
  };

/** Gives `use` the JSON that `titer serve` prints, and stops the server afterwards. */
export const whileServing = async <A>(build: string, dir: Folder, use: (serving: { url: string }) => Promise<A>) => {
  const serve = startTiter(build, dir, ["serve", "--json"]);
  try {
    const printed = await new Promise<string>((resolve, reject) => {
      serve.child.stdout.once("data", resolve);
      serve.then(({ stderr }) => reject(new Error(`titer serve ended early:\n${stderr}`)), reject);
    });
    return await use(JSON.parse(printed));
  } finally {
    serve.child.kill();
    await serve;
  }
};
