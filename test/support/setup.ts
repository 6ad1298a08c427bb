// Runs before each test file.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { afterAll, expect, vi } from "vitest";
import { PAGE_ASSETS } from "../../scripts/page.ts";
import { PYTHON_SCRIPTS } from "../../scripts/python.ts";

fc.configureGlobal({ seed: Number(process.env.TITER_TEST_SEED ?? 1) });

// The source under test and the built command are one release, so they share cache entries.
Object.assign(globalThis, {
  TITER_RELEASE: JSON.parse(readFileSync(new URL("../../dist/release.json", import.meta.url), "utf8")),
});

// The build writes the page and the Python scripts into the bundle. The source gets them from here, on first use.
for (const [name, make] of Object.entries({ ...PAGE_ASSETS, ...PYTHON_SCRIPTS })) {
  if (name in globalThis) continue;
  let made: string | undefined;
  Object.defineProperty(globalThis, name, { configurable: true, get: () => (made ??= make()) });
}

// Test files share one copy of each module. A file that mocks a module needs copies that no other file sees.
if (readFileSync(expect.getState().testPath, "utf8").includes("vi.mock(")) {
  vi.resetModules();
  afterAll(() => void vi.resetModules());
}

afterAll(() => void vi.unstubAllEnvs());
