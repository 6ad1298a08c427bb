// One instance in full, for `titer explain --instance`, and its prompt alone, for `titer check` and `titer onboard`.

import { ENDING_NOTES, turnHeading, turnText } from "../../base/transcript.ts";
import { formatBytes } from "../../base/wording.ts";
import type { ShownPrompt } from "../../jobs/onboard/check.ts";
import { type InstanceDetail, type TrialDetail, withoutBase64 } from "../../manifests/audit/instance.ts";
import type { Reply } from "../../models/reply.ts";
import { indented } from "./layout.ts";

/** The bar shows where a row's or a model's text starts and ends. */
const quotedLines = (text: string): string[] => indented(text, "  │ ");

const promptSections = (before: InstanceDetail["before"], prompt: string | null): string[][] => [
  ...before.map(({ role, content }) => [
    role === "system" ? "System prompt" : `Earlier turn (${role})`,
    ...quotedLines(content),
  ]),
  ...(!prompt ? [] : [["Prompt", ...quotedLines(prompt)]]),
];

const namedValuesText = (values: Readonly<Record<string, unknown>>): string =>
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
      ...(reasoning ? [["Reasoning", ...quotedLines(reasoning)]] : []),
      [
        `${index === 0 ? "Reply" : `Completion ${index + 1}`} (${facts.filter(Boolean).join(", ")})`,
        ...quotedLines(text),
      ],
    ];
  });

const simulatedSections = (prompts: Readonly<Record<string, string>> = {}): string[][] =>
  Object.entries(prompts).map(([speaker, text]) => [
    `Prompt of the ${speaker}, which the model is not sent`,
    ...quotedLines(text),
  ]);

const transcriptSections = ({ transcript, ending = "finished" }: TrialDetail): string[][] =>
  transcript
    ? [
        [
          "Transcript",
          ...transcript.flatMap((turn, index) => [`  ${turnHeading(turn, index)}`, ...quotedLines(turnText(turn))]),
          ...(ENDING_NOTES[ending] ? [ENDING_NOTES[ending]] : []),
        ],
      ]
    : [];

const trialSections = (
  { reply, answers, verdicts, values, not_applicable }: TrialDetail,
  hasText: boolean,
): string[][] => [
  ...(reply?.context ?? []).map((passage, index) => [`Retrieved passage ${index + 1}`, ...quotedLines(passage)]),
  ...(reply ? replySections(reply) : hasText ? [["No reply was recorded."]] : []),
  ...(answers ?? []).map((answer) => ["Scored up to the stop sequence", ...quotedLines(answer)]),
  ...verdicts.map(({ judge, state, scores, fault, replies }) => [
    `Verdict of ${judge}: ${scores ? namedValuesText(scores) : state}${fault ? ` (${fault})` : ""}`,
    ...replies.flatMap((text, call) => [
      ...(replies.length > 1 ? [`  Call ${call + 1}`] : []),
      ...(text === null ? [] : quotedLines(text)),
    ]),
  ]),
  [
    `Values: ${namedValuesText(values) || "none"}`,
    ...(not_applicable ? [`Not applicable: ${not_applicable.join(", ")}`] : []),
  ],
];

const allTrialsSections = (trials: InstanceDetail["trials"], hasText: boolean): string[][] =>
  trials.flatMap((trial, index) => [
    ...(trials.length > 1 ? [[`Trial ${index + 1} of ${trials.length}`]] : []),
    ...transcriptSections(trial),
    ...trialSections(trial, hasText),
  ]);

const cellLines = (cells: readonly (readonly [string, string])[]): string[] =>
  cells.flatMap(([column, cell]) => [`  ${column}`, ...quotedLines(withoutBase64(cell))]);

export const instanceText = ({
  name,
  id,
  row,
  before,
  prompt,
  simulated,
  trials,
  perturbed = [],
}: InstanceDetail & { readonly name: string }): string =>
  [
    [`${name}, instance ${id}`],
    row ? ["Row", ...cellLines(Object.entries(row))] : ["This store lacks the instance's text."],
    ...simulatedSections(simulated),
    // An episode's prompt is the first turn of its transcript.
    ...promptSections(before, trials[0]?.transcript ? null : prompt),
    ...allTrialsSections(trials, row !== null),
    ...perturbed.flatMap((variant) => [
      [
        `Under the perturbation ${variant.perturbation}`,
        ...cellLines(Object.entries(variant.row ?? {}).filter(([column, cell]) => cell !== row?.[column])),
      ],
      ...promptSections([], variant.prompt),
      ...allTrialsSections(variant.trials, true),
    ]),
  ]
    .map((section) => section.join("\n"))
    .join("\n\n");

export const examplePromptLines = ({ id, before, prompt, dialogue, media, answer }: ShownPrompt): string[] => [
  "",
  `Instance ${id}`,
  ...media.map(({ type, bytes }) => `Attached: ${type}, ${formatBytes(bytes)}`),
  ...simulatedSections(dialogue?.prompts).flat(),
  ...promptSections(before, prompt).flat(),
  ...(dialogue?.first_line ? ["First line", ...quotedLines(dialogue.first_line)] : []),
  ...(dialogue?.script ?? []).flatMap((turn, index) => [`Scripted turn ${index + 1}`, ...quotedLines(turn)]),
  ...(dialogue?.closing_question ? ["Closing question", ...quotedLines(dialogue.closing_question)] : []),
  ...(answer === null ? [] : ["Right answer", ...quotedLines(answer)]),
];
