// The catalog's entry for EHRSHOT.
import { CATEGORIES, type CatalogEntry, DATA_PATH } from "../entry.ts";
import { multipleChoice, runSpecs } from "../helm.ts";
import { SUBJECTS, type Subject, wordingOf } from "./ehrshot-wording.ts";

const MAX_LENGTH = "100000";

export const ehrshot: CatalogEntry = {
  name: "ehrshot",
  group: "ehrshot",
  arguments: {
    subject: {
      values: Object.keys(SUBJECTS) as [Subject, ...Subject[]],
      usual: ["guo_readmission", "new_hypertension", "lab_anemia"],
    },
    max_length: { implied: MAX_LENGTH },
  },
  dataPath: {
    mustBe: "EHRSHOT in the MEDS layout: the folder that holds data/data.parquet and labels/SUBJECT/labels.parquet",
    access: "EHRSHOT's authors at Stanford give it out under a data use agreement.",
  },
  define: ({ subject = "guo_readmission", max_length = MAX_LENGTH }) => {
    const { words, options } = wordingOf(subject as Subject);
    const isLab = subject.startsWith("lab_");
    return {
      display_name: "EHRSHOT",
      description:
        "Predict a new diagnosis, an abnormal lab result or a hospital event from a patient's earlier codes.",
      category: CATEGORIES.clinical_decision_support,
      taxonomy: {
        task: "Classification",
        what: "Future events, from the codes in a record",
        when: "Before the event",
        who: "Clinicians, researchers",
        language: "English",
      },
      citation: "Wornow, Thapa, Steinberg, Fries and Shah, 2023. arXiv:2307.02028",
      caveats: [
        isLab
          ? "HELM scores this subject's prompts against other rows' labels. Here each keeps its own, so the score is not comparable with HELM's."
          : "Each prompt keeps its own label. HELM's do only if the label file is sorted by patient and time, and its score differs otherwise.",
        "As in HELM, inputs over max_length tokens are left out, which favours short records, and patients of all three splits are scored.",
      ],
      access: "gated",
      source: [{ path: `${DATA_PATH}/labels/${subject}/labels.parquet` }, { path: `${DATA_PATH}/data/data.parquet` }],
      loader: "helm.ehrshot",
      loader_options: { ...options, max_length, ...(isLab && { sample: "10000" }) },
      split: "test",
      ...multipleChoice({ instructions: runSpecs(288), inputNoun: runSpecs(289), outputNoun: runSpecs(290), ...words }),
      prompt: "{input}",
      labels: ["yes", "no"],
      answer: "answer",
    };
  },
};
