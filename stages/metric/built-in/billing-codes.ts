// The overlap between the ICD-10 codes in a reply and those in its reference.
import { correctedFormOf, defineMetric, type InstanceMetric, type OpenMetric } from "../metric.ts";

// These patterns imitate Python's \b and \d, which match the letters and digits of every script.
const WORD = String.raw`[\p{L}\p{N}_]`;
const EDGE = `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;
const HELM_CODE = new RegExp(String.raw`${EDGE}[A-Z]\p{Nd}{1,3}(?:\.\p{Nd}{1,4})?\.?${EDGE}`, "gu");

// B12 is the vitamin: ICD-10 has no such category.
const DIAGNOSIS = String.raw`(?!B12\b)[A-Z]\d[\dA-Z](?:\.?[\dA-Z]{1,4})?`;
// A procedure code has seven characters, and never I or O. Requiring a digit or ZZ tells it from a word in capitals.
const PROCEDURE = String.raw`(?=[A-Z]{0,6}(?:\d|ZZ))[\dBCDFGHX][\dA-HJ-NP-Z]{6}`;
const WHOLE_CODE = new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${DIAGNOSIS}|${PROCEDURE})(?![\p{L}\p{N}])`, "gu");

const helmCodes = (text: string): Set<string> =>
  new Set((text.replaceAll("**", "").match(HELM_CODE) ?? []).map((code) => code.replace(/\.$/, "")));

const wholeCodes = (text: string): Set<string> =>
  new Set((text.replaceAll("**", "").match(WHOLE_CODE) ?? []).map((code) => code.replace(".", "")));

const overlap = (gold: ReadonlySet<string>, given: ReadonlySet<string>, suffix: string): Record<string, number> => {
  const shared = [...given].filter((code) => gold.has(code)).length;
  return {
    [`mimiciv_billing_code_f1${suffix}`]: shared && (2 * shared) / (gold.size + given.size),
    [`mimiciv_billing_code_precision${suffix}`]: shared && shared / given.size,
    [`mimiciv_billing_code_recall${suffix}`]: shared && shared / gold.size,
  };
};

const score: OpenMetric["score"] = ({ instance: { correct, also = [] }, reply }) => {
  const gold = [correct ?? "", ...also].join(",");
  return {
    ...overlap(helmCodes(gold), helmCodes(reply), ""),
    ...overlap(wholeCodes(gold), wholeCodes(reply), "_corrected"),
  };
};

export const billingCodes: InstanceMetric = defineMetric({
  kind: "instance",
  name: "billing_codes",
  group: "benchmark",
  direction: "higher",
  range: [0, 1],
  scores: {
    mimiciv_billing_code_f1: "F1 between the reply's ICD codes and the right ones, per note.",
    mimiciv_billing_code_precision: "The share of the reply's ICD codes that are right, per note.",
    mimiciv_billing_code_recall: "The share of the right ICD codes that the reply has, per note.",
    mimiciv_billing_code_f1_corrected: correctedFormOf("mimiciv_billing_code_f1"),
    mimiciv_billing_code_precision_corrected: correctedFormOf("mimiciv_billing_code_precision"),
    mimiciv_billing_code_recall_corrected: correctedFormOf("mimiciv_billing_code_recall"),
  },
  open: () => ({ score }),
});
