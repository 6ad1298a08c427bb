// MedCalc-Bench: whether a number, a date or a duration is within the row's limits.
import { floatOf, withAsciiDigits } from "../../../base/python.ts";
import { correctedFormOf, defineMetric, type InstanceMetric, type OpenMetric } from "../metric.ts";

const [CATEGORY, LOWER, UPPER] = ["Category", "Lower Limit", "Upper Limit"];

/** Reads a text as a number. It gives NaN if it can't, and NaN is never within the limits. */
type Reader = (text: string) => number;

const daysBy =
  (pattern: RegExp): Reader =>
  (text: string): number => {
    const [, weeks, days] = pattern.exec(withAsciiDigits(text)) ?? [];
    return 7 * Number(weeks) + Number(days);
  };

const tupleDays = daysBy(/^\('(\d+) weeks', '(\d+) days'\)/);
const anyDays = daysBy(/^[('"\s]*(\d+)\s*weeks?['",\s]*(?:and\s+)?(\d+)\s*days?\b/i);

/** Python's %m/%d/%Y, which takes other scripts' digits in some places. */
const DATE = /^(\d\d?)\/([12]\p{Nd}|[\d ]?\d)\/(\p{Nd}{4})$/u;

const dateOf: Reader = (text) => {
  const [, month, day, year] = (DATE.exec(text) ?? []).map(floatOf);
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, day);
  return date.getUTCMonth() + 1 === month ? date.getTime() : Number.NaN;
};

const score: OpenMetric["score"] = ({ instance: { fields, correct }, reply }) => {
  const isWithin = (read: Reader): boolean =>
    read(fields[LOWER] ?? "") <= read(reply) && read(reply) <= read(fields[UPPER] ?? "");
  const [category = "", gold] = [fields[CATEGORY], correct ?? ""];
  const isDuration = !Number.isNaN(tupleDays(gold));
  const asInHelm = (): boolean => {
    if (["risk", "severity", "diagnosis"].includes(category)) return reply === gold;
    if (category === "date") return isWithin(isDuration ? tupleDays : dateOf);
    return ["physical", "dosage conversion"].includes(category) && isWithin(floatOf);
  };
  return {
    medcalc_bench_accuracy: Number(asInHelm()),
    medcalc_bench_accuracy_corrected: Number(reply === gold || [floatOf, dateOf, anyDays].some(isWithin)),
  };
};

export const medcalc: InstanceMetric = defineMetric({
  kind: "instance",
  name: "medcalc",
  group: "benchmark",
  direction: "higher",
  range: [0, 1],
  scores: {
    medcalc_bench_accuracy: "The reply is the right score, or a number or date within the row's limits.",
    medcalc_bench_accuracy_corrected: correctedFormOf("medcalc_bench_accuracy"),
  },
  fields: [CATEGORY, LOWER, UPPER],
  open: () => ({ score }),
});
