// The catalog's entry for MedHallu.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { generation, helmFile, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/medhallu_scenario.py",
  "d0481e2311ae60cc81cccf3120e17859cc5f08e56a0a9fa83ae65ee008be0913",
);

export const medhallu: CatalogEntry = {
  name: "medhallu",
  group: "medhallu",
  define: () => ({
    display_name: "MedHallu",
    description: "Say whether an answer to a research question is true to the abstract, or made up.",
    category: CATEGORIES.medical_research,
    taxonomy: {
      task: "Classification",
      what: "True and made-up answers about studies",
      when: "Any",
      who: "Researchers",
      language: "English",
    },
    citation: "Pandit et al., 2025. arXiv:2502.14302",
    access: "public",
    source: {
      huggingface: "UTAustin-AIHealth/MedHallu",
      config: "pqa_labeled",
      revision: "515060458a945c633debc6fd5baac7764416b724",
    },
    // The data set has no other split.
    split: "train",
    unpivot: ["Ground Truth", "Hallucinated Answer"],
    fields: {
      passages: { from: "Knowledge", clean: "python_list" },
      made_up: { from: "column", map: { "Ground Truth": "0", "Hallucinated Answer": "1" } },
    },
    ...generation({
      instructions: runSpecs(1382),
      outputNoun: runSpecs(1394),
      input: scenario(35, { slots: ["{passages}", "{Question}", "{value}"] }),
    }),
    task: "classification",
    prompt: placeholder("input"),
    labels: ["0", "1"],
    answer: "made_up",
    cluster_by: "passages",
    max_tokens: 5,
    metrics: [{ name: "exact_match" }, { name: "accuracy" }],
  }),
};
