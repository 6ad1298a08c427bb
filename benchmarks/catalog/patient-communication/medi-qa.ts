// The catalog's entry for MEDIQA.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/medi_qa_annotator.py",
  "6cb5f15defa86cfbee775e6c3ebaa9f62fb04aad50aa0b823edfd425a5d1cff2",
);

export const mediQa: CatalogEntry = {
  name: "medi_qa",
  group: "medi_qa",
  define: () => ({
    display_name: "MEDIQA",
    description:
      "Answer a consumer's health question. No candidates are shown or ranked: the one ranked first is the reference.",
    category: CATEGORIES.patient_communication,
    taxonomy: {
      task: "Question answering",
      what: "Consumers' questions about health",
      when: "Any",
      who: "Patients, clinicians",
      language: "English",
    },
    citation: "Ben Abacha, Shivade and Demner-Fushman, 2019. aclanthology.org/W19-5039",
    access: "public",
    // HELM's revision has only a loading script. This one has its rows as Parquet.
    source: {
      huggingface: "bigbio/mediqa_qa",
      config: "mediqa_qa_source",
      revision: "789036735c8a87ae9dd2621153e0e4a7d9b0b898",
    },
    split: "test",
    fields: { asked: "QUESTION.QuestionText" },
    ...generation({
      instructions: runSpecs(1147),
      inputNoun: runSpecs(1148),
      outputNoun: runSpecs(1149),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: "{asked}",
    answer: "QUESTION.AnswerList[Answer.ReferenceRank=1].Answer.AnswerText",
    max_tokens: 1024,
    metrics: juryMetrics("medi_qa_accuracy"),
  }),
};
