// The rows of an imported run, and the keys of a benchmark file that give HELM's prompts and references from them.

import { INCORRECT_ANSWERS } from "../../base/formats/columns.ts";
import type { JsonObject } from "../../base/json.ts";
import type { BenchmarkFile } from "../../benchmarks/schema/benchmark-file.ts";
import { LETTERS } from "../../stages/task.ts";
import type { Asked, Part } from "./parts.ts";
import type { HelmRun } from "./read-folder.ts";
import { annotationOf, JUDGE_PROMPT, type RecordedJury } from "./recorded-jury.ts";

export const HELM_ID = "helm_id";

export interface Rows {
  readonly rows: readonly JsonObject[];
  readonly keys: Partial<BenchmarkFile>;
  /** Whether Titer's metrics would see the references, and the instance's own input, that HELM's saw. */
  readonly hasReferences: boolean;
  readonly hasInput: boolean;
}

const inputOf = ({ state }: Asked): string => state.instance.input.text ?? "";

const referencesOf = ({ state }: Asked, correct: boolean): string[] =>
  state.instance.references.flatMap(({ output, tags }) =>
    tags.includes("correct") === correct ? [output.text ?? ""] : [],
  );

/** What surrounds the input, if that is the same in every prompt. */
const frameOf = (asked: readonly [Asked, ...Asked[]]): { prefix: string; suffix: string } | undefined => {
  const [{ prompt }, input] = [asked[0], inputOf(asked[0])];
  const start = prompt.lastIndexOf(input);
  const [prefix, suffix] = [prompt.slice(0, start), prompt.slice(start + input.length)];
  const fits = start !== -1 && asked.every((each) => each.prompt === prefix + inputOf(each) + suffix);
  return fits && !/\$\{/.test(prefix + suffix) ? { prefix, suffix } : undefined;
};

/** `undefined` unless it is what Titer calls multiple choice: lettered options, one of them right. */
const choiceOf = (asked: Asked): JsonObject | undefined => {
  const mapping = Object.entries(asked.state.output_mapping ?? {});
  const [correct, ...others] = referencesOf(asked, true);
  const answer = mapping.find(([, option]) => option === correct)?.[0];
  const isPlain = mapping.every(([letter, option], index) => letter === LETTERS[index] && option.trim() !== "");
  return isPlain && answer !== undefined && others.length === 0
    ? { choices: mapping.map(([, option]) => option), answer }
    : undefined;
};

export const rowsOf = ({ spec }: HelmRun, { cases }: Part, jury: RecordedJury | undefined): Rows => {
  const asked = cases.map(([first]) => first) as [Asked, ...Asked[]];
  const frame = frameOf(asked);
  const isMapped = asked.some(({ state }) => state.output_mapping);
  const isChoice = !spec.adapter_spec.output_mapping_pattern && asked.every(choiceOf);
  const isAnswered = asked.every((each) => referencesOf(each, true).length > 0);
  const rows = asked.map((each): JsonObject => {
    const judgePrompt = jury && annotationOf(each, jury.annotator)[JUDGE_PROMPT];
    return {
      [HELM_ID]: each.state.instance.id,
      text: frame ? inputOf(each) : each.prompt,
      ...(isChoice
        ? choiceOf(each)
        : { references: referencesOf(each, true), [INCORRECT_ANSWERS]: referencesOf(each, false) }),
      ...(typeof judgePrompt === "string" && { judge_prompt: judgePrompt }),
    };
  });
  return {
    rows,
    keys: {
      prompt: "{text}",
      input_prefix: frame?.prefix ?? "",
      input_suffix: frame?.suffix ?? "",
      ...(isChoice
        ? { task: "multiple_choice", options: "choices.*", answer: "answer", answer_as: "letter", show_options: false }
        : isAnswered && { answer: "references.*" }),
    },
    hasReferences: isChoice || (isAnswered && !isMapped),
    hasInput: frame !== undefined,
  };
};
