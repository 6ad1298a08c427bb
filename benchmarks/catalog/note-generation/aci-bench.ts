// The catalog's entry for ACI-Bench.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/aci_bench_scenario.py",
  "af2db600975dde5bd0b8415dccd7fac17cccc8f167e3a6f491272b61da63fa70",
);
const annotator = helmFile(
  "annotation/aci_bench_annotator.py",
  "680cd7a9b8e3ff76efd3e0130ab16ee09bebb2a391139964629831b570041920",
);

const FOLDER =
  "https://raw.githubusercontent.com/wyim/aci-bench/e75b383172195414a7a68843ec4876e83e5409f7/data/challenge_data_json";

export const aciBench: CatalogEntry = {
  name: "aci_bench",
  group: "aci_bench",
  define: () => ({
    display_name: "ACI-Bench",
    description: "Write a clinical note in four sections from the transcript of a visit.",
    category: CATEGORIES.clinical_note_generation,
    taxonomy: {
      task: "Text generation",
      what: "A structured note from a conversation",
      when: "Any",
      who: "Clinicians",
      language: "English",
    },
    license: "CC BY 4.0",
    citation: "Yim, Fu, Ben Abacha, Snider, Lin and Yetisgen, 2023. doi:10.1038/s41597-023-02487-3",
    access: "public",
    source: [
      {
        url: `${FOLDER}/clinicalnlp_taskB_test1_full.json`,
        sha256: "8ac8782e027b410a25d909f862124b2ed8827bfb64e62833bed9704c3d02dd69",
      },
      {
        url: `${FOLDER}/clef_taskC_test3_full.json`,
        sha256: "e68472c6015566b35289c16ae30659d72180055f0e9432d8e357d74b204e8a19",
      },
      {
        url: `${FOLDER}/clinicalnlp_taskC_test2_full.json`,
        sha256: "22eac3d9b12dd657c1034737473c426b7d8e0afe67397f5b40a2cd300b1a0e2c",
      },
    ],
    records: "data",
    split: "test",
    ...generation({
      instructions: runSpecs(652),
      inputNoun: runSpecs(659),
      outputNoun: runSpecs(660),
      input: scenario(103, { slots: ["{src}"] }),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: placeholder("input"),
    answer: "tgt",
    max_tokens: 768,
    metrics: juryMetrics("aci_bench_accuracy"),
  }),
};
