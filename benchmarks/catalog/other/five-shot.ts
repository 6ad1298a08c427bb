// HELM's own MedQA and MedMCQA, which share MedHELM's data and have other prompts.
import { medhelmMedMcqa } from "../decision-support/med-mcqa.ts";
import { medhelmMedQa } from "../decision-support/med-qa.ts";
import type { ArgumentValues, BenchmarkKeys, CatalogEntry } from "../entry.ts";
import { type Cite, helmFile, multipleChoice } from "../helm.ts";

const lite = helmFile(
  "run_specs/lite_run_specs.py",
  "f0e90bf60df04011bdea0d228c667d2f54eb6f9f5bed53c3c9832abc0de15df1",
);
const classic = helmFile(
  "run_specs/classic_run_specs.py",
  "7def7c1e1ccc91f9682a93996e2fe620ca751e2f9c96fdb6ae0593f84752d1ee",
);

/** The instructions are at `line`, and the two nouns on the lines after it. */
const fiveShot = (name: string, medhelmEntry: CatalogEntry, specs: Cite, line: number): CatalogEntry => ({
  ...medhelmEntry,
  name,
  define: (given: ArgumentValues): BenchmarkKeys => {
    // The five-shot version is not part of MedHELM, so it is in none of its categories.
    const { category: _category, display_name, caveats = [], ...shared } = medhelmEntry.define(given);
    return {
      display_name: `${display_name} (five-shot)`,
      ...shared,
      ...multipleChoice({ instructions: specs(line), inputNoun: specs(line + 1), outputNoun: specs(line + 2) }),
      few_shot: { count: 5, method: "helm" },
      caveats: [
        `This is HELM's five-shot ${name}, and its scores don't compare with MedHELM's. For those, run ${medhelmEntry.name}.`,
        ...caveats,
      ],
    };
  },
});

export const medQa = fiveShot("med_qa", medhelmMedQa, lite, 264);
export const medMcqa = fiveShot("med_mcqa", medhelmMedMcqa, classic, 1038);
