// The readers on files that other people published.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { membersOf } from "../../base/formats/archive.ts";
import { childrenOf } from "../../base/formats/nested.ts";
import { read, readAt } from "../base/formats/files.ts";
import { aciBench, pubMedQa, SHARED_DATA } from "./peers.ts";

const shared = (path: string) => readAt(join(SHARED_DATA, path), path);
const GITHUB = "mirror/raw.githubusercontent.com";
const SPECTRUM = "formats/csv-spectrum";

test.each(readdirSync(join(SHARED_DATA, SPECTRUM, "csvs")))("csv-spectrum's %s", async (name) => {
  const { columns, rows } = await shared(`${SPECTRUM}/csvs/${name}`);
  const expected = [
    JSON.parse(readFileSync(join(SHARED_DATA, SPECTRUM, "json", name.replace(/csv$/, "json")), "utf8")),
  ].flat();
  // The suite's own answer has another phone number than its CSV file.
  if (name === "location_coordinates.csv") expected[0]["Contact Phone Number"] = "2095257564";
  expect({ columns, rows }).toEqual({ columns: Object.keys(expected[0]), rows: expected.map(Object.values) });
});

test.each([
  ["other/brainteaser/human_eval.xlsx", 102, ["header on row 2"]],
  ["other/brainteaser/human_val.xlsx", 102, ["header on row 2", "68 merged cells filled from above"]],
  ["mirror/github.com/abachaa/Medication_QA_MedInfo2019/raw/master/MedInfo2019-QA-Medications.xlsx", 690, []],
  [
    `${GITHUB}/abachaa/MEDEC/49c59dcba43a7af8717590a405b11a57f42b04df/MEDEC-MS/MEDEC-MS-TestSet-with-GroundTruth-and-ErrorType.csv`,
    597,
    ["328 rows of empty cells skipped"],
  ],
  ["other/medqa/medqa_input.jsonl", 1273, []],
])("%s has %i rows", async (path, count, inferred) => {
  const table = await shared(path);
  expect([table.rows.length, table.inferred]).toEqual([count, inferred]);
});

test("HEAD-QA's questions inherit their exam's fields", async () => {
  const { rows, records, columns } = await shared("other/headqa/HEAD_EN.json");
  const { exams } = JSON.parse(readFileSync(join(SHARED_DATA, "other/headqa/HEAD_EN.json"), "utf8"));
  const expected = Object.values(exams).flatMap(({ data, category, year, name }) =>
    data.map(({ qtext }) => [qtext, category, year, name]),
  );
  expect([rows.length, records]).toEqual([6765, "exams.*.data"]);
  expect(rows.map((row) => ["qtext", "category", "year", "name"].map((name) => row[columns.indexOf(name)]))).toEqual(
    expected,
  );
});

test("PubMedQA keeps the file's order, and its lists open", async () => {
  const { rows } = await shared(
    `${GITHUB}/pubmedqa/pubmedqa/1f00b98d5cc626844bf8c4ca513b6e62c40071ec/data/ori_pqal.json`,
  );
  const joined = (list: string) =>
    childrenOf(list)
      ?.map(([, cell]) => cell)
      .join("\n");
  expect(rows.map(([question, contexts]) => [question, joined(contexts)])).toEqual(
    pubMedQa().map(({ question, context }) => [question, context]),
  );
});

test("ACI-Bench's rows are found under data", async () => {
  const { rows } = await shared(
    `${GITHUB}/wyim/aci-bench/e75b383172195414a7a68843ec4876e83e5409f7/data/challenge_data_json/train_full.json`,
  );
  expect(rows).toEqual(aciBench().map(Object.values));
});

test("MMLU-Pro's zip holds 12,032 rows", async () => {
  const counts = [];
  for await (const { name, content } of membersOf(
    join(SHARED_DATA, "other/mmlu_pro/model_outputs_Llama-2-7b-hf_5shots.zip"),
    "",
  )) {
    counts.push((await read(await buffer(content), name)).rows.length);
  }
  expect(counts).toEqual([12_032]);
});
