import { expect, test } from "vitest";
import { jsonl } from "../../support/declared.ts";
import { folder } from "../../support/folder.ts";
import { runInProcess } from "../../support/in-process.ts";

const onboarded = (name: string, content: string) =>
  runInProcess(["onboard", name, "--yes", "--json"], folder({ [name]: content }).root, {});

const troubleWith = async (row: (index: number) => object): Promise<string> => {
  const rows = [0, 1, 2, 3].map((index) => ({ question: `What is case ${index}?`, ...row(index) }));
  return JSON.parse((await onboarded("rows.jsonl", jsonl(rows))).stdout).trouble.join("\n");
};

const DRUGS = ["Aspirin", "Heparin", "Warfarin", "Alteplase"];

test.each([
  [
    /"Lower Limit" and "Upper Limit".*medcalc_bench_accuracy_corrected/,
    (i) => ({ answer: 10 + i, Category: "lab", "Lower Limit": 9 + i, "Upper Limit": 11 + i }),
  ],
  [/"min_value" and "max_value".*tolerance/, (i) => ({ answer: 10 + i, min_value: 9, max_value: 15 })],
  [/JSON object or list in 4 instances/, (i) => ({ answer: [{ drug: DRUGS[i] }, { drug: "none" }] })],
  [/several sentences, in 4 instances/, (i) => ({ answer: `Stop ${DRUGS[i]}. Call us.` })],
  [/several sentences, in 1 instance \(id2\)/, (i) => ({ answer: i === 2 ? "No. Take 5 mg." : DRUGS[i] })],
  [
    /"answer_idx" and "answer" disagree about the answer in 1 row \(3\)/,
    (i) => ({ options: DRUGS, answer_idx: "ABCD"[i], answer: DRUGS[i === 2 ? 0 : i] }),
  ],
  [
    /"answer" and "answer_text" disagree about the answer in 1 row \(2\)/,
    (i) => ({ options: DRUGS, answer: "ABCD"[i], answer_text: i === 1 ? "Insulin" : DRUGS[i] }),
  ],
])("onboard warns: %s", async (warning, row) => {
  expect(await troubleWith(row)).toMatch(warning);
});

test.each([
  (i) => ({ answer: ["E. coli", "St. John's wort", "2.5 mg p.o.", "[1, 5]"][i] }),
  (i) => ({ options: DRUGS, answer: DRUGS[i], answer_idx: i, solution: "Because of the history.", pred: "A" }),
])("sound answers get no warning: %#", async (row) => {
  expect(await troubleWith(row)).toBe("No split is marked in the data, so every row is scored.");
});

test("advice names onboard's flags, and leaves the rest of its words alone", async () => {
  const byColumn = { question: { 0: "Why?", 1: "How?" }, answer: { 0: "So", 1: "Thus" } };
  const { stderr } = await onboarded("rows.json", JSON.stringify(byColumn));
  expect(stderr).toContain('orient="records". If its values are the rows, set --records to');
});
