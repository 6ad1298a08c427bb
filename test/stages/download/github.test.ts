import { expect, test } from "vitest";
import { folder, sha256 } from "../../support/folder.ts";
import { gitHash, serve, sourced } from "../../support/sources.ts";

const [OLD, NEW] = ["a".repeat(40), "b".repeat(40)];
const NOTES = { "D&C #1 (50%).txt": "one", "deep/é.txt": "two", "x.csv": "three" };
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256("large")}\nsize 5\n`;
const within = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [prefix + name, text]));
const FILES = { ...within("data/notes/", { ...NOTES, ".keep": "" }), "data/notes2/no.txt": "no", "big.bin": POINTER };

const at = (path, more = {}) => ({
  kind: "github",
  repository: "o/r",
  revision: undefined,
  path,
  files: undefined,
  ...more,
});

const setUp = async (files = FILES, mostEntries = 100_000) => {
  const state = { head: OLD, commits: { [OLD]: files, [NEW]: { ...files, "data/notes/x.csv": "new" } }, spoil: 0 };
  const server = await serve((request, response, { pathname, searchParams }) => {
    const path = decodeURIComponent(pathname);
    if (/^\/api\/v3\/repos\/o\/r\/commits\/(HEAD|main)$/.test(path))
      return response.end(request.headers.accept === "application/vnd.github.sha" ? state.head : "{}");
    const [, id, prefix] = /^\/api\/v3\/repos\/o\/r\/git\/trees\/(\w{40})(\w*)$/.exec(path) ?? [];
    if (id) {
      const [base, entries] = [String(Buffer.from(prefix, "hex")), new Map()];
      for (const [name, text] of Object.entries(state.commits[id]).filter(([name]) => name.startsWith(base))) {
        const [first, ...more] = name.slice(base.length).split("/");
        const sha = id + Buffer.from(`${base}${first}/`).toString("hex");
        if (more.length > 0) entries.set(first, { path: first, mode: "040000", type: "tree", sha });
        if (more.length === 0 || searchParams.has("recursive"))
          entries.set(name, {
            path: name.slice(base.length),
            mode: name.endsWith("link") ? "120000" : "100644",
            type: "blob",
            sha: gitHash(text),
          });
      }
      return response.end(
        JSON.stringify({ tree: [...entries.values()].slice(0, mostEntries), truncated: entries.size > mostEntries }),
      );
    }
    const [, part, commit, name] = /^\/(raw|media)\/o\/r\/(\w+)\/(.*)$/.exec(path) ?? [];
    if (!part) return response.writeHead(404).end();
    return response.end(state.spoil-- > 0 ? "spoilt" : part === "media" ? "large" : state.commits[commit][name]);
  });
  return {
    state,
    seen: server.seen,
    project: sourced({ GITHUB_API_URL: `${server.url}/api/v3`, GITHUB_TOKEN: "gh_SECRET" }),
  };
};

test("a folder is pinned at a commit, and fetched at it after the branch moves", async () => {
  const { project, state, seen } = await setUp();
  expect(await project.files(at("data/notes"))).toEqual(NOTES);
  expect(seen.every(({ headers }) => headers.authorization === "Bearer gh_SECRET" && headers["user-agent"])).toBe(true);
  state.head = NEW;
  project.remove(".titer");
  expect([await project.files(at("data/notes")), project.pins()["github:o/r/data/notes"].commit]).toEqual([NOTES, OLD]);
  expect(await project.files(at("data/notes"), { updateSources: true })).toEqual({ ...NOTES, "x.csv": "new" });
  expect((await project.obtain(at("data/notes"), { offline: true })).commit).toBe(NEW);
});

test("a truncated tree is listed level by level", async () => {
  const { project } = await setUp(FILES, 4);
  expect(await project.files(at("data/notes/"))).toEqual(NOTES);
  expect(await (await setUp(FILES, 3)).project.failure(at("data/notes"))).toContain("more files than GitHub lists");
});

test("a file is its own bytes, checked against its git hash, and an LFS pointer is followed", async () => {
  const { project, state } = await setUp();
  state.spoil = 1;
  expect(await project.text(at("data/notes/x.csv", { revision: "main" }))).toBe("three");
  expect(await project.text(at("big.bin"))).toBe("large");
});

test("a glob picks files, links are left out aloud, and nothing is an error", async () => {
  const { project } = await setUp({ ...FILES, "data/notes/link": "x.csv" });
  expect(await project.files(at("data/notes", { files: "*.csv" }))).toEqual({ "x.csv": "three" });
  expect(await project.files(at("data/notes"))).toEqual(NOTES);
  expect(project.warnings.at(-1)).toContain("left out: link.");
  expect(await project.failure(at("data/note"))).toContain('it has no file at "data/note"');
  expect(await project.failure(at("", { revision: "nope" }))).toContain("set GITHUB_TOKEN if it is private");
});

test("the rate limit is named, with the way round it", async () => {
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": Math.floor(Date.now() / 1000) + 590 };
  const { url } = await serve((_, response) => response.writeHead(403, headers).end());
  expect(await sourced({ GITHUB_API_URL: url }).failure(at(""))).toContain(
    "rate limit is reached. Set GITHUB_TOKEN for a higher limit, or run again in 10 min.",
  );
});

test.each([
  [OLD, OLD],
  ["refs/heads/main", "main"],
  ["master", undefined],
])("a mirror at %s gives the network's pack", async (place, revision) => {
  const { project } = await setUp();
  const mirror = folder(within(`raw.githubusercontent.com/o/r/${place}/`, FILES));
  const mirrored = sourced({ TITER_MIRROR: mirror.root });
  expect((await mirrored.obtain(at("data/notes", { revision }))).blob).toEqual(
    (await project.obtain(at("data/notes"))).blob,
  );
  expect(await mirrored.failure(at("big.bin", { revision }))).toContain("only its Git LFS pointer");
});
