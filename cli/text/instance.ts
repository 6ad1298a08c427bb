// What `titer explain --instance` prints.
import type { InstanceDetail, TrialDetail } from "../../manifests/audit/instance.ts";
import { withoutBase64 } from "../../manifests/audit/instance.ts";
import type { Reply } from "../../models/reply.ts";
import { indented } from "./tree.ts";

/** The bar shows where a row's or a model's text starts and ends. */
export const quotation = (text: string): string[] => indented(text, "  │ ");

export const promptSections = (before: InstanceDetail["before"], prompt: string | null): string[][] => [
  ...before.map(({ role, content }) => [
    role === "system" ? "System prompt" : `Earlier turn (${role})`,
    ...quotation(content),
  ]),
  ...(prompt === null ? [] : [["Prompt", ...quotation(prompt)]]),
];

const pairs = (values: Readonly<Record<string, unknown>>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${value}`)
    .join(", ");

const replySections = (reply: Reply): string[][] =>
  [reply, ...(reply.others ?? [])].flatMap(({ outcome, text, reasoning, logprobs }, index) => {
    const logprob = logprobs?.reduce((sum, [, value]) => sum + value, 0);
    const facts = [
      outcome,
      reply.served && `served by ${reply.served}`,
      logprob !== undefined && `log-probability ${logprob.toFixed(3)}`,
    ];
    return [
      ...(reasoning ? [["Reasoning", ...quotation(reasoning)]] : []),
      [
        `${index === 0 ? "Reply" : `Completion ${index + 1}`} (${facts.filter(Boolean).join(", ")})`,
        ...quotation(text),
      ],
    ];
  });

const trialSections = ({ reply, answers, verdicts, values }: TrialDetail, hasText: boolean): string[][] => [
  ...(reply ? replySections(reply) : hasText ? [["No reply was recorded."]] : []),
  ...(answers ?? []).map((answer) => ["Scored up to the stop sequence", ...quotation(answer)]),
  ...verdicts.map(({ judge, state, scores, fault, replies }) => [
    `Verdict of ${judge}: ${scores ? pairs(scores) : state}${fault ? ` (${fault})` : ""}`,
    ...replies.flatMap((text, attempt) => [
      ...(replies.length > 1 ? [`  Attempt ${attempt + 1}`] : []),
      ...(text === null ? [] : quotation(text)),
    ]),
  ]),
  [`Values: ${pairs(values) || "none"}`],
];

export const instanceText = ({
  name,
  id,
  row,
  before,
  prompt,
  trials,
}: InstanceDetail & { readonly name: string }): string =>
  [
    [`${name}, instance ${id}`],
    row
      ? ["Row", ...Object.entries(row).flatMap(([column, cell]) => [`  ${column}`, ...quotation(withoutBase64(cell))])]
      : ["This store lacks the instance's text."],
    ...promptSections(before, prompt),
    ...trials.flatMap((trial, index) => [
      ...(trials.length > 1 ? [[`Trial ${index + 1} of ${trials.length}`]] : []),
      ...trialSections(trial, row !== null),
    ]),
  ]
    .map((section) => section.join("\n"))
    .join("\n\n");
