import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, REPOSITORY, start } from "../support/folder.ts";
import { installed } from "./peers.ts";

const actionlint = (workflow: string) =>
  start(join(installed("actionlint"), "bin/actionlint"), ["titer.yml"], folder({ "titer.yml": workflow }).root);

test("actionlint accepts the manual's workflow, and would find a fault in it", async () => {
  const page = readFileSync(join(REPOSITORY, "docs/reference/suites.md"), "utf8");
  const [, workflow] = /## GitHub Actions.*?```yaml\n(.*?)```/s.exec(page);
  expect(workflow).toContain("titer gate");
  expect(await actionlint(workflow)).toMatchObject({ code: 0, stdout: "" });
  expect(await actionlint(workflow.replace("node-version", "node-versoin"))).toMatchObject({ code: 1 });
});
