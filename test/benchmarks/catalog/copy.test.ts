import { expect, test } from "vitest";
import { promptCreditOf, wordingDigestOf } from "../../../benchmarks/prompt-credit.ts";
import { study } from "../../support/study.ts";

test("an unedited copy reuses the replies, under a name of its own, and no file is written over", async () => {
  const project = await study();
  const original = await project.run({ entries: ["simple_mcqa:shots=2,model=local/m"] });
  project.server.take();
  const copied = await project.json("copy", "simple_mcqa:shots=2", "simple_mcqa");
  expect(copied).toMatchObject({ name: "simple_mcqa_copy", file: "simple_mcqa/benchmark.yaml" });
  expect((await project.run({ entries: ["simple_mcqa_copy:model=local/m"] })).scores).toEqual(original.scores);
  expect(project.server.take()).toEqual([]);
  expect((await project.json("copy", "simple_mcqa", "simple_mcqa")).error.message).toContain("already exists");
  expect((await project.json("copy", "pubmedqa")).error.message).toContain('Did you mean "pubmed_qa"');
});

test("the credit for a prompt lasts until its wording is edited", () => {
  const jury = { name: "jury_score", prompt: "Rate {RESPONSE}" };
  const keys = { name: "a", prompt: "{q}", metrics: [jury] as const, prompt_source: "Elsewhere" };
  const copy = { ...keys, prompt_sha256: wordingDigestOf(keys) };
  for (const edit of [{}, { name: "b", max_tokens: 9 }, { metrics: [{ ...jury, judges: [{ name: "j" }] }] }])
    expect(promptCreditOf({ ...copy, ...edit } as never)).toBe("Elsewhere");
  for (const edit of [{ prompt: "{q}?" }, { system_prompt: "Hi" }, { metrics: [{ ...jury, prompt: "{RESPONSE}" }] }])
    expect(promptCreditOf({ ...copy, ...edit } as never)).toContain("edited");
});
