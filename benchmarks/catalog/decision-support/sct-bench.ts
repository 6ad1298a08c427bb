// The catalog's entry for SCT-Bench.
import { CATEGORIES, type CatalogArgument, type CatalogEntry, placeholder } from "../entry.ts";
import { generation, pythonFile } from "../helm.ts";

const scenario = pythonFile(
  "https://raw.githubusercontent.com/Pacific-AI-Corp/medhelm/1becdd64a28da8572b4a0adfe3f7f0104cb7900d/src/helm/benchmark/scenarios/sct_bench_scenario.py",
  "f3184b1d4f498832760d4aeef4a3a14602fa4042af375032c5ac0f9f2a4957d3",
);

const SWITCH: CatalogArgument = { values: ["true"], implied: "false" };

/** The few-shot examples: a heading, then one example of each rating. */
const EXAMPLES = Object.fromEntries([227, 82, 101, 120, 139, 158].map((line, at) => [`example${at}`, scenario(line)]));

const SLOTS = {
  "{{ scenario }}": "{sct_stem}",
  "{{ hypothesis }}": "{question}",
  "{{ additional information }}": "{additional_info}",
};

export const sctBench: CatalogEntry = {
  name: "sct_bench",
  group: "sct_bench",
  arguments: { reason: SWITCH, few_shot: SWITCH },
  define: ({ reason, few_shot }) => {
    const parts = {
      guideline: { ...scenario(45), ...(!reason && { without: 223 }) },
      ...(few_shot && EXAMPLES),
      testCase: scenario(66, { replace: SLOTS }),
    };
    return {
      display_name: "SCT-Bench",
      description: "Rate from -2 to +2 how a new finding bears on a hypothesis, as a panel of clinicians would.",
      category: CATEGORIES.clinical_decision_support,
      taxonomy: {
        task: "Clinical reasoning",
        what: "The weight of a finding for a diagnosis or a plan",
        when: "Any",
        who: "Clinicians",
        language: "English",
      },
      citation: "github.com/SCT-Bench/sctpublic",
      caveats: [
        "sct_score gives 0 to a rating of 1 or 2 without its sign, and to one whose label is in bold. See sct_score_corrected.",
      ],
      access: "public",
      source: {
        url: "https://raw.githubusercontent.com/SCT-Bench/sctpublic/c2843137b36218eac3f47e76eaa559c9fe7973e9/data/sct_cleaned_full.csv",
      },
      loader: "helm.sct",
      split: "test",
      ...generation(parts),
      prompt_source: "Pacific AI's fork of MedHELM, cited by file and line",
      task: "open_ended",
      prompt: Object.keys(parts).map(placeholder).join(""),
      answer: "rating",
      cluster_by: "sct_stem",
      max_tokens: 200,
      metrics: [{ name: "sct_score" }],
    };
  },
};
