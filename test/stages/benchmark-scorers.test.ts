import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { billingCodes } from "../../stages/metric/built-in/billing-codes.ts";
import { medcalc } from "../../stages/metric/built-in/medcalc.ts";
import { medec } from "../../stages/metric/built-in/medec.ts";
import { sct } from "../../stages/metric/built-in/sct.ts";
import type { InstanceMetric } from "../../stages/metric/metric.ts";
import { csv, study } from "../support/study.ts";

/** In the order of the scorer's metrics. */
const values = async (scorer: InstanceMetric, correct: string, reply: string, fields = {}) => {
  const { score } = await scorer.open(undefined);
  const scored = await score({ instance: { id: "id0", fields, correct, incorrect: [] }, input: "", reply });
  return scorer.metrics.map((metric) => scored[metric]);
};

test.each([
  ["CORRECT", "CORRECT", [1, 1, 1, 1]],
  ["CORRECT", "**Correct.**", [0, 0, 1, 1]],
  ["CORRECT", "Correct dose: 5 mg", [0, 0, 0, 0]],
  ["4 It is flu.", "4 It is a cold.", [1, 0, 1, 1]],
  ["4 It is flu.", "Sentence ID: 5", [1, 0, 1, 0]],
  ["4 It is flu.", "45-year-old with flu", [1, 0, 0, 0]],
  ["4 It is flu.", "CORRECT.", [1, 0, 0, 0]],
  ["4 It is flu.", "", [1, 0, 0, 0]],
])("MEDEC scores %j against %j", async (correct, reply, expected) => {
  expect(await values(medec, correct, reply)).toEqual(expected);
});

const TERM = "('3 weeks', '1 days')";

test.each([
  ["physical", "9.5", "10.5", "1_0.5", [1, 1]],
  ["physical", "0", "10.5", "", [0, 0]],
  ["physical", "9.5", "10.5", "0xA", [0, 0]],
  ["lab", "9.5", "10.5", "10", [0, 1]],
  ["risk", "4", "4", "4.0", [0, 1]],
  ["date", "03/01/2021", "03/01/2021", "3/1/2021", [1, 1]],
  ["date", "03/01/2021", "03/01/2021", "2/29/2021", [0, 0]],
  ["date", TERM, TERM, "('2 weeks', '8 days').", [1, 1]],
  ["date", TERM, TERM, "(3 weeks, 1 day)", [0, 1]],
])("MedCalc scores %s from %s to %s against %j", async (Category, lower, upper, reply, expected) => {
  const fields = { Category, "Lower Limit": lower, "Upper Limit": upper };
  expect(await values(medcalc, lower, reply, fields)).toEqual(expected);
});

test.each([
  ["S72.001A", "S72.101D", [1, 1, 1, 0, 0, 0]],
  ['["E11.65","0DTJ4ZZ"]', "**E1165**, 0DTJ4ZZ. Vitamin B12 CHECKED", [0, 0, 0, 1, 1, 1]],
  ["I10,J45.909,Z79.4", "I10. I10", [0.5, 1, 1 / 3, 0.5, 1, 1 / 3]],
  ["[]", "", [0, 0, 0, 0, 0, 0]],
])("billing codes %s against %j", async (correct, reply, expected) => {
  expect(await values(billingCodes, correct, reply)).toEqual(expected);
});

test.each([
  ["Rating: +1\nSince", [1, 1, 1, 1]],
  ["Rating: -2", [0, 0, 0, 0]],
  ["Rating: 1.0", [0.5, 1, 1, 1]],
  ["Rating: 2", [0, 0, 0.25, 1]],
  ["**Rating:** +1", [0, 0, 1, 1]],
  ["Rating: +10", [0, 0, 0, 0]],
  ["+2", [0, 0, 0.25, 1]],
])("a script concordance test scores %j", async (reply, expected) => {
  expect(await values(sct, "+1", reply, { expert_distribution: "[0,1,2,4,1]" })).toEqual(expected);
});

test("SCT-Bench's loader counts the bytes and rows that it leaves out", async () => {
  const rows =
    "sct_stem,question,additional_info,-2,-1,0,1,2\r\nCough\xff,Flu,Fever,0,0,1,3,3\r\nRash,,Itch,1,0,0,0,0\r\n";
  const project = await study({
    files: { "data.csv": Buffer.from(rows, "latin1"), "prompt.txt": "{sct_stem}|{question}" },
    benchmark: { loader: "helm.sct", answer: "rating", metrics: [{ name: "sct_score" }] },
    behaviour: () => "Rating: 0",
  });
  const result = await project.run();
  expect(result.scores.sct_score).toMatchObject({ mean: 1 / 3, n: 1 });
  expect(project.server.take()[0].prompt).toBe("Cough|Flu\n");
  expect(JSON.stringify(project.manifest(result))).toMatch(/1 byte left out.*1 row left out/);
});

test("the command scores SQL on a user's own database, and the result verifies from a bundle", async () => {
  const database = new Database(":memory:").exec(
    "CREATE TABLE stays (day, sao2); INSERT INTO stays VALUES ('2105-03-01', 97)",
  );
  const thisYear = "select sao2 from stays where strftime('%y',day) = strftime('%y',current_time)";
  const cases = [
    // The reply, the reference, whether it can't be answered, and its parameters.
    ["```sql\nSELECT 97.0;\n```", "select sao2 from stays", "false", ""],
    ["SELECT sao2 FROM stays WHERE day > date('now', '-1 year')", thisYear, "false", '{"a":1}'],
    ["SELECT 1", "select count(*) from stays where sao2 between sao2_lower and sao2_upper", "false", ""],
    ["", "select 1 where 0", "false", ""],
    ["", "null", "true", ""],
    ['""', "null", "true", ""],
    ["DROP TABLE stays", "null", "true", ""],
  ];
  const project = await study({
    files: {
      "stays.db": database.serialize(),
      "data.csv": csv([
        ["question", "correct_answer", "is_impossible", "value"],
        ...cases.map(([, ...cells], index) => [`${index}`, ...cells]),
      ]),
    },
    benchmark: {
      access: "public",
      metric_source: { path: "stays.db" },
      metrics: [{ name: "ehr_sql_execution_accuracy" }],
    },
    behaviour: ({ prompt }) => cases[Number(/\d/.exec(prompt))][0],
  });
  const [{ scores }] = (await project.json("run")).runs;
  const counts = Object.keys(scores).map((metric) => [metric, Math.round(scores[metric].mean * cases.length)]);
  expect(Object.fromEntries(counts)).toMatchObject({
    ehr_sql_execution_accuracy: 3,
    ehr_sql_query_validity: 3,
    ehr_sql_precision_answerable: 3,
    ehr_sql_total_predicted_answerable: 5,
    ehr_sql_total_ground_truth_answerable: 4,
    ehr_sql_execution_accuracy_corrected: 5,
    ehr_sql_answerability_accuracy: 5,
  });
  expect(await project.json("bundle", "-o", "bag")).toMatchObject({ code: 0 });
  expect(await project.json("verify", "bag")).toMatchObject({ code: 0 });

  project.write("stays.db", database.exec("UPDATE stays SET sao2 = 80").serialize());
  expect((await project.run()).scores.ehr_sql_execution_accuracy.mean).toBeCloseTo(2 / 7);
});
