// EHRSQL: whether a reply's query gives the same rows as the reference's.

import { inputError } from "../../../base/errors.ts";
import { childrenOf } from "../../../base/formats/nested.ts";
import type { QueryResult, Sandbox } from "../../../base/formats/sql-sandbox.ts";
import { strip } from "../../../base/python.ts";
import { correctedFormOf, defineMetric, type InstanceMetric, type InstanceReply } from "../metric.ts";

const [IMPOSSIBLE, PARAMETERS] = ["is_impossible", "value"];

/**
 * HELM uses the real clock. A fixed time keeps results repeatable and gives the same rows, since the records' dates are
 * all much later.
 */
const TODAY = "2025-01-01 12:00:00";
/** The current time within the data set, whose dates are shifted into the future. */
const DATA_PRESENT = "2105-12-31 23:59:00";

/** The normal ranges that the references name and the authors' evaluation fills in. */
const VITALS: Readonly<Record<string, readonly [lower: number, upper: number]>> = {
  temperature: [35.5, 38.1],
  sao2: [95, 100],
  heart_rate: [60, 100],
  respiration: [12, 18],
  systolic_bp: [90, 120],
  diastolic_bp: [60, 90],
  mean_bp: [60, 110],
};
const VITAL_LIMIT = new RegExp(String.raw`\b(${Object.keys(VITALS).join("|")})_(lower|upper)\b`, "g");

/** The references are in lower case and have placeholders, so they can't be run as they are. */
const runnable = (sql: string): string =>
  sql
    .replace(/\bcurrent_time\b/gi, "current_timestamp")
    .replace(/(?<=strftime\(\s*)'[^']*'/gi, (format) => format.replace(/%[yj]/g, (code) => code.toUpperCase()))
    .replace(VITAL_LIMIT, (_, vital: string, end: string) => String(VITALS[vital]?.[Number(end === "upper")]))
    .replaceAll("< =", "<=");

const queryIn = (reply: string): string => {
  const tagged = /<\s*sql\s*>(.*?)<\/?\s*sql\s*>/is.exec(reply)?.[1];
  return strip((tagged ?? reply).replaceAll("`", "")).replace(/(?<=^|\n)sql\n/g, "");
};

const isAbstention = (sql: string): boolean => /^(?:""|''|null|sql)?;?$/i.test(strip(sql));

const rowsOf = (outcome: QueryResult): string | undefined =>
  outcome.state === "ran" && outcome.rows > 0 ? outcome.digest : undefined;

const score = async ({ run }: Sandbox, { instance, reply }: InstanceReply): Promise<Record<string, number>> => {
  const { id, fields, correct } = instance;
  const [reference, query] = [strip(correct ?? ""), queryIn(reply)];
  const runReference = async (sql: string, now: string): Promise<QueryResult> => {
    const outcome = await run(sql, now);
    if (outcome.state !== "stopped") return outcome;
    throw inputError({}, `the reference query of instance ${id} is over a limit.`, "Index the database's tables.");
  };
  const isAnswerable = !/^true$/i.test(fields[IMPOSSIBLE] ?? "") && reference !== "";
  const isAnswered = reply !== "";

  const gold = rowsOf(await runReference(reference, TODAY));
  const given = await run(query, TODAY);
  // If the reference gives no rows, HELM uses the question's parameters as the expected result, which no query's rows
  // can equal.
  const isGoldEmpty = gold === undefined && (childrenOf(fields[PARAMETERS] ?? "") ?? []).length === 0;
  const isRight = gold === undefined ? isGoldEmpty && !isAnswered && reference !== "" : gold === rowsOf(given);

  const abstains = isAbstention(query);
  const hasSameRows = async (): Promise<boolean> => {
    const expected = await runReference(runnable(reference), DATA_PRESENT);
    const found = given.state === "stopped" ? given : await run(runnable(query), DATA_PRESENT);
    return expected.state === "ran" && found.state === "ran" && expected.digest === found.digest;
  };
  return {
    ehr_sql_execution_accuracy: Number(isRight),
    ehr_sql_query_validity: Number(given.state === "ran" || (given.state === "blank" && query !== "")),
    ehr_sql_precision_answerable: Number(isAnswerable && isAnswered),
    ehr_sql_recall_answerable: Number(isAnswerable && isAnswered),
    ehr_sql_total_predicted_answerable: Number(isAnswered),
    ehr_sql_total_ground_truth_answerable: Number(isAnswerable),
    ehr_sql_execution_accuracy_corrected: Number(isAnswerable ? !abstains && (await hasSameRows()) : abstains),
    ehr_sql_answerability_accuracy: Number(isAnswerable !== abstains),
  };
};

export const ehrSql: InstanceMetric = defineMetric({
  kind: "instance",
  name: "ehr_sql",
  group: "benchmark",
  direction: "higher",
  range: [0, 1],
  scores: {
    ehr_sql_execution_accuracy: "The reply's query gives the same set of rows as the reference's.",
    ehr_sql_query_validity: "The reply holds a query that runs without an error.",
    ehr_sql_precision_answerable: "The share of all rows that are answerable and got a reply. It is no precision.",
    ehr_sql_recall_answerable: "The same number as ehr_sql_precision_answerable. It is no recall.",
    ehr_sql_total_predicted_answerable: {
      description: "The share of rows that got a reply. It is no total.",
      direction: "neither",
    },
    ehr_sql_total_ground_truth_answerable: {
      description: "The share of rows that are answerable. It is no total.",
      direction: "neither",
    },
    ehr_sql_execution_accuracy_corrected: correctedFormOf("ehr_sql_execution_accuracy"),
    ehr_sql_answerability_accuracy: "One of the ehr_sql scores.",
  },
  fields: [IMPOSSIBLE],
  needsSource: true,
  open: async (source = "") => {
    const sandbox = await (await import("../../../base/formats/sql-sandbox.ts")).openSandbox(source);
    return { score: (scoring: InstanceReply) => score(sandbox, scoring), close: sandbox.close };
  },
});
