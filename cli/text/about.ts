// The part of `titer explain` that describes the benchmark itself.
import type { Prose } from "../../manifests/audit/withheld.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { About } from "../../stages/about.ts";

export const aboutLines = (
  { task, main_metric, split, ...manifest }: Manifest,
  { description, notes }: Prose,
): string[] => {
  const about: Partial<About> = manifest.about ?? {};
  const { display_name, category, taxonomy = {}, license, citation, prompt_source } = about;
  const facts = {
    Benchmark: display_name,
    Description: description,
    Category: category,
    Kind: task?.replace("_", " "),
    Task: taxonomy.task,
    What: taxonomy.what,
    When: taxonomy.when,
    Who: taxonomy.who,
    Language: taxonomy.language,
    "Main metric": main_metric,
    Split: split,
    Licence: license,
    Citation: citation,
    "Prompt from": prompt_source ?? "not stated",
    Contamination: `risk ${about.contamination_risk ?? "unknown"}`,
    Notes: notes,
  };
  return Object.entries(facts).flatMap(([name, words]) =>
    words
      ? words
          .trim()
          .split("\n")
          .map((line, index) => `${(index === 0 ? name : "").padEnd(14)} ${line}`)
      : [],
  );
};
