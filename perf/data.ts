// Real data, and the rows that every tool is given.
import { closeSync, existsSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { answerTo } from "./replies.ts";

export const REPOSITORY = fileURLToPath(new URL("..", import.meta.url));

const readMirrored = (path: string): unknown => {
  const data = process.env.TITER_TEST_DATA ?? join(REPOSITORY, "../shared/data");
  const file = join(data, "mirror/raw.githubusercontent.com", path);
  if (!existsSync(file))
    throw new Error(`${file} is missing. Download https://raw.githubusercontent.com/${path}, or set TITER_TEST_DATA.`);
  return JSON.parse(readFileSync(file, "utf8"));
};

export const aciBenchNotes = (): string[] =>
  ["train_full", "clinicalnlp_taskB_test1_full", "clef_taskC_test3_full", "clinicalnlp_taskC_test2_full"].flatMap(
    (name) => {
      const path = `wyim/aci-bench/e75b383172195414a7a68843ec4876e83e5409f7/data/challenge_data_json/${name}.json`;
      return (readMirrored(path) as { data: { tgt: string }[] }).data.map(({ tgt }) => tgt);
    },
  );

export interface Row {
  /** The number is in the prompt, so that no two rows make the same request. */
  readonly number: number;
  readonly context: string;
  readonly question: string;
  readonly correct_answer: string;
}

type Item = { QUESTION: string; CONTEXTS: string[]; final_decision: string };

/** PubMedQA's 1,000 labelled items, repeated as often as needed. */
export const pubMedQaRows = (count: number, first = 0): Row[] => {
  const path = "pubmedqa/pubmedqa/1f00b98d5cc626844bf8c4ca513b6e62c40071ec/data/ori_pqal.json";
  const items = Object.values(readMirrored(path) as Record<string, Item>).map((item) => ({
    context: item.CONTEXTS.join("\n"),
    question: item.QUESTION,
    correct_answer: item.final_decision,
  }));
  return Array.from({ length: count }, (_, index) => {
    const item = items[(first + index) % items.length];
    if (item === undefined) throw new Error(`${path} has no items.`);
    return { number: first + index, ...item };
  });
};

export const TEMPLATE = "Case {number}.\n{context}\n\nQuestion: {question}\nAnswer yes, no or maybe.";
export const MAX_TOKENS = 8;

/** A benchmark file that HELM and Titer both read. */
export const DEFINITION = {
  name: "pubmed",
  description: "PubMedQA's questions, numbered.",
  prompt_file: "prompt.txt",
  dataset_file: "data.csv",
  max_tokens: MAX_TOKENS,
  metrics: [{ name: "exact_match" }],
};

export const promptOf = (row: Row): string => TEMPLATE.replace(/\{(\w+)\}/g, (_, name: keyof Row) => `${row[name]}`);

export const exactMatchOf = (rows: readonly Row[]): number =>
  rows.filter((row) => row.correct_answer === answerTo(row.number)).length / rows.length;

const COLUMNS = ["number", "context", "question", "correct_answer"] as const;

export const writeCsv = (path: string, rows: Iterable<Row>): void => {
  const file = openSync(path, "w");
  writeSync(file, `${COLUMNS.join(",")}\n`);
  for (const row of rows)
    writeSync(file, `${COLUMNS.map((name) => `"${`${row[name]}`.replaceAll('"', '""')}"`).join(",")}\n`);
  closeSync(file);
};
