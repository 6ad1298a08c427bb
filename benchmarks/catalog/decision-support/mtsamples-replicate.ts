// The catalog's entry for MTSamples.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/mtsamples_replicate_annotator.py",
  "56d1e21061592d4b1ddf39209d2a2d8b98ad6670cf80444c3d994e464129ee89",
);

export const mtsamplesReplicate: CatalogEntry = {
  name: "mtsamples_replicate",
  group: "mtsamples_replicate",
  arguments: { variant: { values: ["corrected"], implied: "helm" } },
  define: ({ variant = "helm" }) => ({
    display_name: "MTSamples",
    description: "Propose a treatment plan from a transcribed medical report whose own plan is cut off.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Text generation",
      what: "A treatment plan from a report",
      when: "After diagnosis",
      who: "Clinicians",
      language: "English",
    },
    citation: "MTSamples, 2025. https://mtsamples.com",
    caveats: [
      ...(variant === "helm"
        ? [
            "In 170 of HELM's 427 instances the note holds the reference word for word, and HELM loses 113 usable reports. variant=corrected mends both.",
          ]
        : []),
      "The prompt asks for a plan, but over a third of the references are a report's summary or findings.",
    ],
    access: "public",
    source: {
      github: "raulista1997/benchmarkdata",
      revision: "ebc104a4f96c5b7602242f301e081e9934a23344",
      path: "mtsamples_processed",
      sha256: "eb095094d30629454a3e1e0587348b111fcabd813bb3d77256ecf5e8b8661f62",
    },
    loader: "helm.mtsamples",
    loader_options: { cut_at: "PLAN:", variant },
    split: "test",
    ...generation({ instructions: runSpecs(174), outputNoun: runSpecs(177), judge: annotator(7) }),
    task: "open_ended",
    prompt: "{note}",
    answer: "reference",
    max_tokens: 512,
    metrics: juryMetrics("mtsamples_replicate_accuracy"),
  }),
};
