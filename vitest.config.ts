import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const MINUTE = 60_000;

const suite = (
  name: string,
  include: string,
  minutes: number,
  exclude: string[] = [],
): TestProjectInlineConfiguration => ({
  extends: true,
  test: { name, include: [include], exclude, testTimeout: minutes * MINUTE, hookTimeout: minutes * MINUTE },
});

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/setup.ts",
    // Most tests wait for a command or a server, so two run well even on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      suite("core", "test/**/*.test.ts", 2, [
        "test/package/**",
        "test/parity/**",
        "test/soak/**",
        "test/browser/**",
        "test/servers/**",
        "test/release/**",
        "test/slow/**",
      ]),
      suite("slow", "test/slow/**/*.test.ts", 5),
      suite("release", "test/release/*.test.ts", 10),
      suite("package", "test/package/*.test.ts", 10),
      suite("parity", "test/parity/**/*.test.ts", 10),
      suite("browser", "test/browser/*.test.ts", 5),
      suite("servers", "test/servers/*.test.ts", 10),
      suite("soak", "test/soak/*.test.ts", 20),
    ],
  },
});
