// `titer bundle`: archives a suite, and prints what the bundle holds.

import { rowFormatter } from "../../base/terminal-text.ts";
import { counted, formatBytes } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { bundle } from "../../jobs/export/bundle.ts";
import type { BundleReport } from "../../report/library-types.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const bundleText = ({
  id,
  path,
  suite,
  files,
  bytes,
  results,
  left_out,
  signature,
  head_to_head = [],
}: BundleReport): string => {
  const rows = results.map(({ name, manifest, text }) => [
    `  ${shortId(manifest)}`,
    name,
    text ? "with text" : "digests and numbers only",
  ]);
  return [
    `Wrote suite ${suite} to ${path}: ${counted(files, "file")}, ${formatBytes(bytes)}.`,
    ...rows.map(rowFormatter(rows, ["left", "left", "left"])),
    ...head_to_head.map((manifest) => `  ${shortId(manifest)}  a head-to-head comparison`),
    ...left_out.map((source) => `Left out, and cited by its digest: ${source}`),
    ...(left_out.length > 0
      ? ["The replies and transcripts are still in the bundle, and may quote what is left out."]
      : []),
    ...(signature ? [`Its signature is ${signature}. Publish the two together.`] : []),
    "",
    "Its id, to print in a paper:",
    id,
  ].join("\n");
};

export const bundleCommand = async (
  context: CommandContext,
  flags: CommonFlags & Parameters<typeof bundle>[1],
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => bundle(project, flags));
  printResult(context, flags, result, bundleText);
  return true;
};
