// The catalog's entry for MTSamples Procedures.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/mtsamples_procedures_annotator.py",
  "660255b4da5a6f706b32cd195c55ba2f408da751dca9f82fec51cfe2ba7114f8",
);

export const mtsamplesProcedures: CatalogEntry = {
  name: "mtsamples_procedures",
  group: "mtsamples_procedures",
  arguments: { variant: { values: ["corrected"], implied: "helm" } },
  define: ({ variant = "helm" }) => ({
    display_name: "MTSamples Procedures",
    description: "Propose a treatment plan from an operative note that is cut off at its plan, summary or findings.",
    category: CATEGORIES.clinical_note_generation,
    taxonomy: {
      task: "Text generation",
      what: "A plan from the start of an operative note",
      when: "After a procedure",
      who: "Clinicians, researchers",
      language: "English",
    },
    citation: "MTSamples, 2025. https://mtsamples.com",
    caveats: [
      ...(variant === "helm" ? ["HELM loses 3 of the 131 usable reports. variant=corrected restores them."] : []),
      "The prompt asks for a plan, but about four in five references are a report's summary or findings.",
    ],
    access: "public",
    source: {
      github: "raulista1997/benchmarkdata",
      revision: "c4c252443fa9c52afb6960f53e51be278639bea2",
      path: "mtsample_procedure",
      sha256: "94525c2a0ed941a91b060c8b8b5748615c11bac70285e7dc8c9318a119d99fe5",
    },
    loader: "helm.mtsamples",
    loader_options: { cut_at: "PLAN: SUMMARY: FINDINGS:", variant },
    split: "test",
    ...generation({
      instructions: runSpecs(716),
      inputNoun: runSpecs(717),
      outputNoun: runSpecs(719),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: "{note}",
    answer: "reference",
    max_tokens: 512,
    metrics: juryMetrics("mtsamples_procedures_accuracy"),
  }),
};
