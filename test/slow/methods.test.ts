import { expect, onTestFinished, test, vi } from "vitest";
import { folder } from "../support/folder.ts";
import { verdict } from "../support/stand-in.ts";
import { jury, study } from "../support/study.ts";

const FILES = ["methods.md", "methods.tex", "availability.tex", "prompts.tex", "references.bib", "tripod-llm.md"];

const setDay = (day: string) => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  vi.setSystemTime(new Date(`${day}T12:00:00Z`));
  onTestFinished(() => void vi.useRealTimers());
};

test("the methods date the calls and not the scoring, and an importer exports the same bytes", async () => {
  const project = await study({
    benchmark: { access: "public", metrics: [jury(["a", "b"])] },
    behaviour: ({ model, prompt }) => {
      if (model.startsWith("judge")) return verdict(1 + Number(/case (\d)/.exec(prompt)?.[1] ?? 0) / 2);
      return prompt.includes("case 1")
        ? { text: "ye", finish: "length", served: "m-03" }
        : { text: "yes", served: "m-03" };
    },
  });
  setDay("2024-12-30");
  await project.run({ maxEvalInstances: 2 });
  setDay("2024-12-31");
  await project.run();
  setDay("2025-02-01");
  project.setBenchmark({ metrics: [jury(["a", "b"]), { name: "rouge_l" }] });
  const { manifest } = await project.run();

  const { methods, bibtex } = await project.json("cite", manifest);
  expect(methods).toContain("The calls were made between 30 December 2024 and 31 December 2024");
  expect(bibtex).toContain("year = {2024}");

  await project.titer(["export", "-o", "out"]);
  const account = project.read("out/methods.md");
  for (const fact of [
    "All calls were made between 30 December 2024 and 31 December 2024",
    "served as m-03",
    "1 was cut off",
    "ICC(3,k)",
    "Answer briefly. {question}",
  ])
    expect(account).toContain(fact);
  for (const [, key] of project.read("out/methods.tex").matchAll(/\\cite\{(.+?)\}/g))
    expect(project.read("out/references.bib")).toContain(`{${key},`);

  await project.titer(["bundle", "-o", "study"]);
  const reviewer = folder();
  expect((await reviewer.titer(["import", project.path("study")])).code).toBe(0);
  await reviewer.titer(["export", "-o", "out"]);
  for (const name of FILES) {
    expect(reviewer.read(`out/${name}`)).toBe(project.read(`out/${name}`));
    expect(project.read(`study/data/${name}`)).toBe(project.read(`out/${name}`));
  }
  expect((await reviewer.json("cite", manifest)).bibtex).toBe(bibtex);
});

test("a private benchmark's prompts and description are written only with --include-text", async () => {
  const project = await study({ benchmark: { access: "private" }, model: { allow_private: true } });
  await project.run();
  await project.titer(["export", "-o", "out"]);
  for (const name of FILES) expect(project.read(`out/${name}`)).not.toMatch(/Answer briefly|urgent|Synthetic/);
  expect(project.read("out/availability.tex")).toContain("are withheld");
  await project.titer(["export", "-o", "out", "--include-text"]);
  expect(project.read("out/prompts.tex")).toContain("Answer briefly. Is case 0 urgent?");
});
