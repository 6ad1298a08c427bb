import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../support/folder.ts";
import { study } from "../../support/study.ts";

const page = readFileSync(join(REPOSITORY, "docs/reference/catalog.md"), "utf8");
const block = (language: string) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(page)[1];

test("the guide's port sends the prompt that the guide shows", async () => {
  const files = { "messages.jsonl": block("json"), "triage.yaml": block("yaml") };
  const project = await study({ files, behaviour: () => "B" });
  const result = await project.run({ entries: ["triage.yaml:model=local/m"] });
  expect(result).toMatchObject({ instances: 2, scores: { exact_match: { mean: 0.5 } } });
  expect(project.server.take().map(({ prompt }) => `${prompt}\n`)).toContain(block("text"));
});
