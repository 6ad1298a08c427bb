import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "./support/folder.ts";

const LAYERS = [
  "base",
  "cache",
  "pipeline",
  "models",
  "stages",
  "benchmarks",
  "manifests",
  "project",
  "report",
  "jobs",
  "cli",
];

const NOT_SOURCE = ["dist", "docs", "examples", "node_modules", "perf", "schemas", "scripts", "test"];

const imports = LAYERS.flatMap((layer) =>
  readdirSync(join(REPOSITORY, layer), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) => {
      const from = posix.join(layer, name.replaceAll("\\", "/"));
      return [...readFileSync(join(REPOSITORY, from), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(
        ([, target]) => ({
          from,
          to: target.startsWith(".") ? posix.join(dirname(from), target) : target,
        }),
      );
    }),
);
const layerOf = (path: string) => LAYERS.indexOf(path.split("/")[0]);
const stageOf = (path: string) => /^stages\/(\w+)\//.exec(path)?.[1];

test("every source folder is a layer, and the architecture page lists them in order", () => {
  const holdsSource = (folder: string) =>
    readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: "utf8" }).some((name) => name.endsWith(".ts"));
  const folders = readdirSync(REPOSITORY, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !NOT_SOURCE.includes(entry.name))
    .map(({ name }) => name);
  expect(folders.filter(holdsSource).sort()).toEqual(LAYERS.toSorted());
  const page = readFileSync(join(REPOSITORY, "docs/architecture.md"), "utf8");
  expect([...page.matchAll(/^\| `([\w-]+)\/`/gm)].map(([, folder]) => folder)).toEqual(LAYERS);
});

test("a folder imports only from those above it", () => {
  expect(imports.filter(({ to }) => existsSync(join(REPOSITORY, to))).length).toBeGreaterThan(100);
  expect(imports.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("no stage imports from a sibling", () => {
  expect(imports.filter(({ from, to }) => stageOf(from) && stageOf(to) && stageOf(from) !== stageOf(to))).toEqual([]);
});

test("only the download stage can reach the disk, the network or the user's files", () => {
  const reaching = /^(node:(?!stream$|timers)|undici|base\/(text|yaml|user)-file|base\/http|cache\/snapshots)/;
  const others = imports.filter(({ from }) => stageOf(from) && stageOf(from) !== "download");
  expect(others.filter(({ to }) => reaching.test(to))).toEqual([]);
});

const filesWith = (pattern: RegExp) =>
  [...new Set(imports.map(({ from }) => from))].filter((file) =>
    pattern.test(readFileSync(join(REPOSITORY, file), "utf8")),
  );

test("only the engine takes a plug-in or a model out of its key", () => {
  expect(filesWith(/Keyed\.split/)).toEqual(["pipeline/engine.ts"]);
});

test("throwing code enters Effect through `attempt` alone", () => {
  expect(filesWith(/Effect\.try(Promise)?\b/)).toEqual([]);
});

test("Effect is imported module by module, which keeps the bundle small", () => {
  expect(imports.filter(({ to }) => to === "effect")).toEqual([]);
});
