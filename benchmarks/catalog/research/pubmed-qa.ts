// The catalog's entry for PubMedQA.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { helmFile, multipleChoice, QUESTION_LABEL, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/pubmed_qa_scenario.py",
  "67c811d7d9224c8ba0053bc18fa83d2e205789c7c0c59d40161fc617f6b18107",
);

export const pubmedQa: CatalogEntry = {
  name: "pubmed_qa",
  group: "pubmed_qa",
  define: () => ({
    display_name: "PubMedQA",
    description: "Answer a research question with yes, no or maybe, from an abstract without its conclusion.",
    category: CATEGORIES.medical_research,
    taxonomy: {
      task: "Question answering",
      what: "What a study's results show",
      when: "Any",
      who: "Researchers",
      language: "English",
    },
    license: "MIT",
    citation: "Jin, Dhingra, Liu, Cohen and Lu, 2019. PubMedQA: A Dataset for Biomedical Research Question Answering",
    caveats: ["All 1,000 labelled questions are scored, as in HELM. The authors' test set is half of them."],
    access: "public",
    source: {
      url: "https://raw.githubusercontent.com/pubmedqa/pubmedqa/1f00b98d5cc626844bf8c4ca513b6e62c40071ec/data/ori_pqal.json",
      sha256: "8b3276be8942ebbd77f3ddcda12c1749bf0e490045a736fd8438ee40cf37a41d",
    },
    split: "test",
    fields: { sections: { from: "LABELS.*", clean: "title", beside: "CONTEXTS.*", separator: ". " } },
    ...multipleChoice({
      instructions: runSpecs(1263),
      inputNoun: runSpecs(1267),
      outputNoun: runSpecs(1268),
      passageLabel: scenario(185, { ordinal: 1 }),
      questionLabel: QUESTION_LABEL,
    }),
    prompt: `${placeholder("passageLabel")}{sections}\n\n${placeholder("questionLabel")}{QUESTION}\n`,
    labels: ["yes", "no", "maybe"],
    answer: "final_decision",
  }),
};
