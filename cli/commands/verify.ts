// `titer verify`: checks a result or a bundle, and says what was proved and what was not.

import { shortId } from "../../cache/digest.ts";
import { verify } from "../../jobs/results/verify.ts";
import type { Findings, Verification, VerifyStatus } from "../../manifests/audit/verification.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const CONCLUSIONS: Readonly<Record<VerifyStatus, string>> = {
  verified: "Verified: the scores follow from the data and the recorded replies.",
  partial: "Verified in part: all that could be checked holds.",
  unchecked:
    "NOT VERIFIED: this store has too little to check. Point TITER_STORE at the one that made the result, or verify its bundle.",
  differs: "NOT VERIFIED: this release reads the recorded responses differently from the result.",
  failed: "FAILED: it is damaged, was altered, or is not signed as required.",
};

const LABELS = {
  failed: "FAILED",
  differs: "DIFFERS",
  proved: "proved",
  not_proved: "not proved",
  notes: "note",
} as const;

const findingLines = (findings: Findings): string[] =>
  (Object.keys(LABELS) as (keyof Findings)[]).flatMap((kind) =>
    findings[kind].map((text) => `  ${LABELS[kind].padEnd(10)}  ${text}`),
  );

const verifyText = (verification: Verification): string => {
  const { bundle, results, status, ok, limits } = verification;
  return [
    [...(bundle === null ? [] : [`Bundle ${bundle}`]), ...findingLines(verification)],
    ...results.map((result) => [`${result.name}  manifest ${shortId(result.manifest)}`, ...findingLines(result)]),
    ok ? ["No check can prove:", ...limits.map((limit) => `  ${limit}`)] : [],
    [CONCLUSIONS[status]],
  ]
    .filter((section) => section.length > 0)
    .map((section) => section.join("\n"))
    .join("\n\n");
};

export const verifyCommand = async (
  context: CommandContext,
  target: string,
  flags: CommonFlags & { readonly runPlugins?: boolean; readonly signers?: string; readonly fetch?: boolean },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) =>
    verify(project, target, flags.runPlugins === true, flags),
  );
  printResult(context, flags, result, verifyText);
  return result.ok;
};
