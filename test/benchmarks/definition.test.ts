import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { catalogDefinition, fileDefinition, pluginDefinition } from "../../benchmarks/definition.ts";
import { fileResolver } from "../../benchmarks/find-files.ts";
import { catalogLocation } from "../../benchmarks/from-catalog.ts";
import { folder } from "../support/folder.ts";

const ATTACHED = [{ name: "rating", file: "ratings.csv", source: "a panel" }];

/** The usual arguments, then each listed value of each argument, then the usual ones with attached scores. */
const locationsOf = (entry) => {
  const usual = catalogLocation(entry);
  const others = Object.entries(entry.arguments ?? {}).flatMap(([name, argument]: [string, { values?: string[] }]) =>
    (argument.values ?? []).map((value) => catalogLocation(entry, { ...usual.arguments, [name]: value })),
  );
  return [usual, ...others, catalogLocation(entry, usual.arguments, ATTACHED)];
};

// A run uses the value, and `verify` has only the text, so the two must agree, down to the order of their keys.
const expectTextToMatchValue = async ({ file, value }) =>
  expect(JSON.stringify((await Effect.runPromise(fileDefinition(file))).value)).toBe(JSON.stringify(value));

test("the text that is cited for a catalog benchmark says the same as its value", async () => {
  for (const location of CATALOG.flatMap(locationsOf)) {
    const definition = await Effect.runPromise(catalogDefinition(location));
    expect(definition.file.cited).toBe(`${location.entry.name}.yaml`);
    await expectTextToMatchValue(definition);
  }
});

test("no two catalog entries have the same name", () => {
  expect(new Set(CATALOG.map(({ name }) => name)).size).toBe(CATALOG.length);
});

const exporting = (keys) =>
  pluginDefinition({ path: "/study/plugins/p.ts#own", shown: "plugins/p.ts#own", exported: { ...keys, name: "own" } });

test("the text that is cited for a plug-in's benchmark says the same as its value", async () => {
  const keys = { prompt: `${"long ".repeat(40)}\r\n {q} `, labels: ["yes", "no", "1", "null"], answer: null };
  const definition = await Effect.runPromise(exporting(keys));
  expect(definition.file.cited).toBe("p.ts#own");
  await expectTextToMatchValue(definition);
});

test("an error in a plug-in's benchmark names the keys that lead to it", async () => {
  const error = await Effect.runPromise(Effect.flip(exporting({ metrics: [{ name: "a" }, { quorum: 1 }] })));
  expect(error.message).toBe('plugins/p.ts#own.metrics.1: "name" is missing. Add it.');
});

test("a file that is missing under data_path is reported at the entry, with what data_path must be", async () => {
  const project = folder({ "notes/other.txt": "" });
  const entry = CATALOG.find(({ name }) => name === "mimic_rrs");
  const definition = await Effect.runPromise(catalogDefinition(catalogLocation(entry), { file: "the entry" }));
  const { findData } = fileResolver(definition, project.path("."), { dataPath: project.path("notes") });
  const error = await Effect.runPromise(
    Effect.flip(findData(definition.value.source[0].path, definition.placeOf("source", 0), 0)),
  );
  expect(error.message).toContain(
    "the entry: there is no file notes/test.findings.tok. data_path must be a folder with",
  );
});
