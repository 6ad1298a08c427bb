// `titer gate`: the verdict of each gate, as Markdown for a pull request.
import { markdownText } from "../../base/escaping.ts";
import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { gate } from "../../jobs/gate/gate.ts";
import type { GateReport, GateResult } from "../../report/library-types.ts";
import { scorePhrase } from "../../report/score-text.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

/** GitHub notifies whoever is named after an "@", even an escaped one. A zero-width space stops that. */
const asText = (text: string): string => markdownText(text).replace(/(?<![A-Za-z0-9])@/g, "@&#8203;");

const tableRow = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

const HEADINGS = ["Gate", "Run", "Result", "Metric", "Score", "Reason"];

const gateRow = ({ ok, run, manifest, metric, score, reason }: GateResult): string =>
  tableRow([
    ok ? "Passed" : "**Failed**",
    ...[run, manifest && shortId(manifest), metric, score && scorePhrase(score), reason].map((cell) =>
      asText(cell ?? "–"),
    ),
  ]);

const gateMarkdown = ({ ok, gates }: GateReport): string => {
  const count = gates.filter((each) => each.ok === ok).length;
  const caveats = new Set(
    gates.flatMap(({ run, caveats }) => caveats.map((caveat) => `- Caveat on ${asText(`${run}: ${caveat}`)}`)),
  );
  return [
    `### Titer: ${count} of ${counted(gates.length, "gate")} ${ok ? "passed" : "failed"}`,
    "",
    tableRow(HEADINGS),
    tableRow(HEADINGS.map(() => "---")),
    ...gates.map(gateRow),
    ...(caveats.size > 0 ? ["", ...caveats] : []),
  ].join("\n");
};

export const gateCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const report = await runInProject(context, flags, (project) => gate(project, flags.suite));
  printResult(context, flags, report, gateMarkdown);
  return report.ok;
};
