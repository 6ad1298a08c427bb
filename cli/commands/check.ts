// `titer check`: checks benchmarks without calling a model, and prints a few of their prompts.

import { counted } from "../../base/wording.ts";
import { type CheckFlags, check } from "../../jobs/benchmarks/check.ts";
import type { CheckReport } from "../../jobs/onboard/check.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { examplePromptLines } from "../text/instance.ts";

const findingLines = ({ inferred, warnings, errors }: CheckReport): string[] => [
  ...(inferred.length > 0 ? [`Read: ${inferred.join("; ")}.`] : []),
  ...warnings.map((warning) => `Warning: ${warning}`),
  ...errors.map((error) => `Error: ${error}`),
];

const checkedLines = (checked: CheckReport): string[] => {
  const { name, file, task, split, instances, metrics, prompts, warnings, errors } = checked;
  const given = Object.entries(checked.arguments).map(([key, value]) => `${key}=${value}`);
  const title = given.length > 0 ? `${name}:${given.join(",")}` : name;
  const facts = [counted(instances, "instance"), task?.replace("_", " "), split && `split ${split}`];
  const conclusion =
    errors.length > 0
      ? `fails, with ${counted(errors.length, "error")}`
      : `passes${warnings.length > 0 ? `, with ${counted(warnings.length, "warning")}` : ""}`;
  return [
    `${title} (${file}): ${facts.filter(Boolean).join(", ")}. Scored by ${metrics.join(", ")}.`,
    ...prompts.flatMap(examplePromptLines),
    "",
    ...findingLines(checked),
    `${title} ${conclusion}. No model was called.`,
  ];
};

const checkText = ({ benchmarks }: { readonly benchmarks: readonly CheckReport[] }): string =>
  benchmarks.map((checked) => checkedLines(checked).join("\n")).join("\n\n");

export const checkCommand = async (
  context: CommandContext,
  entries: readonly string[],
  flags: CommonFlags & CheckFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => check(project, entries, flags));
  printResult(context, flags, result, checkText);
  return result.ok;
};
