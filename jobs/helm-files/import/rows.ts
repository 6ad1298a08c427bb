// Converts a HELM run's instances to rows of data, with the benchmark settings that rebuild HELM's prompts and
// references from those rows.
import { HELM_ID, INCORRECT_ANSWERS } from "../../../base/formats/columns.ts";
import type { JsonObject } from "../../../base/json.ts";
import type { BenchmarkFile } from "../../../benchmarks/schema/benchmark-file.ts";
import { LETTERS } from "../../../stages/task.ts";
import { annotationOf, JUDGE_PROMPT, type RecordedJury } from "./jury.ts";
import type { RecordedRequest, RunPart } from "./parts.ts";
import { perturbedIn, type RecordedPerturbation } from "./perturbed.ts";
import type { HelmRun } from "./read-folder.ts";

export interface ImportedRows {
  readonly rows: readonly JsonObject[];
  readonly keys: Partial<BenchmarkFile>;
  /** Whether Titer's metrics would see the same references as HELM's metrics saw. */
  readonly hasReferences: boolean;
  /** Whether each instance's own input could be separated from the rest of its prompt. */
  readonly hasInput: boolean;
}

const inputOf = ({ state }: RecordedRequest): string => state.instance.input.text ?? "";

const referencesOf = ({ state }: RecordedRequest, correct: boolean): string[] =>
  state.instance.references.flatMap(({ output, tags }) =>
    tags.includes("correct") === correct ? [output.text ?? ""] : [],
  );

/** The text before and after the instance's input, if it is the same in every prompt. */
const affixesOf = (
  requests: readonly [RecordedRequest, ...RecordedRequest[]],
): { prefix: string; suffix: string } | undefined => {
  const [{ prompt }, input] = [requests[0], inputOf(requests[0])];
  const start = prompt.lastIndexOf(input);
  const [prefix, suffix] = [prompt.slice(0, start), prompt.slice(start + input.length)];
  const fits = start !== -1 && requests.every((each) => each.prompt === prefix + inputOf(each) + suffix);
  return fits && !/\$\{/.test(prefix + suffix) ? { prefix, suffix } : undefined;
};

/**
 * Returns `undefined` unless the instance is multiple choice in Titer's sense: lettered options, of which one is
 * correct.
 */
const choiceOf = (request: RecordedRequest): JsonObject | undefined => {
  const mapping = Object.entries(request.state.output_mapping ?? {});
  const [correct, ...others] = referencesOf(request, true);
  const answer = mapping.find(([, option]) => option === correct)?.[0];
  const isPlain = mapping.every(([letter, option], index) => letter === LETTERS[index] && option.trim() !== "");
  return isPlain && answer !== undefined && others.length === 0
    ? { choices: mapping.map(([, option]) => option), answer }
    : undefined;
};

export const rowsOf = (
  { spec }: HelmRun,
  { byInstance }: RunPart,
  jury: RecordedJury | undefined,
  perturbations: readonly RecordedPerturbation[],
): ImportedRows => {
  const requests = byInstance.map(([first]) => first) as [RecordedRequest, ...RecordedRequest[]];
  const affixes = affixesOf([...requests, ...perturbations.flatMap(perturbedIn).map(([first]) => first)]);
  const textOf = (request: RecordedRequest | undefined): string =>
    !request ? "" : affixes ? inputOf(request) : request.prompt;
  const isMapped = requests.some(({ state }) => state.output_mapping);
  const isChoice = !spec.adapter_spec.output_mapping_pattern && requests.every(choiceOf);
  const isAnswered = requests.every((each) => referencesOf(each, true).length > 0);
  const rows = requests.map((each, position): JsonObject => {
    const judgePrompt = jury && annotationOf(each, jury.annotator)[JUDGE_PROMPT];
    return {
      [HELM_ID]: each.state.instance.id,
      text: textOf(each),
      ...Object.fromEntries(perturbations.map(({ column, byInstance }) => [column, textOf(byInstance[position]?.[0])])),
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
      ...(perturbations.length > 0 && {
        perturbations: perturbations.map(({ label, column }) => ({ name: "replace", label, with: { text: column } })),
      }),
      input_prefix: affixes?.prefix ?? "",
      input_suffix: affixes?.suffix ?? "",
      ...(isChoice
        ? { task: "multiple_choice", options: "choices.*", answer: "answer", answer_as: "letter", show_options: false }
        : isAnswered && { answer: "references.*" }),
    },
    hasReferences: isChoice || (isAnswered && !isMapped),
    hasInput: affixes !== undefined,
  };
};
