// What a benchmark declares about its rows: which to keep, and where the answer and the options are.
import * as Data from "effect/Data";
import type { Format } from "../base/formats/table.ts";

export const TASKS = ["multiple_choice", "short_answer", "classification", "open_ended", "extraction"] as const;
export type Task = (typeof TASKS)[number];

/** How the answer's cell names an option or a label. An index counts from 0, and a number from 1. */
export const ANSWER_FORMS = ["letter", "index", "number", "text"] as const;
export type AnswerForm = (typeof ANSWER_FORMS)[number];

export const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

export type Condition = {
  readonly field: string;
  readonly among: readonly string[] | null;
  readonly not: readonly string[];
  readonly matches: string | null;
};

export const EDITS = ["trim", "newlines", "title", "python_list"] as const;
export type Edit = (typeof EDITS)[number];

/** What is done to each of a field's values, in this order. */
export type Reshaping = {
  readonly remove: string | null;
  readonly clean: readonly Edit[];
  readonly map: readonly (readonly [from: string, to: string])[];
  /** The path of a second list, whose items follow the first's. */
  readonly beside: string | null;
  readonly separator: string;
};

export type FileSettings = {
  readonly format: Format | null;
  readonly sheet: string | null;
  readonly headerRow: number | null;
  readonly records: string | null;
  /** The field that holds a conversation. It helps to find the rows, as the fields of the mapping do. */
  readonly conversation: string | null;
};

/** How rows become instances. A setting is null if the benchmark file leaves it out. */
export type Mapping = {
  readonly task: Task | null;
  readonly alignedLines: readonly string[];
  readonly clean: readonly Edit[];
  readonly unpivot: readonly string[];
  readonly fields: readonly (readonly [name: string, path: string, reshaping: Reshaping])[];
  readonly filter: readonly Condition[];
  readonly collapse: readonly string[];
  readonly rowNumber: string | null;
  readonly sharesCapWith: string | null;
  readonly splitField: string | null;
  readonly input: readonly string[];
  readonly answer: string | null;
  readonly answerAs: AnswerForm | null;
  /** Columns, or the path of one cell that holds them all. */
  readonly options: readonly string[] | string | null;
  readonly labels: readonly string[] | null;
  /** Whether a row's answer is a set of options or labels, all of which must be given. */
  readonly multipleAnswers: boolean;
  /** The seed with which options are shuffled, or null to keep their order. */
  readonly shuffle: number | null;
};

export type FewShot = {
  readonly count: number;
  readonly split: string;
  readonly seed: number;
  readonly method?: "helm";
};

/** How far a number may be from the correct one. `relative` is a share of the correct value. */
export type Tolerance = { readonly absolute: number; readonly relative: number };

/** A key of the benchmark file names something that the data doesn't have. */
export class UnknownField extends Data.TaggedError("UnknownField")<{
  readonly key: readonly string[];
  readonly path: string;
  readonly columns: readonly string[];
}> {}
