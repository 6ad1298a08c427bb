// What `titer onboard` prints.
import { counted } from "../../base/wording.ts";
import type { Onboarded } from "../../jobs/benchmarks/onboard.ts";
import { fieldLines } from "../../jobs/onboard/fields.ts";
import { shownLines } from "./check.ts";

export const onboardText = ({
  ok,
  name,
  source,
  rows,
  fields,
  task,
  split,
  standard_format,
  written,
  trouble,
  check,
}: Onboarded): string =>
  [
    `${source}: ${counted(rows, "row")}${split === null ? "" : ` in the ${split} split`}`,
    "",
    ...fieldLines(fields),
    ...(check?.prompts.flatMap(shownLines) ?? []),
    "",
    ...(check && check.inferred.length > 0 ? [`Read: ${check.inferred.join("; ")}.`] : []),
    ...(standard_format
      ? ["The prompt is Titer's standard format. For a paper's wording, give --prompt-file and --prompt-source."]
      : []),
    ...trouble.map((each) => `Trouble: ${each}`),
    "",
    `Wrote ${written.join(" and ")}: ${task?.replace("_", " ")}${check ? `, ${counted(check.instances, "instance")}` : ""}.`,
    ok
      ? `Next: titer run ${name}:model=baseline/${task === "open_ended" ? "lead" : "random"}`
      : `It doesn't pass yet. Mend the trouble above, then: titer check ${name}`,
  ].join("\n");
