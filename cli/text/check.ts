// What `titer check` prints.
import { counted, size } from "../../base/wording.ts";
import type { Checked, ShownPrompt } from "../../jobs/onboard/check.ts";
import { promptSections, quotation } from "./instance.ts";

export const shownLines = ({ id, before, prompt, media, answer }: ShownPrompt): string[] => [
  "",
  `Instance ${id}`,
  ...media.map(({ type, bytes }) => `Attached: ${type}, ${size(bytes)}`),
  ...promptSections(before, prompt).flat(),
  ...(answer === null ? [] : ["Right answer", ...quotation(answer)]),
];

const findingLines = ({ inferred, warnings, errors }: Checked): string[] => [
  ...(inferred.length > 0 ? [`Read: ${inferred.join("; ")}.`] : []),
  ...warnings.map((warning) => `Warning: ${warning}`),
  ...errors.map((error) => `Error: ${error}`),
];

const checkedLines = (checked: Checked): string[] => {
  const { name, file, task, split, instances, metrics, prompts, warnings, errors } = checked;
  const given = Object.entries(checked.arguments).map(([key, value]) => `${key}=${value}`);
  const title = given.length > 0 ? `${name}:${given.join(",")}` : name;
  const facts = [counted(instances, "instance"), task?.replace("_", " "), split && `split ${split}`];
  const verdict =
    errors.length > 0
      ? `fails, with ${counted(errors.length, "error")}`
      : `passes${warnings.length > 0 ? `, with ${counted(warnings.length, "warning")}` : ""}`;
  return [
    `${title} (${file}): ${facts.filter(Boolean).join(", ")}. Scored by ${metrics.join(", ")}.`,
    ...prompts.flatMap(shownLines),
    "",
    ...findingLines(checked),
    `${title} ${verdict}. No model was called.`,
  ];
};

export const checkText = ({ benchmarks }: { readonly benchmarks: readonly Checked[] }): string =>
  benchmarks.map((checked) => checkedLines(checked).join("\n")).join("\n\n");
