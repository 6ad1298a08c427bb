import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import * as source from "../index.ts";
import { typeErrorsIn } from "./package/type-errors.ts";
import { folder, REPOSITORY, start } from "./support/folder.ts";

test("the built library exports every function that index.ts does", async () => {
  const built = JSON.stringify(pathToFileURL(join(REPOSITORY, "dist/index.mjs")));
  const script = `import * as titer from ${built};
    console.log(Object.keys(titer).filter((name) => typeof titer[name] === "function").join());`;
  const { stdout, stderr } = await start(process.execPath, ["--input-type=module", "-e", script], REPOSITORY);
  expect(stdout.trim().split(","), stderr).toEqual(Object.keys(source).sort());
});

test("the committed type of a benchmark's keys follows from their schema", async () => {
  const dir = folder();
  const args = ["--import", "tsx", "scripts/benchmark-type.ts", dir.path("keys.ts")];
  expect(await start(process.execPath, args, REPOSITORY)).toMatchObject({ code: 0, stderr: "" });
  expect(readFileSync(join(REPOSITORY, "base/benchmark-keys.ts"), "utf8"), 'Run "npm run schemas".').toBe(
    dir.read("keys.ts"),
  );
});

test("the built declarations import nothing", () => {
  expect(ts.preProcessFile(readFileSync(join(REPOSITORY, "dist/index.d.mts"), "utf8")).importedFiles).toEqual([]);
});

test("a misspelt key or a wrong kind of value in a benchmark is a type error, and a valid benchmark is not", () => {
  const valid = `{
    task: "open_ended", source: [{ path: "a.csv" }, { url: ["https://example.com/b.csv"], split: "train" }],
    filter: { ward: "ICU", code: { not: "" } }, turns: [{ role: "user", content: "Hello" }], notes: null,
    metrics: [{ name: "jury_score", scale: [1, 5], judges: [{ name: "local/a" }] }, { name: "exact_match" }],
  }`;
  const mistakes = [
    'use({ promt: "Hello" });',
    'use({ metrics: [{ name: "jury_score", juges: [] }] });',
    'use({ max_tokens: "many" });',
  ];
  const program = [
    'import type { Benchmark } from "titer";',
    "declare const use: (benchmark: Benchmark) => void;",
    `const unannotated = ${valid};`,
    `use(unannotated); use(${valid}); use(${valid} as const); use({ ...unannotated, prompt: undefined });`,
    "use({} as Record<string, unknown>);",
    ...mistakes,
  ];
  const errors = typeErrorsIn({ "plugin.ts": program.join("\n") });
  expect(errors.map(({ line }) => line)).toEqual(mistakes);
  expect(errors[0].message).toContain("Did you mean to write 'prompt'?");
});
