// The catalog's entry for DischargeMe.
import { CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/dischargeme_scenario.py",
  "59396a16733be8315518e5122d6bfe83efaf1d647bd54599f55157a0479cddfa",
);
const annotator = helmFile(
  "annotation/dischargeme_annotator.py",
  "6e53fbe8183099b1c30c345d69a1b0b531dfba40af5d72cdef6be31a3fcb23f5",
);

const FOLDER = "files/discharge-me/1.3/test_phase_1";

const table = (name: string): { path: string } => ({ path: `${DATA_PATH}/${FOLDER}/${name}.csv.gz` });

export const dischargeMe: CatalogEntry = {
  name: "dischargeme",
  group: "dischargeme",
  arguments: { variant: { values: ["corrected"], implied: "helm" } },
  dataPath: {
    mustBe: `the folder that holds ${FOLDER}/, with its six .csv.gz files`,
    access: "Credentialed users of PhysioNet get it at https://physionet.org/content/discharge-me/1.3/.",
  },
  define: ({ variant = "helm" }) => ({
    display_name: "DischargeMe",
    description:
      "Write an admission's hospital course, or its discharge instructions, from the rest of the discharge note and one radiology report.",
    category: CATEGORIES.clinical_note_generation,
    taxonomy: {
      task: "Text generation",
      what: "Two sections of a discharge note",
      when: "At discharge",
      who: "Clinicians",
      language: "English",
    },
    citation: "Xu, 2024. https://physionet.org/content/discharge-me/1.3/",
    caveats:
      variant === "helm"
        ? [
            "HELM cuts only the section that it asks for, so the note still holds the other. variant=corrected cuts both.",
          ]
        : [],
    access: "gated",
    source: [table("discharge"), ...["discharge_target", "radiology", "diagnosis", "triage", "edstays"].map(table)],
    loader: "helm.dischargeme",
    loader_options: {
      brief_hospital_course: placeholder("courseName"),
      discharge_instructions: placeholder("instructionsName"),
      variant,
    },
    split: "test",
    ...generation({
      instructions: runSpecs(585),
      outputNoun: runSpecs(591),
      input: scenario(85, { slots: ["{section}", "{discharge}", "{radiology}", "{section}"] }),
      courseName: scenario(146, { ordinal: 2 }),
      instructionsName: scenario(149, { ordinal: 2 }),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: placeholder("input"),
    answer: "reference",
    // An admission's two instances show the same report, so they are not independent.
    cluster_by: "radiology",
    max_tokens: 300,
    metrics: juryMetrics("dischargeme_accuracy"),
  }),
};
