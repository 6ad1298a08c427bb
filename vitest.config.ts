// The test suites. `npm test` runs "core", and each of the others is the folder of its name under test/.
import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const MINUTE = 60_000;

/** The suites besides "core", each with the minutes that one of its tests may take. */
const OTHER_SUITES = { slow: 5, release: 10, package: 10, parity: 10, browser: 5, servers: 10, soak: 20 };

const suite = (
  name: string,
  minutes: number,
  options: TestProjectInlineConfiguration["test"],
): TestProjectInlineConfiguration => ({
  extends: true,
  test: { name, testTimeout: minutes * MINUTE, hookTimeout: minutes * MINUTE, ...options },
});

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/setup.ts",
    // Importing the source takes longer than most test files do, so each worker imports it once for all its files.
    poolOptions: { forks: { isolate: false } },
    // Many tests wait for a server or a timer, so three workers run well even on two cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      suite("core", 2, {
        include: ["test/**/*.test.ts"],
        exclude: Object.keys(OTHER_SUITES).map((name) => `test/${name}/**`),
        env: { TITER_TEST_IN_PROCESS: "1" },
      }),
      ...Object.entries(OTHER_SUITES).map(([name, minutes]) =>
        suite(name, minutes, { include: [`test/${name}/**/*.test.ts`], env: { TITER_TEST_IN_PROCESS: "" } }),
      ),
    ],
  },
});
