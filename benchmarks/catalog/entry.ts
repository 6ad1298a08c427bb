// The type of a catalog entry, which gives the keys of a benchmark file for a run entry's arguments, and a few values
// that entries share.
import type { BenchmarkFile } from "../schema/benchmark-file.ts";

export const CATEGORIES = {
  clinical_decision_support: "Clinical Decision Support",
  clinical_note_generation: "Clinical Note Generation",
  patient_communication: "Patient Communication and Education",
  medical_research: "Medical Research Assistance",
  administration_and_workflow: "Administration and Workflow",
} as const;

/** The keys of a benchmark file, apart from the two that come from the catalog entry itself. */
export type BenchmarkKeys = Omit<BenchmarkFile, "name" | "arguments">;

export type ArgumentValues = Readonly<Record<string, string | undefined>>;

export interface CatalogArgument {
  /** The values that it takes, besides `implied`. If this is not set, it takes any. */
  readonly values?: readonly [string, ...string[]];
  /**
   * A run entry that leaves the argument out runs each of these values. If there are none, the argument is not passed
   * to `define`, and is not in the run's name.
   */
  readonly usual?: readonly [string, ...string[]];
  /** The value that means the same as leaving it out. */
  readonly implied?: string;
}

export interface CatalogEntry {
  /** The benchmark's name in a run entry, as in HELM. */
  readonly name: string;
  /** The id of its run group in HELM's schema. */
  readonly group: string;
  readonly arguments?: Readonly<Record<string, CatalogArgument>>;
  /** Set if the user brings the data. The paths of the sources then start with `DATA_PATH`. */
  readonly dataPath?: {
    /** Completes "data_path must be …". */
    readonly mustBe: string;
    /** A sentence on how to get it. */
    readonly access: string;
  };
  readonly define: (given: ArgumentValues) => BenchmarkKeys;
}

/** The text `${name}`, which a definition writes where an argument's value or cited wording goes. */
export const placeholder = (name: string): string => `\${${name}}`;

export const DATA_PATH = placeholder("data_path");

/** Tells the user what to give as `data_path`, if the entry takes one. */
export const dataPathHelp = ({ dataPath }: CatalogEntry): string | undefined =>
  dataPath && `data_path must be ${dataPath.mustBe}. ${dataPath.access}`;

/** The taxonomy of the benchmarks that are drawn from medical exams. */
export const EXAM_TAXONOMY: BenchmarkKeys["taxonomy"] = {
  task: "Question answering",
  what: "Exam knowledge of medicine",
  when: "Any",
  who: "Medical students, researchers",
  language: "English",
};
