// The catalog's entry for MIMIC-RRS.
import { CATEGORIES, type CatalogEntry, DATA_PATH } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/mimic_rrs_annotator.py",
  "7aef6b6614405d56e8d23ec13fbbee00ac0692ec214c2bd546f27874f6dc4782",
);

export const mimicRrs: CatalogEntry = {
  name: "mimic_rrs",
  group: "mimic_rrs",
  dataPath: {
    mustBe: "a folder with test.findings.tok and test.impression.tok",
    access: "It is derived from MIMIC-III, for which PhysioNet grants credentialed access.",
  },
  define: () => ({
    display_name: "MIMIC-RRS",
    description: "Write the impression of a radiology report from its findings.",
    category: CATEGORIES.clinical_note_generation,
    taxonomy: {
      task: "Text generation",
      what: "A summary of imaging findings",
      when: "After imaging",
      who: "Radiologists",
      language: "English",
    },
    citation: "Chen et al., 2023. arXiv:2211.08584",
    access: "gated",
    source: [{ path: `${DATA_PATH}/test.findings.tok` }, { path: `${DATA_PATH}/test.impression.tok` }],
    format: "text",
    aligned_lines: ["findings", "impression"],
    split: "test",
    clean: "trim",
    filter: { findings: { not: "" }, impression: { not: "" } },
    ...generation(
      { instructions: runSpecs(775), inputNoun: runSpecs(778), outputNoun: runSpecs(779), judge: annotator(7) },
      { newlineAfterInputNoun: true },
    ),
    task: "open_ended",
    prompt: "{findings}",
    answer: "impression",
    max_tokens: 128,
    metrics: juryMetrics("mimic_rrs_accuracy"),
  }),
};
