// Checks that today's build opens all that a release stored, and pays for no reply again.
import { cpSync } from "node:fs";
import { expect } from "vitest";
import { type Folder, folder, REPOSITORY } from "../support/folder.ts";
import { jsonFrom, modelServer, newProject, whileServing } from "./project.ts";

const scoresOf = ({ runs }) => Object.fromEntries(runs.map(({ name, status, scores }) => [name, { status, scores }]));

const copyOf = (dir: Folder, ...leftOut: string[]) => {
  const copy = folder();
  cpSync(dir.root, copy.root, { recursive: true, filter: (path) => !leftOut.map(dir.path).includes(path) });
  return copy;
};

/** The status and type of each answer, at the server's root and under its secret path. */
const routesOf = (build: string, dir: Folder, paths: string[]) =>
  whileServing(build, dir, async ({ url }) => {
    const routes: Record<string, string> = {};
    for (const [name, base] of Object.entries({ root: new URL("/", url), secret: url }))
      for (const path of paths)
        for (const method of ["GET", "HEAD", "POST"]) {
          const response = await fetch(new URL(path, base), { method });
          await response.arrayBuffer();
          routes[`${method} ${name}/${path}`] = `${response.status} ${response.headers.get("content-type")}`;
        }
    return routes;
  });

export const expectStoredWorkToOpen = async (release: string) => {
  const server = await modelServer();
  const dir = newProject(server.url);
  const [released, today] = [jsonFrom(release, dir), jsonFrom(REPOSITORY, dir)];
  const made = await released("run");
  const scores = scoresOf(made);
  const ids: string[] = made.runs.map(({ manifest }) => manifest);
  expect(new Set(server.take().map(({ model }) => model))).toEqual(
    new Set(["m", "other", "judge-a", "judge-b", "moderator"]),
  );
  const archive = folder();
  const bundles = { withText: archive.path("text.zip"), withoutText: archive.path("bag") };
  await released("bundle", "-o", bundles.withText, "--include-text");
  await released("bundle", "-o", bundles.withoutText);
  const site = await released("report", "-o", archive.path("site"), "--include-text");
  const lock = dir.read("titer.lock");

  // The log, the manifests and the store.
  for (const args of [["log"], ["explain", ids[0], "--instance", "id0"], ["compare", ids[0], ids[1]]])
    expect.soft(await today(...args), args[0]).toMatchObject(await released(...args));
  expect.soft(await today("store", "fsck")).toMatchObject({ ok: true });
  for (const id of ids) {
    expect.soft(await today("explain", id)).toEqual(JSON.parse(dir.read(`results/default/${id.slice(7)}.json`)));
    expect.soft(await today("verify", id, "--run-plugins"), id).toMatchObject({ status: "verified" });
  }
  expect.soft(await today("verify", site.manifest, "--run-plugins")).toMatchObject({ ok: true });

  const paths = ["", "no-such-page", ...archive.filesUnder("site").map((path) => path.slice("site/".length))];
  const routes = await routesOf(release, dir, paths);
  expect(routes[`GET secret/${paths.at(-1)}`]).toMatch(/^200 /);
  expect.soft(await routesOf(REPOSITORY, dir, paths)).toEqual(routes);

  // The bundles, opened by someone who has nothing else.
  const verdicts = ({ results }) => results.map(({ name, status }) => ({ name, status }));
  for (const bundle of Object.values(bundles)) {
    const reader = folder();
    const verified = await jsonFrom(REPOSITORY, reader)("verify", bundle, "--run-plugins");
    // Under the same rendering, `verify` demands the same bytes, so this fails if a file's text changes unannounced.
    const advice = `${bundle}. If a file was reworded or redrawn on purpose, raise RENDERING in report/bundle/index-file.ts`;
    expect.soft(verified, advice).toMatchObject({ ok: true, failed: [], differs: [] });
    expect
      .soft(verdicts(verified))
      .toEqual(verdicts(await jsonFrom(release, reader)("verify", bundle, "--run-plugins")));
    expect.soft(scoresOf(await jsonFrom(REPOSITORY, reader)("import", bundle)), bundle).toEqual(scores);
  }

  // Each of these has only one source of replies: the bundle, the remote store or the ledger.
  const fromBundle = copyOf(dir, ".titer", "results");
  await jsonFrom(REPOSITORY, fromBundle)("import", bundles.withText);
  const reruns = [
    ["the bundle", fromBundle, ["--offline"]],
    ["the remote store", copyOf(dir, ".titer", "results"), []],
    ["the ledger", dir, ["--offline"]],
  ] as const;
  // A rerun may report more scores than the release did, and must not lose or change any.
  for (const [source, project, flags] of reruns)
    expect
      .soft(scoresOf(await jsonFrom(REPOSITORY, project)("run", "--locked", ...flags)), source)
      .toMatchObject(scores);

  // A run that may call the models and write the lock file does neither.
  expect.soft(scoresOf(await today("run"))).toMatchObject(scores);
  expect.soft(dir.read("titer.lock")).toBe(lock);
  expect.soft(server.take()).toEqual([]);
};
