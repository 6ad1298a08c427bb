// Turns a proposal into the keys of a benchmark file, and lists the problems that the user should know about.

import type { Access } from "../../base/access.ts";
import { portableName } from "../../base/escaping.ts";
import { INCORRECT_ANSWERS } from "../../base/formats/columns.ts";
import { findPath } from "../../base/formats/field-path.ts";
import type { Format } from "../../base/formats/table.ts";
import { fromData } from "../../base/marked-text.ts";
import { counted, listed, quoted } from "../../base/wording.ts";
import type { SourceEntry } from "../../benchmarks/schema/benchmark-file.ts";
import { answerWarnings } from "./answer-warnings.ts";
import { GROUP_NAMES, looksLikeModelOutput, matchingNames, REVEALING_NAMES, snakeCase } from "./field-names.ts";
import type { Preview } from "./preview.ts";
import type { Proposal } from "./propose.ts";
import type { Splits } from "./splits.ts";
import { extractionInstructions, guessPositiveLabel } from "./task-keys.ts";

/** The benchmark's name is included, because a bare "prompt.txt" could be confused with one in the working folder. */
export const templateFile = (name: string, role: "prompt" | "judge"): string => `${portableName(name)}-${role}.txt`;

export interface DraftSettings {
  readonly name: string;
  readonly access?: Access | undefined;
  readonly format?: Format | undefined;
  readonly records?: string | undefined;
  readonly instructions?: string | undefined;
  readonly promptSource?: string | undefined;
  readonly hasPrompt: boolean;
  readonly judges: readonly string[];
  readonly dimensions: readonly string[];
  readonly mediaSource: string | undefined;
}

interface InspectedSource {
  readonly entry: SourceEntry;
  readonly splits: Splits;
  readonly split: string | undefined;
  readonly preview: Preview;
  readonly proposal: Proposal;
}

export interface Draft {
  readonly keys: Readonly<Record<string, unknown>>;
  /** What each column is used as. */
  readonly uses: ReadonlyMap<string, string>;
  readonly trouble: readonly string[];
}

const DEFAULT_DIMENSIONS = ["accuracy", "completeness", "clarity"];
const MIN_INPUT_WORDS = 4;
const MAX_GROUPS = 30;

export const judgeTemplate = (hasReference: boolean): string =>
  [
    "Rate one quality of a response: its {dimension}.",
    "The task was:\n{QUESTION}",
    "The response was:\n{RESPONSE}",
    ...(hasReference ? ["A reference answer is:\n{GOLD_RESPONSE}"] : []),
    "Rate the response's {dimension} from 1 to 5, where 1 is very poor and 5 is excellent. Reply with the number alone.\n",
  ].join("\n\n");

const oneOrList = <A>(items: readonly A[]): A | readonly A[] | undefined => (items.length > 1 ? items : items[0]);

const literalGlob = (name: string): string => name.replace(/[\\*?[\]{}()!+@,|]/g, "\\$&");

const sourceKeys = ({ entry, splits }: InspectedSource): object => {
  const bySplit = [...splits.files].map(([split, names]) => ({
    ...entry,
    files: names.length > 1 ? `{${names.map(literalGlob).join(",")}}` : literalGlob(names[0] ?? ""),
    split,
  }));
  if (bySplit.length > 0) return { source: bySplit };
  return Object.keys(entry).join() === "path" ? { dataset_file: entry.path } : { source: entry };
};

export const juryEntry = ({ name: benchmark, judges, dimensions }: DraftSettings): object => ({
  name: "jury_score",
  prompt_file: templateFile(benchmark, "judge"),
  dimensions: dimensions.length > 0 ? dimensions : DEFAULT_DIMENSIONS,
  judges: (judges.length > 0 ? judges : ["MODEL"]).map((name) => ({ name })),
});

