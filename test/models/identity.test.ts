// Which recorded reply a request gets, and what tells one model from another.
import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { digestOf } from "../../cache/digest.ts";
import { encodeLine } from "../../cache/segment.ts";
import type { Options } from "../../index.ts";
import { execute } from "../../jobs/execute.ts";
import { run } from "../../jobs/run/run.ts";
import { correctedReplyIn, helmEndpoint, holdsReply } from "../../models/recorded-reply.ts";
import { standIn } from "../support/stand-in.ts";
import { type Study, study } from "../support/study.ts";

const declare = (project: Study, models: Record<string, object>, scored = Object.keys(models)) =>
  project.write("titer.yaml", stringify({ models, runs: [{ benchmarks: ["bench.yaml"], models: scored }] }));

const runNoting = async (project: Study, options?: Options) => {
  const warnings: string[] = [];
  const { runs } = await execute(run(project.here(options), { onWarning: (text) => warnings.push(text) }));
  return { result: runs[0], warnings: warnings.join("\n") };
};

const BLANK = {
  choices: [{ finish_reason: "stop", message: { role: "assistant", content: null } }],
  usage: { prompt_tokens: 0, completion_tokens: 0 },
};

test("a failure that was recorded as a reply is asked for once more, also if the index is rebuilt", async () => {
  const project = await study({ rows: 2 });
  await project.run();
  const [segment] = readdirSync(join(project.root, ".titer/ledger"));
  const [header, ...lines] = project.read(`.titer/ledger/${segment}`).trim().split("\n");
  const failed = await study({ rows: 2, model: { base_url: project.server.url } });
  failed.write(`.titer/ledger/${segment}`, `${header}\n`);
  for (const line of lines)
    appendFileSync(
      join(failed.root, ".titer/ledger", segment),
      encodeLine({ ...JSON.parse(line.slice(17)), body: JSON.stringify(BLANK) }),
    );

  const { result, warnings } = await runNoting(failed);
  expect(result).toMatchObject({ status: "complete", calls: { made: 2 }, scores: { exact_match: { mean: 0.5 } } });
  expect(warnings).toContain("were failures");
  for (const name of readdirSync(join(failed.root, ".titer")))
    if (name.startsWith("index.sqlite")) rmSync(join(failed.root, ".titer", name));
  expect(await failed.run()).toMatchObject({ manifest: result.manifest, calls: { made: 0 } });
});

test.each([
  { text: "<think>" },
  { text: "Thinking" },
  { text: "" },
  { text: "Okay, let's see. The question is about which drug" },
  { text: "We need to choose the best drug for" },
])(
  "a model whose first replies are all cut off at $text is stopped, until its entry says what it is",
  async (answer) => {
    const project = await study({ rows: 40, behaviour: () => ({ ...answer, finish: "length" }) });
    const { result, warnings } = await runNoting(project, { numThreads: 2 });
    expect(result.status).toBe("incomplete");
    expect(warnings).toContain('set "reasoning: true"');
    const paid = project.server.calls.length;
    expect(paid).toBeLessThan(10);
    project.setModels({ reasoning: false });
    expect(await project.run()).toMatchObject({ status: "complete", calls: { made: 40 - paid } });
  },
);

test.each(["B", "Okay, the answer is B because", `Okay, let's go through it. ${"B fits. ".repeat(40)}`])(
  "replies that are cut off after an answer don't stop the run (%#)",
  async (text) => {
    const project = await study({ rows: 20, behaviour: () => ({ text, finish: "length" }) });
    expect((await project.run({ numThreads: 1 })).status).toBe("complete");
  },
);

test("two servers with one identity can't both be scored on a benchmark, in one command or in two", async () => {
  const [project, second] = [await study(), await standIn()];
  const entry = (base_url: string) => ({ api: "openai-chat", base_url, model: "default", revision: "main" });
  const models = { a: entry(project.server.url), b: entry(second.url) };
  declare(project, models);
  await expect(project.run()).rejects.toThrow("a and b have different servers but the same identity");
  declare(project, models, ["a"]);
  expect((await runNoting(project)).warnings).toContain("a and b have different servers");
  declare(project, models, ["b"]);
  await expect(project.run()).rejects.toThrow("Both are to be scored on cases");
});

