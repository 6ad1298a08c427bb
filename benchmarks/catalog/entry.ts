// One benchmark of the catalog: the benchmark file that it stands for, given an entry's arguments.
import type { BenchmarkFile } from "../schema/benchmark-file.ts";

export const CATEGORIES = {
  clinical_decision_support: "Clinical Decision Support",
  clinical_note_generation: "Clinical Note Generation",
  patient_communication: "Patient Communication and Education",
  medical_research: "Medical Research Assistance",
  administration_and_workflow: "Administration and Workflow",
} as const;

export type Definition = Omit<BenchmarkFile, "name" | "arguments">;

export type Given = Readonly<Record<string, string | undefined>>;

export interface CatalogArgument {
  readonly values?: readonly [string, ...string[]];
  /** An entry that leaves it out runs each of these. With none, it is left out of the run's name too. */
  readonly usual?: readonly [string, ...string[]];
  /** The value that means the same as leaving it out. */
  readonly implied?: string;
}

export interface CatalogEntry {
  /** HELM's name for it in a run entry. */
  readonly name: string;
  /** Its id in HELM's schema. */
  readonly group: string;
  readonly arguments?: Readonly<Record<string, CatalogArgument>>;
  /** For data that the user brings, whose sources' paths start with `DATA_PATH`. */
  readonly dataPath?: {
    /** Completes "data_path must be …". */
    readonly mustBe: string;
    /** A sentence on how to get it. */
    readonly access: string;
  };
  readonly define: (given: Given) => Definition;
}

/** What a benchmark file writes for the value of an argument or of cited wording. */
export const filledBy = (name: string): string => `\${${name}}`;

export const DATA_PATH = filledBy("data_path");
