// The catalog's entry for MIMIC-IV Billing Code.
import { CATEGORIES, type CatalogEntry, DATA_PATH } from "../entry.ts";
import { generation, runSpecs } from "../helm.ts";

export const mimicivBillingCode: CatalogEntry = {
  name: "mimiciv_billing_code",
  group: "mimiciv_billing_code",
  dataPath: {
    mustBe: "a Feather file of MIMIC-IV's discharge notes, with the columns text and target (a list of ICD-10 codes)",
    access: "PhysioNet gives MIMIC-IV and its notes to credentialed users who sign the data use agreement.",
  },
  define: () => ({
    display_name: "MIMIC-IV Billing Code",
    description: "List the ICD-10 codes under which a hospital stay was billed, from its discharge note.",
    category: CATEGORIES.administration_and_workflow,
    taxonomy: {
      task: "Classification",
      what: "ICD-10 codes for a stay",
      when: "At or after discharge",
      who: "Hospital administrators",
      language: "English",
    },
    caveats: [
      "HELM cuts S72.001A to S72, misses procedure codes and E1165, and takes the vitamin B12 for a code, in references and replies alike. See mimiciv_billing_code_f1_corrected.",
    ],
    access: "gated",
    source: { path: DATA_PATH },
    format: "feather",
    split: "test",
    ...generation(
      { instructions: runSpecs(1467), inputNoun: runSpecs(1468), outputNoun: runSpecs(1469) },
      { newlineAfterInputNoun: true },
    ),
    task: "open_ended",
    prompt: "{text}",
    answer: "target",
    max_tokens: 256,
    metrics: [{ name: "mimiciv_billing_code_f1" }],
  }),
};
