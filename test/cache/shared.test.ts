// One store, used through several indexes as it is by several hosts.
import { existsSync, readdirSync, statfsSync, statSync, utimesSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test, vi } from "vitest";
import { Ledger } from "../../cache/ledger.ts";
import { encodeLine } from "../../cache/segment.ts";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { fsck } from "../../jobs/store/fsck.ts";
import { gc } from "../../jobs/store/gc.ts";
import { purge } from "../../jobs/store/purge.ts";
import { folder } from "../support/folder.ts";
import { inStore } from "../support/store.ts";
import { study } from "../support/study.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return { ...fs, statfsSync: vi.fn(fs.statfsSync) };
});

const on = (host: string) => ({ TITER_INDEX_DIR: host });
const job = (project, host: string, work) => execute(inProject(project.here({ env: on(host) }), undefined, work));
const json = async (project, host: string, ...args: string[]) =>
  JSON.parse((await project.titer([...args, "--json"], on(host))).stdout);

test("on NFS the index goes to a private local folder, one for each store, and is refused a place there", async () => {
  const dir = folder({ "nfs/a/.gitignore": "", "nfs/b/.gitignore": "", "local/other": "" });
  vi.mocked(statfsSync).mockImplementation((path) => ({ type: String(path).includes("/nfs") ? 0x6969 : 1 }) as never);
  vi.stubEnv("TMPDIR", dir.path("local"));
  try {
    for (const store of ["a", "b", "a"]) await inStore(dir.path(`nfs/${store}`), Effect.void);
    const project = await study();
    await expect(project.run({ env: on(dir.path("nfs/index")) })).rejects.toThrow("can't be kept on a network");
  } finally {
    vi.mocked(statfsSync).mockReset();
    vi.unstubAllEnvs();
  }
  expect(dir.filesUnder("nfs").filter((name) => name.includes("sqlite"))).toEqual([]);
  const indexes = readdirSync(dir.path("local")).filter((name) => name.startsWith("titer-index-"));
  expect(indexes.map((name) => statSync(dir.path(`local/${name}`)).mode & 0o777)).toEqual([0o700, 0o700]);
});

test("three hosts that start the same run on a new store pay for each call once, and log one line", async () => {
  const project = await study({ rows: 40 });
  const reports = await Promise.all(["a", "b", "c"].map((host) => json(project, host, "run")));
  expect(new Set(reports.map(({ runs }) => runs[0].manifest)).size).toBe(1);
  expect([project.server.calls.length, project.logLines().length]).toEqual([40, 1]);
  expect(existsSync(project.path(".titer/index.sqlite"))).toBe(false);
  expect(await project.run({ env: on("d") })).toMatchObject({ manifest: reports[0].runs[0].manifest });
  expect([project.filesUnder(".titer/arrivals"), readdirSync(project.path(".titer/claims"))]).toEqual([[], []]);
});

test("a host takes over the claims of one that was killed, and repeats only those calls", async () => {
  const project = await study();
  let count = 0;
  project.server.behaviour = () => (++count > 3 ? new Promise(() => {}) : "yes");
  const doomed = project.spawnTiter(["run", "-n", "1"], on("a"));
  await vi.waitUntil(() => count === 4, 60_000);
  expect(await job(project, "b", (found) => gc(found, false))).toMatchObject({ busy: true });
  doomed.child.kill("SIGKILL");
  await doomed;
  project.server.behaviour = () => "yes";
  expect((await project.run({ env: on("b") })).calls).toEqual({ made: 3, reused: 3, failed: 0 });
});

test("a writer whose lock can't be seen holds off gc until it has been silent for long", async () => {
  const project = await study();
  await project.run({ env: on("a") });
  project.write(".titer/writers/1000-far/card", `${project.path("another-host/lock")}\n`);
  expect(await job(project, "a", (found) => gc(found, false))).toMatchObject({ busy: true });
  const long = Date.now() / 1000 - 3600;
  utimesSync(project.path(".titer/writers/1000-far/card"), long, long);
  project.write(".titer/lock/1000-far/.keep", "");
  project.remove(".titer/lock/1000-far/.keep");
  expect(await job(project, "a", (found) => gc(found, false))).toMatchObject({ busy: false });
  expect(readdirSync(project.path(".titer/writers"))).toEqual([]);
});

test("when an earlier reply from another host shows up late, every index gives the same result", async () => {
  const project = await study();
  const before = await project.run({ env: on("a") });
  const [header, first] = project
    .read(project.filesUnder(".titer/ledger")[0])
    .split("\n", 2)
    .map((line) => JSON.parse(line.slice(17)));
  const rival = { ...first, at: first.at - 1, body: first.body.replace("yes", "maybe") };
  project.write(".titer/ledger/1-far-0.segment", Buffer.concat([header, rival].map(encodeLine)));
  const [a, b] = [await project.run({ env: on("a") }), await project.run({ env: on("b") })];
  expect(a.manifest).toBe(b.manifest);
  expect(a.manifest).not.toBe(before.manifest);
  expect((await project.run({ env: on("a") })).stages.request).toBe("cached");
});

test("a gap in a segment that another host is writing is read again later", async () => {
  const dir = folder();
  const find = Effect.flatMap(Ledger, (ledger) => ledger.find("a" as never));
  const warnings: string[] = [];
  const look = () => inStore(dir.path("store"), find, warnings);
  await look();
  const { id } = JSON.parse(dir.read("store/store.json"));
  const [header, a, b] = [
    { format: 1, store: id, benchmark: "cases", access: null },
    ...["a", "b"].map((key) => ({ key, at: 1, millis: 1, status: 200, body: key })),
  ].map(encodeLine);
  dir.write("store/writers/1000-far/card", `${dir.path("another-host/lock")}\n`);
  dir.write("store/ledger/1000-far-0.segment", Buffer.concat([header, Buffer.alloc(a.length), b]));
  expect(await look()).toBeUndefined();
  dir.write("store/ledger/1000-far-0.segment", Buffer.concat([header, a, b]));
  expect([(await look())?.body, warnings]).toEqual(["a", []]);
});

test("a purge on one host clears the others' indexes, and is not taken for damage", async () => {
  const project = await study();
  await project.run({ env: on("a") });
  expect(await job(project, "b", (found) => purge(found, "cases", () => Effect.void))).toMatchObject({
    replies: 6,
    left: [],
  });
  expect(await job(project, "a", fsck)).toMatchObject({ ok: true, replies: 0 });
  for (const name of project.filesUnder("a")) expect(project.read(name)).not.toContain("cases:model");
  const { runs, warnings } = await project.report({ env: on("a") });
  expect([runs[0].calls.made, warnings]).toEqual([6, []]);
});