test("an entry that takes the identity of one that is gone is warned of", async () => {
  const [project, second] = [await study({ rows: 1 }), await standIn()];
  const entry = { api: "openai-chat", base_url: second.url, model: "default", revision: "main" };
  declare(project, { a: { ...entry, base_url: project.server.url } });
  await project.run();
  declare(project, { b: entry });
  const { result, warnings } = await runNoting(project);
  expect(result).toMatchObject({ status: "complete", calls: { made: 0 } });
  expect(warnings).toContain('b has the same "model" and "revision" as a');
  for (const change of [{ revision: "other" }, { model: "other" }]) {
    declare(project, { b: { ...entry, ...change } });
    expect((await runNoting(project)).warnings).not.toContain("has the same");
  }
});

test("reasoning that a bundle left in a reply is split from it, and the result verifies", async () => {
  const settings = { rows: 1, model: { revision: "one" } };
  const [author, reader] = [await study(settings), await study(settings)];
  await author.run();
  const [segment] = readdirSync(join(author.root, ".titer/ledger"));
  const [header, line] = author.read(`.titer/ledger/${segment}`).trim().split("\n");
  const text = "<unused94>thought\nIt is no.<unused95>yes";
  const reply = { outcome: "answered", text, finish_reason: "stop", usage: { input: 10, output: 9 }, served: "m" };
  const entry = { ...JSON.parse(line.slice(17)), body: JSON.stringify(reply), bundle: digestOf("a bundle") };
  reader.write(`.titer/ledger/${segment}`, `${header}\n${encodeLine(entry)}`);
  const result = await reader.run();
  expect(result).toMatchObject({ calls: { made: 0 }, scores: { exact_match: { mean: 1 } } });
  expect((await reader.json("verify", result.manifest)).status).toBe("verified");

  const model = { api: "openai-chat", endpoint: { revision: "one" } } as const;
  const split = Either.getOrThrow(correctedReplyIn(entry, model));
  expect([reply, split, { ...reply, text: "no" }].map((each) => holdsReply(entry, model, each))).toEqual([
    true,
    true,
    false,
  ]);
  expect(Either.getOrThrow(correctedReplyIn({ ...entry, body: JSON.stringify(split) }, model))).toEqual(split);
  expect(Either.getOrThrow(correctedReplyIn(entry, { ...model, endpoint: helmEndpoint("files") }))).toEqual(reply);
});

test("a variable is filled into a revision, and replies under its literal text are not dropped in silence", async () => {
  const project = await study({ rows: 2, model: { revision: `$\${GIT_SHA}` } });
  expect(project.manifest(await project.run()).model.endpoint).toEqual({ revision: `\${GIT_SHA}` });
  project.setModels({ revision: `\${GIT_SHA}` });
  await expect(project.run()).rejects.toThrow("which is not a variable that is set");
  const { result, warnings } = await runNoting(project, { env: { GIT_SHA: "abc" } });
  expect(project.manifest(result).model.endpoint).toEqual({ revision: "abc" });
  expect(warnings).toContain("recorded under the literal revision");
  expect((await project.run({ env: { GIT_SHA: "abc" } })).calls.made).toBe(0);
  expect((await project.run({ env: { GIT_SHA: "def" } })).calls.made).toBe(2);
});

test("a gateway's secret header is said to be outside the identity", async () => {
  const project = await study({ rows: 1, model: { headers: { "x-portkey-virtual-key": "provider-one" } } });
  const { warnings } = await runNoting(project);
  expect(warnings).toContain("x-portkey-virtual-key is a secret, so it is not part of the model's identity");
  expect(warnings).not.toContain("provider-one");
});

