import { rmSync, truncateSync, writeFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { checkLock, updateLock } from "../../../manifests/lock.ts";
import { folder } from "../../support/folder.ts";
import { digest, serve, sourced, sourceOf, urls } from "../../support/sources.ts";

const setUp = async () => {
  const files = { "/a": "one", "/b": "one", "/c": "other" };
  const server = await serve((_, response, { pathname }) =>
    response.writeHead(pathname in files ? 200 : 404).end(files[pathname]),
  );
  const [a, b, c] = ["a", "b", "c"].map((name) => `${server.url}/${name}`);
  return { project: sourced(), files, seen: server.seen, a, b, c };
};

test("the first fetch pins, once for many callers, and a rerun needs no network and opens no blob", async () => {
  const { project, seen, a } = await setUp();
  const [{ blob }] = await project.command(({ obtain }) =>
    Effect.all(Array(5).fill(obtain(sourceOf(urls(a)))), { concurrency: "unbounded" }),
  );
  expect(JSON.parse(project.read("titer.lock"))).toEqual({
    format: 2,
    suites: {},
    sources: { [a]: { digest: digest("one"), bytes: 3 } },
  });
  // Only opening it would show this.
  writeFileSync(project.pathOf(blob), "ONE");
  for (const flags of [{}, { offline: true }, { locked: true }])
    expect(await project.obtain(urls(a), flags)).toEqual({ blob });
  expect([seen.length, project.warnings]).toEqual([1, [`Downloading ${a}.`]]);
});

test("a pinned URL that serves other bytes stops the run until the change is accepted", async () => {
  const { project, files, a } = await setUp();
  await project.obtain(urls(a));
  files["/a"] = "two";
  project.remove(".titer");
  expect(await project.failure(urls(a))).toBe(
    `benchmark.yaml:3: ${a} has changed: it is ${digest("two")}, not the pinned ${digest("one")}. To accept the change, run with --update-sources.`,
  );
  expect(project.pins()[a].digest).toBe(digest("one"));
  expect(await project.failure(urls(a), { updateSources: true, locked: true })).toContain("--locked forbids");
  expect(await project.text(urls(a), { updateSources: true })).toBe("two");
  expect(project.warnings.at(-1)).toContain(
    `changed from ${digest("one").slice(0, 19)} (3 bytes) to ${digest("two").slice(0, 19)}`,
  );
  expect(await project.text(urls(a))).toBe("two");
});

test("the first URL is gone, the second has other bytes, and the third gives the same blob", async () => {
  const { project, files, a, b, c } = await setUp();
  const [first, lock] = [await project.obtain(urls(a, c, b)), project.read("titer.lock")];
  delete files["/a"];
  project.remove(".titer");
  expect([await project.obtain(urls(a, c, b)), project.read("titer.lock")]).toEqual([first, lock]);
});

test("a pin under a fallback counts, and an update moves it too", async () => {
  const { project, a, c } = await setUp();
  await project.obtain(urls(a));
  project.remove(".titer");
  expect(await project.text(urls(c, a), { locked: true })).toBe("one");
  expect(await project.text(urls(c, a), { updateSources: true })).toBe("other");
  expect(await project.text(urls(a, c))).toBe("other");
});

test.each([undefined, digest("one")])("a truncated download is fetched again (declared: %s)", async (declared) => {
  const { project, seen, a } = await setUp();
  truncateSync(project.pathOf((await project.obtain(urls(a), { declared })).blob), 1);
  expect([await project.text(urls(a), { declared }), seen.length]).toEqual(["one", 2]);
});

test("a blob that vanishes during a command comes back as the same version", async () => {
  const { project, files, a } = await setUp();
  const twice = project.command(
    ({ obtain }) =>
      Effect.flatMap(obtain(sourceOf(urls(a))), ({ blob }) => {
        rmSync(project.pathOf(blob));
        files["/a"] = "two";
        return obtain(sourceOf(urls(a)));
      }),
    { updateSources: true },
  );
  await expect(twice).rejects.toThrow("has changed");
});

test("a declared digest is found among added files, and is changed only by editing it", async () => {
  const { project, seen, a } = await setUp();
  project.write("given/x", "given");
  await project.titer(["store", "add", "given"]);
  expect([await project.text(urls(a), { declared: digest("given"), locked: true }), seen]).toEqual(["given", []]);
  expect(project.filesUnder(".")).not.toContain("titer.lock");
  expect(await project.failure(urls(a), { declared: digest("no"), updateSources: true })).toContain('edit "sha256"');
  await project.obtain(urls(a), { declared: digest("given") });
  expect(await project.text(urls(a), { declared: digest("one") })).toBe("one");
  expect(project.pins()[a].digest).toBe(digest("given"));
});

test("--locked and --offline send nothing for a new source", async () => {
  const { project, seen, a } = await setUp();
  expect(await project.failure(urls(a), { locked: true })).toContain(`titer.lock: ${a} is not pinned.`);
  expect(await project.failure(urls(a), { offline: true })).toContain("--offline forbids");
  expect(seen).toEqual([]);
});

test("a query shows in no message and not in the lock file", async () => {
  const { project, a } = await setUp();
  await project.obtain(urls(`${a}?sig=SECRET`));
  const message = await project.failure(urls(`${a}x?sig=SECRET`, `${a}y?sig=SECRET`));
  expect(message).toMatch(/HTTP 404; .*ay\?\w{12}: HTTP 404\./);
  expect([message, project.warnings, project.read("titer.lock")].join()).not.toContain("SECRET");
});

test("the lock is format 1 until it has a source, and runs and sources keep each other's pins", async () => {
  const { project, a } = await setUp();
  const lock = { path: project.path("titer.lock"), shown: "titer.lock" };
  await project.command(() => updateLock(lock, "s", { run: { data: "1" } }));
  expect(project.read("titer.lock")).toBe(
    `${JSON.stringify({ format: 1, suites: { s: { run: { data: "1" } } } }, null, 2)}\n`,
  );
  await project.obtain(urls(a));
  await project.command(() => updateLock(lock, "t", {}));
  expect(Object.keys(project.pins())).toEqual([a]);
  await expect(project.command(() => checkLock(lock, "s", { run: { data: "2" } }))).rejects.toThrow("is 2 (pinned: 1)");
});

test("a mirror stands in for the network, and nothing outside it is served", async () => {
  const { project, seen, a } = await setUp();
  const { host, origin } = new URL(a);
  project.env.TITER_MIRROR = folder({ [`m/${host}/D&C #1.txt`]: "mirrored", outside: "secret" }).path("m");
  expect(await project.text(urls(`${origin}/D%26C%20%231.txt?dl=1`), { offline: true })).toBe("mirrored");
  expect(await project.failure(urls(`${a}?sig=SECRET`))).toContain(`the mirror has no ${host}/a.`);
  expect(await project.failure(urls(`${origin}/..%2F..%2Foutside`))).toContain("the mirror has no");
  expect(seen).toEqual([]);
});
