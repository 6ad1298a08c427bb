// The catalog's entry for MedAlign.
import { CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { generation, helmFile, juryMetrics, QUESTION_LABEL } from "../helm.ts";

const helper = helmFile(
  "scenarios/medalign_scenario_helper.py",
  "7ca5c91552c69cb71929104bb1b8c903a600e16a8c69002390453e8ba6334934",
);
const annotator = helmFile(
  "annotation/medalign_annotator.py",
  "82500fa557487de6e6dfd1a1ac1637044da17687d50480575313d4dffaaa64ec",
);

const MAX_LENGTH = "100000";

export const medalign: CatalogEntry = {
  name: "medalign",
  group: "medalign",
  arguments: { max_length: { implied: MAX_LENGTH } },
  dataPath: {
    mustBe:
      "the folder that holds clinician-reviewed-model-responses.tsv, clinician-instruction-responses.tsv and medalign_ehr_xml/",
    access: "MedAlign's authors at Stanford give it out under a data use agreement.",
  },
  define: ({ max_length = MAX_LENGTH }) => ({
    display_name: "MedAlign",
    description: "Carry out a clinician's instruction on a patient's record, of which the latest part is shown.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Text generation",
      what: "Clinicians' requests about whole records",
      when: "Any",
      who: "Clinicians, researchers",
      language: "English",
    },
    citation: "Fleming, Lozano, Haberkorn et al., 2023. arXiv:2308.14089",
    access: "gated",
    source: [
      { path: `${DATA_PATH}/clinician-instruction-responses.tsv` },
      { path: `${DATA_PATH}/clinician-reviewed-model-responses.tsv` },
      { path: `${DATA_PATH}/medalign_ehr_xml` },
    ],
    loader: "helm.medalign",
    loader_options: { max_length, template: placeholder("unfilled") },
    split: "test",
    ...generation({
      label: QUESTION_LABEL,
      unfilled: helper(245),
      input: helper(245, { replace: { "{ehr}": "{record}", "{question}": "{question}" } }),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: `\n${placeholder("label")}${placeholder("input")}`,
    answer: "reference",
    max_tokens: 256,
    metrics: juryMetrics("medalign_accuracy"),
  }),
};
