import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { fetch } from "../../jobs/benchmarks/fetch.ts";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { sha256 } from "../support/folder.ts";
import { gitHash, serve } from "../support/sources.ts";
import { cases, csv, study } from "../support/study.ts";

const COMMIT = "a".repeat(40);
const ROWS = csv(cases(2));
const PYTHON = 'PROMPT = "Be brief. "\n';

/** One server that stands for a web site, GitHub and the Hugging Face Hub. */
const services = async () => {
  const answers = {
    "/rows.csv": ROWS,
    "/prompt.py": PYTHON,
    "/repos/o/r/commits/HEAD": COMMIT,
    [`/repos/o/r/git/trees/${COMMIT}`]: {
      truncated: false,
      tree: ["a", "b"].map((name) => ({ path: `data/${name}.csv`, mode: "100644", type: "blob", sha: gitHash(ROWS) })),
    },
    [`/raw/o/r/${COMMIT}/data/a.csv`]: ROWS,
    [`/raw/o/r/${COMMIT}/data/b.csv`]: ROWS,
    "/api/datasets/o/d/revision/main": { sha: COMMIT },
    [`/api/datasets/o/d/tree/${COMMIT}`]: [{ type: "file", path: "test.csv", oid: gitHash(ROWS) }],
    [`/datasets/o/d/resolve/${COMMIT}/test.csv`]: ROWS,
  };
  const server = await serve((_, response, { pathname }) => {
    const answer = answers[pathname];
    if (answer === undefined) response.writeHead(404).end();
    else response.end(typeof answer === "string" ? answer : JSON.stringify(answer));
  });
  const benchmark = (name: string, source: object, more = {}) => [
    `${name}.yaml`,
    stringify({
      name,
      source,
      wording: { opening: { url: `${server.url}/prompt.py`, sha256: sha256(PYTHON), line: 1 } },
      prompt: `\${opening}{question}`,
      metrics: [{ name: "exact_match" }],
      ...more,
    }),
  ];
  const files = Object.fromEntries([
    benchmark("web", { url: `${server.url}/rows.csv?token=SECRET` }),
    benchmark("repository", { github: "o/r", path: "data" }),
    benchmark("hub", { huggingface: "o/d" }),
    benchmark("gone", { url: `${server.url}/gone.csv` }),
    benchmark("local", { path: "only-in-the-hospital.csv" }),
    benchmark("closed", { url: `${server.url}/rows.csv` }, { access: "private" }),
  ]);
  return { server, files, env: { GITHUB_API_URL: server.url, HF_ENDPOINT: server.url } };
};

const fetchIn = (project, env, entries: string[], flags = {}) =>
  execute(inProject(project.here({ env }), undefined, (own) => fetch(own, entries, { output: "mirror", ...flags })));

const entries = ["web", "repository", "hub"].map((name) => `${name}.yaml:model=baseline/lead`);

test("all that is missing is listed at once, and a fetched folder gives the same manifests with no network", async () => {
  const { server, files, env } = await services();
  const [connected, hospital] = [await study({ files }), await study({ files })];
  const { message } = await hospital.report({ entries, offline: true }).catch((error) => error);
  for (const part of ["prompt.py", "rows.csv", "github:o/r/data", "huggingface:o/d/test", "titer fetch"])
    expect(message).toContain(part);

  const report = await fetchIn(connected, env, [...entries, "local.yaml", "gone.yaml"]);
  expect(report).toMatchObject({ ok: false, fetched: { length: 4 }, failed: [{ source: `${server.url}/gone.csv` }] });
  expect(
    connected
      .filesUnder("mirror")
      .map((name) => name + connected.read(name))
      .join(),
  ).not.toContain("SECRET");
  const online = await connected.report({ entries, env });
  const requests = server.seen.length;
  const offline = await hospital.report({ entries, env: { TITER_MIRROR: connected.path("mirror") } });
  expect(offline.runs.map(({ manifest }) => manifest)).toEqual(online.runs.map(({ manifest }) => manifest));
  expect(server.seen).toHaveLength(requests);

  const { path } = report.fetched.find(({ source }) => source.includes("rows.csv"));
  connected.write(`mirror/${path}`, csv(cases(1)));
  const fresh = await study({ files });
  await expect(fresh.report({ entries, env: { TITER_MIRROR: connected.path("mirror") } })).rejects.toThrow(
    "is not the file that was fetched",
  );
});

test("private data is fetched only with --include-text, for its owner alone", async () => {
  const { files, env } = await services();
  const project = await study({ files });
  expect((await fetchIn(project, env, ["closed.yaml"])).failed[0].message).toContain("--include-text");
  expect(project.filesUnder("mirror").map(project.read)).not.toContain(ROWS);
  const { fetched } = await fetchIn(project, env, ["closed.yaml"], { includeText: true });
  expect(statSync(project.path(`mirror/${fetched[1].path}`)).mode & 0o777).toBe(0o600);
});

test("a metric's weights go where a mirror has them", async () => {
  const project = await study({ files: { "models/distilbert/distilbert-base-uncased/main/tokenizer.json": "{}" } });
  await fetchIn(project, { TITER_MODELS: project.path("models") }, [], { metric: ["BERTScore-F"] });
  expect(project.filesUnder("mirror")).toEqual([
    "mirror/huggingface.co/distilbert/distilbert-base-uncased/resolve/main/tokenizer.json",
  ]);
});

test("missing local files are listed at once, and so are missing weights", async () => {
  const more = { name: "more", source: [{ path: "a.csv" }, { path: "b.csv" }], prompt_file: "more.txt" };
  const project = await study({ files: { "more.yaml": stringify({ ...more, metrics: [{ name: "exact_match" }] }) } });
  const failure = async (options) => (await project.report(options).catch((error) => error)).message;
  const weights = (name: string) => ({ api: "huggingface", model: `org/${name}` });
  project.write("titer.yaml", stringify({ models: { one: weights("one"), two: weights("two") } }));
  const env = { TITER_MODELS: project.path("models") };
  const twoModels = ["bench.yaml:model=one", "bench.yaml:model=two"];
  expect(await failure({ entries: twoModels, offline: true, env })).toMatch(
    /one is not downloaded.*two is not downloaded/s,
  );

  project.remove("data.csv");
  const message = await failure({ entries: ["bench.yaml", "more.yaml"].map((file) => `${file}:model=baseline/lead`) });
  for (const file of ["data.csv", "a.csv", "b.csv", "more.txt"]) expect(message).toContain(`there is no file ${file}`);
  expect(message).toContain("4 things");
});