test("the user can class a refusal, and take that back", async () => {
  const blocked = { status: 400, body: { error: { message: 'Stopped by "ward" rule 7' } } };
  const project = await study({ rows: 2, behaviour: ({ prompt }) => (prompt.includes("case 0") ? blocked : "no") });
  const { result, warnings } = await runNoting(project);
  expect(result.status).toBe("incomplete");
  expect(warnings).toContain("refusals: { filtered:");
  project.setModels({ refusals: { filtered: ['stopped by "ward"'] } });
  expect(await project.run()).toMatchObject({
    outcomes: { filtered: 1 },
    scores: { exact_match: { mean: 0.5, n: 2 } },
  });
  project.setModels();
  project.server.behaviour = () => "yes";
  expect(await project.run()).toMatchObject({ calls: { made: 1 }, scores: { exact_match: { mean: 1 } } });
});

test("OpenAI is told not to store a chat completion, under the key that the request has without that", async () => {
  const project = await study({ rows: 1 });
  const env = { OPENAI_BASE_URL: project.server.url, OPENAI_API_KEY: "k" };
  declare(project, { "openai/m": {} });
  await project.run({ env });
  expect(project.server.take().map(({ body }) => body.store)).toEqual([false]);
  project.setModels();
  expect((await project.run()).calls.made).toBe(0);
  await project.run({ salt: "again" });
  expect(project.server.take().map(({ body }) => body.store)).toEqual([undefined]);
});

test("a model that only the Responses API serves needs one more key, which the failure names", async () => {
  const error = { message: "This model is only supported in v1/responses and not in v1/chat/completions." };
  const output = [{ type: "message", content: [{ type: "output_text", text: "yes" }] }];
  const project = await study({
    rows: 1,
    behaviour: ({ url }) =>
      url === "/v1/responses" ? { body: { status: "completed", output } } : { status: 404, body: { error } },
  });
  const env = { OPENAI_BASE_URL: project.server.url, OPENAI_API_KEY: "k" };
  declare(project, { "openai/gpt-5.5-pro": {} });
  expect((await runNoting(project, { env })).warnings).toContain('"api: openai-responses"');
  declare(project, { "openai/gpt-5.5-pro": { api: "openai-responses" } });
  expect((await project.run({ env })).scores.exact_match.mean).toBe(1);
});

const KEY = digestOf("a key").slice(7, 39);

test.each([
  { extra_body: { token: KEY } },
  { extra_body: { metadata: { tags: [`for ${KEY}`] } }, api_key_env: "MINE" },
  { api_key_env: `a${KEY}` },
  { api_key_env: `sk-${KEY}` },
])("a key in the wrong place is refused, and not quoted (%#)", async (model) => {
  const project = await study({ model });
  const message = await project.run({ env: { MINE: KEY } }).catch((error) => error.message);
  expect(message).toMatch(/seems to hold a secret|not the key itself/);
  expect(message).not.toContain(KEY);
});

test("replies imported from a loopback address answer only for the bundle's own model, and mark its result", async () => {
  const author = await study({ rows: 1, benchmark: { access: "public" } });
  await author.run();
  await author.json("bundle", "-o", "bag");
  const reader = await study({ rows: 1, benchmark: { access: "public" } });
  const entry = { api: "openai-chat", base_url: author.server.url, model: "m" };
  declare(reader, { "local/m": entry, mine: { ...entry } });
  expect(await reader.json("import", author.path("bag"))).toMatchObject({ code: 0 });
  author.server.behaviour = () => "no";

  const scores = async (options?: Options) =>
    (await reader.report(options)).runs.map((each) => [each.scores.exact_match.mean, each.imported_replies]);
  const expected = [
    [1, 1],
    [0, undefined],
  ];
  expect(await scores()).toEqual(expected);
  expect(await scores({ offline: true })).toEqual(expected);

  // The first release noted an import only in the log.
  rmSync(join(reader.root, ".titer/imported-models.jsonl"));
  const { result, warnings } = await runNoting(reader, { offline: true, suite: "mine" });
  expect(result.scores.exact_match.mean).toBe(1);
  expect(warnings).toContain("1 imported reply");
  expect(
    reader
      .logLines("mine")
      .map((line) => [line.model, line.imported_replies])
      .sort(),
  ).toEqual([
    ["local/m", 1],
    ["mine", undefined],
  ]);
});
