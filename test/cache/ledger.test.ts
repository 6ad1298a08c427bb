import { cpSync, readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { Ledger } from "../../cache/ledger.ts";
import { encodeLine, scan } from "../../cache/segment.ts";
import { Index } from "../../cache/sqlite-index.ts";
import { folder } from "../support/folder.ts";
import { inStore } from "../support/store.ts";

const owner = { benchmark: "cases", access: "private" } as const;
const entry = (key: string, body = `reply é to ${key}\n`, at = 1000) => ({ key, at, millis: 5, status: 200, body });
const record = (...entries) =>
  Effect.flatMap(Ledger, (ledger) => Effect.forEach(entries, (each) => ledger.record(owner, each)));
const bodies = (...keys) =>
  Effect.flatMap(Ledger, (ledger) =>
    Effect.forEach(keys, (key) => Effect.map(ledger.find(key), (found) => found?.body)),
  );

const recorded = async (...entries) => {
  const dir = folder();
  const store = dir.path("store");
  await inStore(store, record(...entries));
  const [segment] = dir.filesUnder("store/ledger");
  return { ...dir, store, segment, bytes: readFileSync(dir.path(segment)) };
};

test("a segment's header names its benchmark and access, and each benchmark has its own", async () => {
  const dir = folder();
  const other = Effect.flatMap(Ledger, (ledger) => ledger.record({ benchmark: "open", access: null }, entry("b")));
  await inStore(dir.path("store"), Effect.all([record(entry("a"), entry("c")), other]));
  expect(
    dir.filesUnder("store/ledger").map((name) => JSON.parse(dir.read(name).split("\n")[0].slice(17))),
  ).toMatchObject([
    { format: 1, benchmark: "cases", access: "private" },
    { format: 1, benchmark: "open", access: null },
  ]);
});

const values = { kind: "values", key: "v", at: 1000, body: '[{"bertscore_f":0.5}]' } as const;
const byKind = (key) =>
  Effect.flatMap(Ledger, (ledger) =>
    Effect.all({ values: ledger.findEntry("values", key), reply: ledger.find(key), replies: ledger.findAll(key) }),
  );

test("metric values are found as values and never as a reply, nor a reply as values", async () => {
  const dir = await recorded(entry("a"));
  await inStore(
    dir.store,
    Effect.flatMap(Ledger, (ledger) => ledger.recordEntry(owner, values)),
  );
  expect(await inStore(dir.store, byKind("v"))).toEqual({ values, reply: undefined, replies: [] });
  expect(await inStore(dir.store, byKind("a"))).toMatchObject({ values: undefined, reply: entry("a") });
});

test("values in the first release's form are read as values, and new lines keep the fields that it requires", async () => {
  const released = { key: "v", at: 1000, millis: 0, status: 200, body: values.body, shelf: "values" };
  const dir = await recorded(entry("a"));
  dir.write(dir.segment, Buffer.concat([dir.bytes, encodeLine(released)]));
  expect(await inStore(dir.store, byKind("v"))).toEqual({ values, reply: undefined, replies: [] });

  const fresh = folder();
  const both = Effect.flatMap(Ledger, (ledger) =>
    Effect.andThen(ledger.record(owner, entry("a")), ledger.recordEntry(owner, values)),
  );
  await inStore(fresh.path("store"), both);
  const [header, ...lines] = fresh.read(fresh.filesUnder("store/ledger")[0]).trim().split("\n");
  expect(JSON.parse(header.slice(17)).format).toBe(1);
  expect(lines.map((line) => line.slice(17))).toEqual(
    [entry("a"), { ...released, kind: "values" }].map((each) => JSON.stringify(each)),
  );
});

test("a reply that the index refused is found by the next command, though later ones were indexed", async () => {
  const store = folder().path("store");
  const refuse =
    "CREATE TEMP TRIGGER full BEFORE INSERT ON replies WHEN NEW.key = 'b' BEGIN SELECT RAISE(FAIL, 'full'); END";
  const outcomes = Effect.flatMap(Index, (index) => {
    index.run(refuse);
    return Effect.forEach(["a", "b", "c"], (key) => Effect.isSuccess(record(entry(key))));
  });
  expect(await inStore(store, outcomes)).toEqual([true, false, true]);
  expect(await inStore(store, bodies("a", "b", "c"))).toEqual(["a", "b", "c"].map((key) => entry(key).body));
});

test("a reply that is only written is found at once, and by the next command", async () => {
  const store = folder().path("store");
  const write = (key) => Effect.flatMap(Ledger, (ledger) => ledger.record(owner, entry(key), "written"));
  const [, found] = await inStore(store, Effect.all([write("a"), bodies("a"), write("b")]));
  expect([found, await inStore(store, bodies("b"))]).toEqual([[entry("a").body], [entry("b").body]]);
});

test("a segment cut at any byte keeps every reply before the cut, and invents none", async () => {
  const keys = ["a", "b", "c"];
  const dir = await recorded(...keys.map((key) => entry(key)));
  const ends = scan(dir.path(dir.segment), 0).entries.map(({ start, length }) => start + length - 1);
  for (let size = 0; size <= dir.bytes.length; size++) {
    dir.write(dir.segment, dir.bytes.subarray(0, size));
    const whole = keys.filter((_, index) => ends[index] <= size);
    expect(scan(dir.path(dir.segment), 0).entries.map(({ key }) => key)).toEqual(whole);
    if (size % 16 !== 0 && !ends.includes(size)) continue;
    expect(await inStore(dir.store, bodies(...keys))).toEqual(
      keys.map((key) => (whole.includes(key) ? entry(key).body : undefined)),
    );
  }
});

test("a flipped bit costs one reply, with a note", async () => {
  const dir = await recorded(entry("a"), entry("b"), entry("c"));
  dir.edit(dir.segment, "é to b", "é to B");
  for (const index of ["kept", "rebuilt"]) {
    const warnings: string[] = [];
    if (index === "rebuilt") dir.remove("store/index.sqlite");
    expect(await inStore(dir.store, bodies("a", "b", "c"), warnings)).toEqual([
      entry("a").body,
      undefined,
      entry("c").body,
    ]);
    expect(warnings).toEqual([expect.stringContaining("Ledger segment")]);
  }
});

test("a damaged header loses no reply", async () => {
  const dir = await recorded(entry("a"));
  dir.edit(dir.segment, "cases", "caves");
  dir.remove("store/index.sqlite");
  expect(await inStore(dir.store, bodies("a"))).toEqual([entry("a").body]);
});

test("a reply that was appended and never indexed is found", async () => {
  const dir = await recorded(entry("a"));
  dir.write(dir.segment, Buffer.concat([dir.bytes, encodeLine(entry("b"))]));
  expect(await inStore(dir.store, bodies("b"))).toEqual([entry("b").body]);
});

test("of two replies to one request, the first to reach this store wins, even over an older one copied in", async () => {
  const ours = await recorded(entry("a", "ours", 2000));
  await inStore(ours.store, record(entry("a", "ours, later", 3000)));
  const theirs = await recorded(entry("a", "theirs", 1000), entry("b", "only theirs"));
  cpSync(theirs.path("store/ledger"), ours.path("store/ledger"), { recursive: true });

  expect(await inStore(ours.store, bodies("a", "b"))).toEqual(["ours", "only theirs"]);
  ours.remove("store/index.sqlite");
  expect(await inStore(ours.store, bodies("a", "b"))).toEqual(["ours", "only theirs"]);
  expect(ours.filesUnder("store/ledger")).toHaveLength(3);
});

test("a segment from a newer release is refused, not passed over", async () => {
  const dir = await recorded(entry("a"));
  dir.write("store/ledger/new.segment", encodeLine({ format: 2 }));
  await expect(inStore(dir.store, bodies("a"))).rejects.toThrow(/new\.segment: it has format 2, from a newer release/);
});
