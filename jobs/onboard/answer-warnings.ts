// Warns if a data source has other fields about the answer that the draft would ignore or contradict.
import * as Either from "effect/Either";
import { counted, listed, quoted } from "../../base/wording.ts";
import { rightOption } from "../../stages/instances/choices.ts";
import { medcalc } from "../../stages/metric/built-in/medcalc.ts";
import { ANSWER_FORMS, type AnswerForm } from "../../stages/task.ts";
import { ANSWER_NAMES, LIMIT_NAMES, looksLikeModelOutput, RESTATED_ANSWER_NAMES } from "./field-names.ts";
import { matchingFields, type RowData } from "./fields.ts";
import { optionsByRow } from "./guess-options.ts";
import { answersAt, type Proposal } from "./propose.ts";

const unusedLimits = ({ task, fields, input }: Proposal, { columns }: RowData): string[] => {
  const limits = matchingFields(fields, LIMIT_NAMES).filter(
    ({ name, filled }) => !input.includes(name) && filled.some((cell) => /\d/.test(cell)),
  );
  if (limits.length === 0 || ["multiple_choice", "open_ended", "extraction"].includes(task ?? "")) return [];
  const fix = medcalc.fields?.every((name) => columns.includes(name))
    ? 'To score by the limits, set "metrics: [{ name: medcalc_bench_accuracy_corrected }]".'
    : 'Give value_match a "tolerance", or score by those fields with a plug-in\'s metric.';
  const names = listed(limits.map(({ name }) => quoted(name)));
  return [`The draft doesn't use ${names}, so a reply that is within the limits but not exact is scored wrong. ${fix}`];
};

/** Many data sets give each answer twice, such as by its letter and by its text. */
const disagreements = ({ fields, options, input, answer, forms }: Proposal, data: RowData): string[] => {
  if (answer === undefined || options.length === 0) return [];
  const choices = optionsByRow(options, data);
  const pick = (cells: readonly string[], form: AnswerForm | null): (string | null)[] =>
    cells.map((cell, row) => Either.getOrNull(rightOption(cell, choices[row] ?? [], form)));
  const scored = pick(answersAt(answer, data), forms[0] ?? null);
  const isUsed = (name: string): boolean =>
    [answer, ...options, ...input].some((path) => path === name || path.startsWith(`${name}.`));

  return matchingFields(fields, [...ANSWER_NAMES, ...RESTATED_ANSWER_NAMES])
    .filter(({ name }) => !isUsed(name) && !name.split(".").some(looksLikeModelOutput))
    .flatMap(({ name }) => {
      const cells = answersAt(name, data);
      const compared = [...cells.keys()].filter((row) => cells[row] !== "" && scored[row] !== null);
      // A field that seldom names an option, such as an explanation, is not a second copy of the answer.
      const [rows = []] = ANSWER_FORMS.map((form) => pick(cells, form))
        .filter((picked) => 2 * compared.filter((row) => picked[row] !== null).length >= compared.length)
        .map((picked) => compared.filter((row) => picked[row] !== scored[row]))
        .sort((a, b) => a.length - b.length);
      if (rows.length === 0) return [];
      const numbers = listed(
        rows.map((row) => String(row + 1)),
        4,
      );
      return `${quoted(answer)} and ${quoted(name)} disagree about the answer in ${counted(rows.length, "row")} (${numbers}). ${quoted(answer)} is scored, so check which is right.`;
    });
};

export const answerWarnings = (proposal: Proposal, data: RowData): string[] => [
  ...unusedLimits(proposal, data),
  ...disagreements(proposal, data),
];
