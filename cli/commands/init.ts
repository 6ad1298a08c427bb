// `titer init`: writes an example project, and says what to do next.
import { type Example, init } from "../../jobs/init.ts";
import { runJob } from "../command.ts";
import { type CommandContext, print } from "../context.ts";

export const initCommand = async (
  context: CommandContext,
  folder: string,
  { example }: { readonly example: Example },
): Promise<boolean> => {
  const files = await runJob(context, init(folder, example));
  const next = folder === "." ? 'Next, "titer run".' : `Next, go into ${folder} and type "titer run".`;
  const lines = [
    `Wrote the ${example} example:`,
    ...files.map((file) => `  ${file}`),
    "",
    `${next} It needs no network and no key.`,
  ];
  print(context, lines.join("\n"));
  return true;
};
