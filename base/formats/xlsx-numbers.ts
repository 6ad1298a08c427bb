// A sheet stores numbers, dates and times all as numbers. This turns each into the text that the user typed or saw.
import { format, getFormatDateInfo, isDateFormat, isPercentFormat, isValidFormat } from "numfmt";

interface Shown {
  readonly text: string;
  /** Set if the cell's format hides digits. The text then has more digits than the sheet shows. */
  readonly hiddenDigits?: boolean;
}

const DAY_MS = 86_400_000;
const EXCEL_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
const DAYS_FROM_1900_TO_1970 = 25_569;
const DAYS_FROM_1900_TO_10000 = 2_958_466;
/** Excel counts a 29 February 1900, although that day did not exist. */
const FALSE_LEAP_DAY = 60;

/** The number formats that a workbook refers to by id, without defining them. */
const BUILT_IN: Readonly<Record<number, string>> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  18: "h:mm",
  19: "h:mm:ss",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  32: "h:mm",
  33: "h:mm:ss",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};

const isBuiltInDate = (id: number): boolean =>
  (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);

export const builtInFormat = (id: number): string => BUILT_IN[id] ?? (isBuiltInDate(id) ? "yyyy-mm-dd" : "General");

const WITHOUT_EXPONENT = new Intl.NumberFormat("en-US", { useGrouping: false, maximumSignificantDigits: 17 });

const withoutExponent = (value: number): string =>
  /e-1?\d$/.test(String(value)) ? WITHOUT_EXPONENT.format(value) : String(value);

/** Rounds to 15 digits as Excel does, so that 0.1 + 0.2 is 0.3. */
const roundLikeExcel = (value: number): number => Number(value.toPrecision(EXCEL_DIGITS));

const significantDigits = (text: string): string => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

const isoDate = (serial: number, pattern: string, countsFrom1904: boolean): string => {
  const { year, month, day, hours, minutes, seconds } = getFormatDateInfo(pattern);
  const hasDate = year || month || day;
  const days = countsFrom1904 ? serial + DAYS_FROM_1900_TO_1904 : serial + (serial < FALSE_LEAP_DAY ? 1 : 0);
  const timestamp = new Date(Math.round((days - DAYS_FROM_1900_TO_1970) * DAY_MS)).toISOString();
  const [date = "", clock = ""] = timestamp.replace(/(\.000)?Z$/, "").split("T");
  if (hasDate) return hours || minutes || clock !== "00:00:00" ? `${date}T${clock}` : date;
  const time = seconds ? clock : clock.replace(/:00$/, "");
  const wholeHours = Math.floor(Math.round(serial * DAY_MS) / (DAY_MS / 24));
  return `${String(wholeHours).padStart(2, "0")}${time.slice(2)}`;
};

interface StoredNumber {
  readonly stored: string;
  readonly pattern: string;
  readonly isFormula: boolean;
  readonly countsFrom1904: boolean;
}

export const shownNumber = ({ stored, pattern, isFormula, countsFrom1904 }: StoredNumber): Shown => {
  const value = isFormula ? roundLikeExcel(Number(stored)) : Number(stored);
  // A program may write an integer with more digits than a double holds.
  const general = /^-?\d+$/.test(stored) || !Number.isFinite(value) ? stored : withoutExponent(value);
  if (/^(general|@|)$/i.test(pattern) || !Number.isFinite(value) || !isValidFormat(pattern)) return { text: general };
  if (isDateFormat(pattern)) {
    return { text: value >= 0 && value < DAYS_FROM_1900_TO_10000 ? isoDate(value, pattern, countsFrom1904) : general };
  }
  const text = format(pattern, value, { nbsp: false }).trim();
  const keepsSign = value >= 0 || /[-−(]/.test(text);
  const digits = text.replace(/\D/g, "");
  if (keepsSign && digits !== "" && digits.includes(significantDigits(general))) return { text };
  return {
    text: isPercentFormat(pattern) ? `${withoutExponent(roundLikeExcel(value * 100))}%` : general,
    hiddenDigits: value !== 0,
  };
};
