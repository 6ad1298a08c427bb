// What the benchmarks that are drawn from medical exams have in common.
import type { Definition } from "../entry.ts";

export const EXAM_TAXONOMY: Definition["taxonomy"] = {
  task: "Question answering",
  what: "Exam knowledge of medicine",
  when: "Any",
  who: "Medical students, researchers",
  language: "English",
};