export const draftOf = (found: InspectedSource, settings: DraftSettings): Draft => {
  const { splits, split, preview, proposal } = found;
  const { fields, task, options, answer, forms, labels, labelled } = proposal;
  const trouble = answerWarnings(proposal, preview);
  const uses = new Map<string, string>();
  const use = (paths: readonly (string | undefined)[], role: string): void => {
    for (const column of paths.flatMap((path) => (path && findPath(path, preview.columns)?.column) || []))
      uses.set(column, [...new Set([uses.get(column), role].filter(Boolean))].join(" and "));
  };

  // A template slot must be a plain name. So a path into nested data is given a name under "fields".
  const added = new Map<string, string>();
  const slotFor = (path: string): string => {
    const target = findPath(path, preview.columns);
    if (target?.steps.length === 0 && !/[{}\n]/.test(target.column)) return target.column;
    let name = snakeCase(path) || "input";
    while (preview.columns.some((column) => snakeCase(column) === name)) name += "_text";
    added.set(name, path);
    return name;
  };
  const input = proposal.input.map(slotFor);
  use(proposal.input, "input");
  use(options, "options");
  use([answer], "answer");
  use([splits.field], "split");

  const filter = new Map<string, unknown>();
  const media: string[] = [];
  for (const { name, filled } of fields.filter(
    ({ name, shape }) => shape === "media" && preview.columns.includes(name),
  )) {
    if (settings.mediaSource !== undefined || splits.others.length > 0 || filled[0]?.includes(";base64,"))
      media.push(name);
    else if (filled.length < preview.rows.length) {
      filter.set(name, "");
      use([name], "filter");
      trouble.push(
        `${counted(filled.length, "row")} name a media file in ${quoted(name)}, and are left out. To score them, remove the filter and set "media" and "media_source".`,
      );
    } else
      trouble.push(
        `Every row names a media file in ${quoted(name)}, and none is sent. Set "media" and "media_source".`,
      );
  }
  use(media, "media");
  if (answer !== undefined && labelled > 0 && labelled < preview.rows.length) {
    filter.set(answer, { not: options.length > 0 ? ["", "-1"] : "" });
    trouble.push(`${counted(preview.rows.length - labelled, "row")} with no answer, left out by the filter.`);
  }

  const grouping = fields.filter(
    ({ name, shape, distinct, filled }) =>
      shape === "text" &&
      !uses.has(name) &&
      preview.columns.includes(name) &&
      !looksLikeModelOutput(name) &&
      distinct > 1 &&
      distinct <= MAX_GROUPS &&
      2 * distinct <= filled.length &&
      filled.length === preview.rows.length,
  );
  const groups = matchingNames(
    grouping.map(({ name }) => name),
    GROUP_NAMES,
  ).slice(0, 2);
  use(groups, "groups");

  const unread = fields.filter(
    ({ name, meanWords }) =>
      preview.columns.includes(name) &&
      !uses.has(name) &&
      name !== INCORRECT_ANSWERS &&
      meanWords >= MIN_INPUT_WORDS &&
      !looksLikeModelOutput(name) &&
      matchingNames([name], REVEALING_NAMES).length === 0,
  );
  if (unread.length > 0 && !settings.hasPrompt)
    trouble.push(
      `The model is not shown the text in ${fromData(listed(unread.map(({ name }) => quoted(name))))}. If it needs that, add it to "input".`,
    );
  if (splits.withoutSplit.length > 0)
    trouble.push(
      `Not read, as no split is in their names: ${fromData(listed(splits.withoutSplit))}. To score them, add a source.`,
    );
  if (labels?.includes("-1"))
    trouble.push('-1 is taken as a label. If it means that a row has none, remove it and add a "filter".');
  if (answer?.endsWith(".*")) trouble.push("The answer is a list, and any one of its items counts as right.");

  const isOpen = task === "open_ended";
  const hasJudges = settings.judges.length > 0;
  if (isOpen && !hasJudges)
    trouble.push("No judge is named, so only ROUGE scores it. For a jury, fill in the lines at the end.");
  const isBinary = task === "classification" && labels?.length === 2;
  const positive = isBinary ? guessPositiveLabel(labels) : undefined;
  if (isBinary && positive === undefined)
    trouble.push('For sensitivity and specificity, set "positive_label" to the label that counts as positive.');
  const listsKeys = task === "extraction" && !settings.hasPrompt && settings.instructions === undefined;
  const instructions = listsKeys ? extractionInstructions(proposal, preview) : settings.instructions;
  if (listsKeys && instructions === undefined)
    trouble.push('The model is not told which keys to give. Add "instructions" or "response_schema".');
  if (
    !settings.hasPrompt &&
    settings.instructions === undefined &&
    task !== "extraction" &&
    (task === "classification" || !proposal.input.some((path) => /question|qtext|query|prompt|instruction/i.test(path)))
  )
    trouble.push(
      'The standard format does not say what the task is. If the input doesn\'t either, add "instructions".',
    );
  if (/[?@]/.test(String(found.entry.url ?? "")))
    trouble.push("The URL is written below as it was given. If it holds a secret, download the file and use that.");
  if (!preview.isWhole) trouble.push(`Only the first ${counted(preview.rows.length, "row")} were looked at.`);

  const keys = {
    name: settings.name,
    access: settings.access,
    task,
    ...sourceKeys(found),
    format: settings.format,
    sheet: preview.sheet,
    header_row: preview.headerRow,
    records: settings.records ?? preview.records,
    split_field: splits.field,
    split,
    fields: added.size > 0 ? Object.fromEntries(added) : undefined,
    filter: filter.size > 0 ? Object.fromEntries(filter) : undefined,
    input: oneOrList(input),
    media: oneOrList(media),
    media_source: media.length > 0 ? settings.mediaSource : undefined,
    options: oneOrList(options),
    show_options: proposal.showsOptions ? false : undefined,
    labels,
    positive_label: positive,
    answer,
    answer_as: forms[0],
    group_by: oneOrList(groups),
    instructions,
    prompt_file: settings.hasPrompt ? templateFile(settings.name, "prompt") : undefined,
    prompt_source: settings.promptSource,
    metrics: isOpen
      ? [...(hasJudges ? [juryEntry(settings)] : []), ...(labelled > 0 ? [{ name: "rouge_l" }] : [])]
      : undefined,
  };
  return { keys, uses, trouble };
};
