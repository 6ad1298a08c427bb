import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { folder, sha256 } from "../support/folder.ts";
import { blobPath } from "../support/forgery.ts";
import { study } from "../support/study.ts";

test("gc removes only what no manifest cites, and never a reply", async () => {
  const project = await study();
  const first = await project.run();
  project.edit("prompt.txt", "briefly", "fast");
  const second = await project.run();
  const [cited, ledger] = [project.filesUnder(".titer/blobs"), project.filesUnder(".titer/ledger").map(project.read)];
  project.edit("prompt.txt", "fast", "never");
  await project.status();
  expect((await project.json("store", "gc")).removed.count).toBeGreaterThan(0);
  expect(project.filesUnder(".titer/blobs")).toEqual(cited);

  project.remove(`results/default/${first.manifest.slice(7)}.json`);
  expect((await project.json("store", "gc")).removed.count).toBe(0);
  expect((await project.json("store", "gc", "--forget-deleted")).removed.count).toBe(3);
  expect((await project.json("verify", second.manifest)).status).toBe("verified");
  expect(project.filesUnder(".titer/ledger").map(project.read)).toEqual(ledger);
  project.edit("prompt.txt", "never", "briefly");
  expect(await project.run()).toMatchObject({ manifest: first.manifest, calls: { made: 0 } });
});

test("gc in one project keeps what another that shares the store needs", async () => {
  const project = await study();
  const { manifest } = await project.run();
  expect((await folder().titer(["store", "gc"], { TITER_STORE: project.path(".titer") })).stdout).toContain(
    "Removed 0 blobs",
  );
  expect((await project.json("verify", manifest)).status).toBe("verified");
});

test.each([[["gc"]], [["purge", "cases", "--yes"]]])(
  "store %j removes the command output that the first release saved, and nothing creates its folder",
  async (command) => {
    const project = await study();
    await project.run();
    expect(existsSync(project.path(".titer/shortcuts"))).toBe(false);
    project.write(".titer/shortcuts/saved.json", "ward 7");
    expect((await project.json("store", ...command)).code).toBe(0);
    expect(existsSync(project.path(".titer/shortcuts"))).toBe(false);
  },
);

test("gc and purge leave a live run alone", async () => {
  const project = await study();
  await project.run();
  let release: (text: string) => void;
  const held = new Promise<string>((resolve) => {
    release = resolve;
  });
  project.server.behaviour = () => held;
  project.edit("prompt.txt", "briefly", "fast");
  const running = project.json("run");
  await vi.waitUntil(() => project.server.calls.length > 6, 60_000);
  expect(await project.json("store", "gc")).toMatchObject({ code: 0, busy: true, removed: { count: 0 } });
  expect((await project.json("store", "purge", "cases", "--yes")).error.message).toContain(
    "another command is using the store",
  );
  release("no");
  expect((await project.json("verify", (await running).runs[0].manifest)).status).toBe("verified");
});

test("stats counts replies by benchmark, and a missing store is not taken for an empty one", async () => {
  const project = await study({ benchmark: { access: "public" } });
  expect((await project.json("store", "stats")).code).toBe(2);
  await project.run({ trials: 2 });
  expect(await project.json("store", "stats")).toMatchObject({
    ledger: [{ benchmark: "cases", access: "public", replies: 12 }],
    blobs: { count: project.filesUnder(".titer/blobs").length },
    manifests: 1,
  });
});

test("fsck finds a damaged blob, a damaged reply and a lost segment", async () => {
  const project = await study();
  const result = await project.run();
  expect(await project.json("store", "fsck")).toMatchObject({ code: 0, ok: true, replies: 6 });
  project.edit(blobPath(project.manifest(result).prompt.digest), "briefly", "BRIEFLY");
  expect(await project.json("store", "fsck")).toMatchObject({
    code: 1,
    damage: [expect.stringContaining("was damaged, and is removed")],
  });
  expect((await project.run()).calls.made).toBe(0);
  expect((await project.json("verify", result.manifest)).status).toBe("verified");

  const [segment] = project.filesUnder(".titer/ledger");
  project.edit(segment, "yes", "no!");
  expect((await project.json("store", "fsck")).damage[0]).toContain("1 damaged line");
  project.remove(segment);
  expect((await project.json("store", "fsck")).damage[0]).toContain("has lost 6 replies");
});

test("add supplies files by digest, whatever they are called, and gc keeps them", async () => {
  const project = await study({ files: { "spare/deep/unused.txt": "unused" } });
  const result = await project.run();
  project.remove(blobPath(project.manifest(result).data[0].digest));
  expect((await project.json("verify", result.manifest)).status).toBe("partial");
  project.write("spare/renamed.bin", project.read("data.csv"));
  expect((await project.json("store", "add", "spare", ".titer")).added.map(({ file }) => file).sort()).toEqual([
    "spare/deep/unused.txt",
    "spare/renamed.bin",
  ]);
  await project.json("store", "gc");
  expect(project.read(blobPath(`sha256:${sha256("unused")}`))).toBe("unused");
  expect((await project.json("verify", result.manifest)).status).toBe("verified");
  expect(await project.json("store", "add", "nowhere")).toMatchObject({ code: 2, error: { file: "nowhere" } });
});
