// The test suites. `npm test` runs "core", and each of the others is the folder of its name under test/.
import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const MINUTE = 60_000;

/** The suites besides "core", each with the minutes that one of its tests may take. */
const OTHER_SUITES = { slow: 5, release: 10, package: 10, parity: 10, browser: 5, servers: 10, soak: 20 };

/** These run in process as the core suite does, but take too long for it. `npm run test:slow` runs them. */
const SLOW_FILES = [
  "test/cli/private-text.test.ts",
  "test/jobs/remote/folder.test.ts",
  "test/models/batches.test.ts",
  "test/models/gateway.test.ts",
  "test/report/bundle/leaderboard.test.ts",
  "test/report/bundle/private.test.ts",
];

/** Many tests wait for a server or a timer, so three workers run well even on two cores. */
const WORKERS = Math.max(3, availableParallelism() - 1);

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
    maxWorkers: WORKERS,
    // The pool may end a worker above its minimum just as it gives that worker a file, which stops the whole run.
    minWorkers: WORKERS,
    projects: [
      suite("core", 2, {
        include: ["test/**/*.test.ts"],
        exclude: [...SLOW_FILES, ...Object.keys(OTHER_SUITES).map((name) => `test/${name}/**`)],
        env: { TITER_TEST_IN_PROCESS: "1" },
      }),
      suite("slow-in-process", 5, { include: SLOW_FILES, env: { TITER_TEST_IN_PROCESS: "1" } }),
      ...Object.entries(OTHER_SUITES).map(([name, minutes]) =>
        suite(name, minutes, { include: [`test/${name}/**/*.test.ts`], env: { TITER_TEST_IN_PROCESS: "" } }),
      ),
    ],
  },
});
