// `titer onboard`: drafts a benchmark file from a data source, and asks questions if there is a terminal.
import { createInterface } from "node:readline";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { printable } from "../../base/terminal-text.ts";
import { counted } from "../../base/wording.ts";
import { fieldLines } from "../../jobs/onboard/fields.ts";
import type { Terminal } from "../../jobs/onboard/interview.ts";
import { type OnboardFlags, type OnboardReport, onboard } from "../../jobs/onboard/onboard.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import { type CommandContext, printMessage } from "../context.ts";
import { examplePromptLines } from "../text/instance.ts";

const columnOffer = (benchmark: string, models: OnboardReport["column_models"]): string[] => {
  const [first] = Object.keys(models);
  if (first === undefined) return [];
  return [
    "",
    `The data seems to hold a model's outputs. To score them with no call, add this under "models" in titer.yaml:`,
    ...Object.entries(models).map(
      ([name, { column }]) => `  ${name}: { api: column, column: ${JSON.stringify(column)} }`,
    ),
    `Then: titer run ${benchmark}:model=${first}`,
  ];
};

const onboardText = ({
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
  column_models,
  check,
}: OnboardReport): string =>
  [
    `${source}: ${counted(rows, "row")}${split === null ? "" : ` in the ${split} split`}`,
    "",
    ...fieldLines(fields),
    ...(check?.prompts.flatMap(examplePromptLines) ?? []),
    "",
    ...(check && check.inferred.length > 0 ? [`Read: ${check.inferred.join("; ")}.`] : []),
    ...(standard_format
      ? ["The prompt is Titer's standard format. For a paper's wording, give --prompt-file and --prompt-source."]
      : []),
    ...trouble.map((each) => `Trouble: ${each}`),
    ...columnOffer(name, column_models),
    "",
    `Wrote ${written.join(" and ")}: ${task?.replace("_", " ")}${check ? `, ${counted(check.instances, "instance")}` : ""}.`,
    ok
      ? `Next: titer run ${name}:model=baseline/${task === "open_ended" ? "lead" : "random"}`
      : `It doesn't pass yet. Fix the problems above, then: titer check ${name}`,
  ].join("\n");

/** All the questions share one reader, so that lines that the user types ahead are not lost. */
const openTerminal = (context: CommandContext): Terminal & { readonly close: () => void } => {
  const reader = createInterface({ input: context.stdin, output: context.stderr });
  const lines = reader[Symbol.asyncIterator]();
  reader.on("SIGINT", () => reader.close());
  const ask = (question: string, defaultAnswer: string): Effect.Effect<string, InputError> =>
    Effect.promise(() => {
      reader.setPrompt(printable(`${question}${defaultAnswer === "" ? "" : ` [${defaultAnswer}]`}: `));
      reader.prompt();
      return lines.next();
    }).pipe(
      Effect.flatMap(({ done, value }) =>
        done
          ? inputError(
              {},
              "the questions were left unanswered, so nothing was written.",
              "Pass --yes to take the proposals.",
            )
          : Effect.succeed(value.trim() || defaultAnswer),
      ),
    );
  return { tell: (text: string): void => printMessage(context, text), ask, close: (): void => reader.close() };
};

export const onboardCommand = async (
  context: CommandContext,
  source: string,
  flags: CommonFlags & OnboardFlags & { readonly yes?: boolean },
): Promise<boolean> => {
  const isInteractive = context.stdin.isTTY && context.stderr.isTTY && !flags.yes && !flags.json;
  const terminal = isInteractive ? openTerminal(context) : undefined;
  const result = await runInProject(context, flags, (project) => onboard(project, source, flags, terminal)).finally(
    terminal?.close,
  );
  printResult(context, flags, result, onboardText);
  return result.ok;
};
