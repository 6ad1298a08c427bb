import { expect, test } from "vitest";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { catalogLocation } from "../../benchmarks/from-catalog.ts";
import { trueOfSample } from "../../manifests/caveats.ts";
import { asLatex, asMarkdown, citing } from "../../report/methods/document.ts";
import { fullCitation } from "../../report/methods/references.ts";
import { BENCHMARK_WORKS, PPI, PPI_TUNED } from "../../report/methods/works.ts";
import { study } from "../support/study.ts";

const catalog = CATALOG.map((entry) => ({ name: entry.name, ...entry.define(catalogLocation(entry).arguments) }));

test("prompts that differ only in their instructions are cited by different digests", async () => {
  const project = await study();
  const digests = [];
  for (const instructions of ["Be brief.", "Be careful."]) {
    project.setBenchmark({ instructions });
    const { cites } = await project.json("cite", (await project.run()).manifest);
    digests.push(cites.find(({ role }: { role: string }) => role === "prompts").digest);
  }
  expect(new Set(digests).size).toBe(2);
});

test("no caveat of the catalog tells of a sample that every row is scored", () => {
  const caveats = catalog.flatMap((entry) => entry.caveats ?? []);
  const claims = (instances: number) =>
    trueOfSample(caveats, { rows: 100, instances }).filter((caveat) =>
      /^All .* are scored|are scored again/.test(caveat),
    );
  expect([claims(100).length > 0, claims(50)]).toEqual([true, []]);
});

test("each paper that the catalog cites by arXiv id or DOI has a full reference", () => {
  const unknown = catalog
    .filter(({ citation = "" }) => /arXiv:|doi:/.test(citation))
    .filter(({ citation = "" }) => !Object.keys(BENCHMARK_WORKS).some((part) => citation.includes(part)));
  expect(unknown.map(({ name }) => name)).toEqual([]);
});

test("a prompt can't end its own block or run as markup", () => {
  const sections = [{ title: "A", blocks: [{ verbatim: "```\n\\end{quote}\\input{x} 5%" }] }];
  expect(asMarkdown(sections)).toContain("````text\n```\n");
  expect(asLatex(sections).match(/\\end\{quote\}|\\input/g)).toEqual(["\\end{quote}"]);
});

test("two works with the same first author and year are cited apart", () => {
  const paragraph = [citing`One${PPI}, another${PPI_TUNED} and the first${PPI}.`];
  expect(asMarkdown([{ title: "T", blocks: [{ paragraph }] }]).match(/2023\w?/g)).toEqual(["2023a", "2023b", "2023a"]);
  expect(fullCitation(PPI_TUNED, [PPI, PPI_TUNED])).toContain("(2023b)");
  expect(fullCitation(PPI, [PPI])).toContain("(2023)");
});
