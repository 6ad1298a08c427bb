import { renameSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { Ledger } from "../../../cache/ledger.ts";
import { encodeLine } from "../../../cache/segment.ts";
import { execute } from "../../../jobs/execute.ts";
import { run } from "../../../jobs/run/run.ts";
import { LOOPBACK, remoteSubfolderOf } from "../../../models/remote-subfolder.ts";
import { folder } from "../../support/folder.ts";
import { remoteSuite, team } from "../../support/remote-suite.ts";
import { inStore } from "../../support/store.ts";

const backend = () => ({ entry: { path: folder().root } });

remoteSuite(backend);

test("shards that share only the remote store leave nothing for the last run, which needs it no more", async () => {
  const { member, server, ann, setRemote } = await team(backend());
  for (const index of [1, 2]) await member(`${index}`).run({ shard: `${index}/2` });
  expect([(await ann.run()).calls.made, server.calls.length]).toEqual([0, 6]);
  await ann.run();
  setRemote({ path: "unmounted", read_only: true });
  expect((await ann.report()).warnings).toEqual([]);
});

test("a remote store that is not there stops a run before any call, but not status or --offline", async () => {
  const { titer, server, ann } = await team({ entry: { path: "unmounted" } });
  const { code, stderr } = await titer(["run"]);
  expect([code, server.calls.length]).toEqual([2, 0]);
  expect(stderr).toContain("unmounted: the remote store's folder is not there.");
  expect((await ann.status()).calls.needed).toBe(6);
  expect((await ann.report({ offline: true })).warnings.join()).not.toContain("remote");
});

test("a failed push is reported, fails a shard, and is made up for by the next run", async () => {
  const project = await team({ entry: { path: "share" } }, { files: { "share/.keep": "" } });
  project.server.behaviour = () => {
    if (project.server.calls.length === 6) renameSync(project.path("share"), project.path("away"));
    return "yes";
  };
  const { code, stdout } = await project.titer(["run", "--shard", "1/1", "--json"], project.ann.env);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { unpushed: true }]);
  expect(stdout).toContain("Replies were not pushed");
  renameSync(project.path("away"), project.path("share"));
  expect((await project.ann.report()).unpushed).toBeUndefined();
  expect((await project.bob.run()).calls.made).toBe(0);
});

test("a run that is stopped pushes the replies that came", async () => {
  const { server, here, ann, bob } = await team(backend());
  const stop = new AbortController();
  server.behaviour = () => {
    if (server.calls.length === 3) stop.abort(new Error("stopped"));
    return "yes";
  };
  await expect(execute(run(here({ env: ann.env, numThreads: 1 })), stop.signal)).rejects.toThrow("stopped");
  const paid = server.calls.length;
  expect((await bob.run()).calls).toEqual({ made: 6 - paid, reused: paid, failed: 0 });
});

test("a benchmark that became private, under any name, goes only where it is allowed", async () => {
  const { ann, bob, setRemote, setBenchmark, objects } = await team(backend());
  setRemote();
  await ann.run();
  setRemote({});
  setBenchmark({ name: "renamed", access: "private" });
  expect((await ann.report()).warnings).toContainEqual(expect.stringContaining("renamed stay in this store"));
  expect((await ann.push()).withheld).toMatchObject([{ reason: "undeclared" }, { reason: "private", replies: 6 }]);
  setBenchmark({ access: "gated" });
  expect((await ann.push("cases")).withheld).toMatchObject([{ reason: "private", replies: 6 }]);
  expect(await objects()).toEqual([]);

  setBenchmark({ name: "renamed", access: "private" });
  setRemote({ allow_private: true });
  await ann.run();
  expect((await bob.run()).calls.made).toBe(0);

  setBenchmark({ name: "renamed" });
  setRemote({ path: folder().root });
  expect(await bob.push()).toMatchObject({ replies: 0, withheld: [{ reason: "private" }] });
});

test("a benchmark that became private after it was pushed is pointed out, and one not in use is not pulled, but can be purged", async () => {
  const { ann, bob, setBenchmark, remove, objects } = await team(backend());
  await ann.run();
  setBenchmark({ access: "private" });
  expect((await ann.report()).warnings).toContainEqual(expect.stringContaining("already has replies for it"));
  setBenchmark({ name: "another" });
  expect(await bob.pull()).toMatchObject({ replies: 0, others: ["cases"] });
  remove("results");
  await bob.purge(true);
  expect(await objects()).toEqual([expect.stringContaining("purged-")]);
});

test("replies from loopback are shared only under a revision", async () => {
  const { ann, objects } = await team(backend(), { model: { revision: undefined } });
  expect((await ann.report()).warnings).toContainEqual(expect.stringContaining('Give the model a "revision"'));
  expect([(await ann.push()).withheld, await objects()]).toMatchObject([[{ reason: "loopback", replies: 6 }], []]);
  for (const host of ["LOCALHOST", "a.localhost", "127.9.9.9", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]", "0x7f.1"])
    expect(remoteSubfolderOf({ base_url: `http://${host}:8000/v1` })).toBe(LOOPBACK);
  expect(remoteSubfolderOf({ base_url: "https://localhost.example/v1" })).not.toBe(LOOPBACK);
});

test("replies that name no subfolder are pushed with the results that used them, and a pull repairs a damaged ledger", async () => {
  const { ann, bob, setRemote, filesUnder, read, write, remove, edit } = await team(backend());
  setRemote();
  const { manifest } = await ann.run();
  const [segment] = filesUnder(".stores/ann/ledger");
  const lines = read(segment).trim().split("\n");
  write(segment, Buffer.concat(lines.map((line) => encodeLine({ ...JSON.parse(line.slice(17)), shelf: undefined }))));
  remove(".stores/ann/index.sqlite");
  setRemote({});
  expect(await ann.push()).toMatchObject({ replies: 6, withheld: [] });
  expect(await bob.run()).toMatchObject({ manifest, calls: { made: 0 } });
  edit(filesUnder(".stores/bob/ledger")[0], "yes", "YES");
  expect(await bob.pull()).toMatchObject({ replies: 1 });
});

test("a large segment goes in parts", async () => {
  const { ann, bob, path, objects } = await team(backend());
  const entry = { at: 1, millis: 1, status: 200, body: "é".repeat(3 << 20), shelf: "a" };
  const recording = (ledger) =>
    Effect.forEach([..."abcd"], (key) => ledger.record({ benchmark: "cases", access: null }, { ...entry, key }));
  await inStore(path(".stores/ann"), Effect.flatMap(Ledger, recording));
  expect([await ann.push(), await bob.pull()]).toMatchObject([{ replies: 4 }, { replies: 4, damage: [] }]);
  expect(await objects()).toHaveLength(2);
});

test.each([
  [{}, '"remote" must name one place'],
  [{ url: "s3://key:hunter2@bucket/a" }, '"url" does not name a bucket'],
  [{ url: "s3://bucket/../a" }, '"url" does not name a bucket'],
  [{ url: "s3://bucket", endpoint: "http://me:hunter2@127.0.0.1:1" }, "with no password"],
  [{ path: "share", region: "eu-west-1" }, 'a folder has no "region"'],
])("the entry %j is refused at its place, and not quoted", async (entry, problem) => {
  const { message } = await (await team({ entry })).ann.run().catch((error) => error);
  expect(message).toMatch(/^titer\.yaml:\d+/);
  expect(message).toContain(problem);
  expect(message).not.toContain("hunter2");
});
