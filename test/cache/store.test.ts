import { existsSync, readFileSync, statSync, truncateSync, utimesSync } from "node:fs";
import * as Effect from "effect/Effect";
import { describe, expect, test, vi } from "vitest";
import { attempt } from "../../base/attempt.ts";
import { storeWriteError } from "../../cache/errors.ts";
import { Snapshots } from "../../cache/snapshots.ts";
import { folder } from "../support/folder.ts";
import { inStore } from "../support/store.ts";
import { jury, stagesIn, study } from "../support/study.ts";

const blobFile = (digest: string) => `.titer/blobs/${digest.slice(7, 9)}/${digest.slice(7)}`;

test("a native module that this Node can't load is not blamed on the disk", async () => {
  const dir = folder({ "other.node": "built for another Node" });
  const loading = attempt(() => process.dlopen({ exports: {} }, dir.path("other.node")), storeWriteError);
  expect((await Effect.runPromise(Effect.flip(loading))).message).toMatch(/Install Titer again with this Node/);
});

describe("the store's folder", () => {
  test("is private and ignores itself in git", async () => {
    const s = await study();
    await s.run();
    expect(statSync(s.path(".titer")).mode & 0o777).toBe(0o700);
    expect(s.read(".titer/.gitignore")).toBe("*\n");
  });

  test("is where TITER_STORE says, but never on top of other files", async () => {
    const s = await study();
    await s.run({ env: { TITER_STORE: "elsewhere" } });
    expect([existsSync(s.path("elsewhere/ledger")), existsSync(s.path(".titer"))]).toEqual([true, false]);
    await expect(s.run({ env: { TITER_STORE: "." } })).rejects.toThrow("holds other files");
    expect(existsSync(s.path(".gitignore"))).toBe(false);
  });

  test("is refused if a newer release made it", async () => {
    const s = await study({ files: { ".titer/store.json": '{"format":2}' } });
    await expect(s.run()).rejects.toThrow("from a newer release");
  });

  test("loses the scratch files of a writer that died", async () => {
    const s = await study({ files: { ".titer/writers/1000-dead/half-written": "text" } });
    await s.run();
    expect(s.filesUnder(".titer/writers")).toEqual([]);
  });
});

describe("the index", () => {
  test.each([
    ["deleted", (s) => s.remove(".titer/index.sqlite")],
    ["emptied", (s) => s.write(".titer/index.sqlite", "")],
    ["truncated", (s) => truncateSync(s.path(".titer/index.sqlite"), 5000)],
    ["overwritten", (s) => s.write(".titer/index.sqlite", "not a database".repeat(100))],
    [
      "damaged past its first page",
      (s) => s.write(".titer/index.sqlite", readFileSync(s.path(".titer/index.sqlite")).fill(7, 4096)),
    ],
  ])("is rebuilt with no call when %s", async (_, damage) => {
    const s = await study();
    const first = await s.run();
    damage(s);
    expect((await s.run()).manifest).toBe(first.manifest);
    expect(s.server.calls).toHaveLength(6);
  });
});

describe("blobs", () => {
  test("are not opened by a rerun with no change", async () => {
    const s = await study({ benchmark: { metrics: [{ name: "exact_match" }, jury()] } });
    const first = await s.run();
    for (const name of [...s.filesUnder(".titer/blobs"), ...s.filesUnder(".titer/ledger")])
      s.write(name, Buffer.alloc(statSync(s.path(name)).size));
    const { runs, warnings } = await s.report();
    expect([runs[0].manifest, stagesIn(runs[0], "computed"), warnings]).toEqual([first.manifest, [], []]);
  });

  test.each(["rows", "prompts", "model local/m", "judge local/judge-a"])(
    "a damaged output of %s is made again, with a note and no call",
    async (node) => {
      const s = await study({ benchmark: { metrics: [jury(["a"])] } });
      const { output } = s.manifest(await s.run()).nodes.find((each) => each.node === node);
      s.edit(blobFile(output.digest), "id1", "id7");
      s.setBenchmark({ metrics: [jury(["a", "b"])] });
      s.server.take();

      const { runs, warnings } = await s.report();
      expect(warnings).toEqual([expect.stringContaining("was damaged")]);
      expect(new Set(s.server.take().map(({ model }) => model))).toEqual(new Set(["judge-b"]));
      expect(runs[0].calls).toEqual({ made: 6, reused: 12, failed: 0 });
      s.remove(".titer/index.sqlite");
      expect((await s.run()).manifest).toBe(runs[0].manifest);
    },
  );

  test("a truncated copy of the data is taken again, never parsed", async () => {
    const s = await study();
    const first = await s.run();
    const { data, nodes } = s.manifest(first);
    truncateSync(s.path(blobFile(data[0].digest)), 50);
    s.remove(blobFile(nodes[1].output.digest));
    expect((await s.run()).manifest).toBe(first.manifest);
  });
});

describe("a data file's size and times", () => {
  const take = (dir) =>
    inStore(
      dir.path("store"),
      Effect.flatMap(Snapshots, (snapshots) => snapshots.take({ path: dir.path("data"), shown: "data" })),
    );
  const copyOf = (dir) => statSync(dir.path(dir.filesUnder("store/blobs")[0]), { bigint: true }).ino;
  const later = async (action) => {
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 5000);
    return action().finally(() => clock.mockRestore());
  };

  test("are trusted once it has settled, and not before", async () => {
    const dir = folder({ data: "one" });
    const clock = vi.spyOn(Date, "now").mockReturnValue(Math.floor(statSync(dir.path("data")).ctimeMs) + 1500);
    await take(dir).finally(() => clock.mockRestore());
    const fresh = copyOf(dir);
    await later(() => take(dir));
    const settled = copyOf(dir);
    await later(() => take(dir));
    expect(settled).not.toBe(fresh);
    expect(copyOf(dir)).toBe(settled);
  });

  test("don't hide an edit that keeps the size and restores the date", async () => {
    const dir = folder({ data: "one" });
    utimesSync(dir.path("data"), 1000, 1000);
    const before = await later(() => take(dir));
    dir.write("data", "two");
    utimesSync(dir.path("data"), 1000, 1000);
    expect((await later(() => take(dir))).digest).not.toBe(before.digest);
  });
});
