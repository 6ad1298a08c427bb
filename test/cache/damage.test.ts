// Stores that are damaged, or restored from a backup.
import { utimesSync } from "node:fs";
import Database from "better-sqlite3";
import * as Effect from "effect/Effect";
import { describe, expect, test } from "vitest";
import { BATCH_FORMAT, pendingBatches } from "../../cache/pending-batches.ts";
import { encodeLine } from "../../cache/segment.ts";
import { Writer } from "../../cache/writer.ts";
import { folder } from "../support/folder.ts";
import { inStore } from "../support/store.ts";
import { checkDamagedStores } from "../support/store-damage.ts";
import { study } from "../support/study.ts";

const INDEX = ".titer/index.sqlite";

const inIndex = (project, sql: string) => {
  const index = new Database(project.path(INDEX));
  expect(index.prepare(sql).run().changes).toBeGreaterThan(0);
  index.close();
};

test("damage to any byte of a store changes no score and repeats no call", () => checkDamagedStores(1, 15));

const CHANGED_SCORE = `UPDATE actions SET facts = replace(facts, '"mean":0.5', '"mean":0.7')`;

test("a changed score in the index is a miss", async () => {
  const project = await study();
  const { manifest } = await project.run();
  inIndex(project, CHANGED_SCORE);
  expect(await project.run()).toMatchObject({ manifest, stages: { summarize: "computed" }, calls: { made: 0 } });
});

test.each([
  [CHANGED_SCORE, "1 damaged cache entry"],
  ["UPDATE replies SET key = key || '0' WHERE rowid = 2", "index of ledger segment"],
  ["UPDATE replies SET arrived = 1 WHERE rowid = 2", "index of ledger segment"],
])("fsck reports and repairs the effect of %s", async (sql, message) => {
  const project = await study();
  await project.run();
  inIndex(project, sql);
  expect(await project.json("store", "fsck")).toMatchObject({ code: 1, damage: [expect.stringContaining(message)] });
  expect(await project.json("store", "fsck")).toMatchObject({ code: 0, replies: 6 });
});

describe.each(["deleted", "damaged"])("a segment that was %s, paid for again and restored", (accident) => {
  test.each([INDEX, ".titer/blobs"])("gives its own score with any index, after the loss of %s", async (lost) => {
    const project = await study({ behaviour: ({ repeat }) => (repeat === 0 ? "yes" : "maybe") });
    const { manifest } = await project.run();
    const [segment] = project.filesUnder(".titer/ledger");
    const backup = project.read(segment);
    if (accident === "deleted") project.remove(segment);
    else project.write(segment, backup.replaceAll("yes", "yez"));
    project.remove(lost);
    expect(await project.run()).toMatchObject({ scores: { exact_match: { mean: 0 } }, calls: { made: 6 } });

    project.write(segment, backup);
    expect(await project.run()).toMatchObject({ manifest, calls: { made: 0 } });
    expect((await project.run()).stages.request).toBe("cached");
    project.remove(INDEX);
    expect(await project.run()).toMatchObject({ manifest, calls: { made: 0 } });
  });
});

test.each([
  ["its time of arrival", ".titer/arrivals/1-far-0.segment", (text) => `0${text.slice(1)}`],
  ["the checked copy of that time", ".titer/arrivals/1-far-0.segment.checked", (text) => text.replace(" 1", " 0")],
  ["its header", ".titer/ledger/1-far-0.segment", (text) => text.replace("far", "fas")],
  ["the store's id", ".titer/store.json", (text) => text.replace("-", ",")],
])("a reply from elsewhere doesn't win after damage to %s", async (_, name, damage) => {
  const project = await study({ rows: 1 });
  const { manifest } = await project.run();
  const lines = project.read(project.filesUnder(".titer/ledger")[0]).split("\n", 2);
  const [header, first] = lines.map((line) => JSON.parse(line.slice(17)));
  const rival = { ...first, at: 1, body: first.body.replace("yes", "no") };
  project.write(".titer/ledger/1-far-0.segment", Buffer.concat([{ ...header, store: "far" }, rival].map(encodeLine)));
  await project.run();
  project.write(name, damage(project.read(name)));
  project.remove(INDEX);
  expect((await project.run()).manifest).toBe(manifest);
});

test("a pending batch is checked, unless the first release wrote it", async () => {
  const dir = folder();
  const owner = { benchmark: "cases", access: null };
  const batch = { name: "b", model: "m", owner, at: 1, file: null, id: "id-1", ruled_out: [], most: 1, keys: ["k"] };
  const inBatches = (action) => inStore(dir.path("store"), Effect.flatMap(pendingBatches, action));
  await inBatches(({ save }) => save({ ...batch, format: BATCH_FORMAT }));
  expect(await inBatches(({ all }) => all)).toMatchObject([batch]);
  dir.edit("store/batches/b.json", "id-1", "id-3");
  await expect(inBatches(({ all }) => all)).rejects.toThrow(/b\.json: it is damaged/);
  dir.write("store/batches/b.json", JSON.stringify({ ...batch, format: 1 }));
  expect(await inBatches(({ all }) => all)).toMatchObject([batch]);
});

test("a silent writer is taken for dead, though the clock has stepped back since its last heartbeat", async () => {
  const dir = folder({ "store/writers/9999999999999-far/card": "/another-host/lock\n" });
  const ahead = Date.now() / 1000 + 3600;
  utimesSync(dir.path("store/writers/9999999999999-far/card"), ahead, ahead);
  const watched = Effect.gen(function* () {
    const { isAlive } = yield* Writer;
    const atFirst = isAlive("9999999999999-far");
    yield* Effect.sleep(20);
    return [atFirst, isAlive("9999999999999-far", 10)];
  });
  expect(await inStore(dir.path("store"), watched)).toEqual([true, false]);
});
