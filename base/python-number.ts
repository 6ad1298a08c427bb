// Python's idea of a number, which HELM's scores depend on.
import { strip } from "./python-text.ts";

const DIGIT = /\p{Nd}/u;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = new RegExp(String.raw`^[+-]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?$`, "i");

/**
 * Replaces the digits of any script with 0 to 9, as Python does when it reads a number. Unicode keeps each script's
 * digits together and in order, so a digit's value is its position among them.
 */
export const withAsciiDigits = (text: string): string =>
  text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    const point = digit.codePointAt(0) ?? 0;
    let before = 0;
    while (DIGIT.test(String.fromCodePoint(point - before - 1))) before++;
    return String(before % 10);
  });

/** Python's `float(text)`. It is NaN where Python would raise an error, and for the words "inf" and "nan". */
export const floatOf = (text: string): number => {
  const plain = withAsciiDigits(strip(text));
  return FLOAT.test(plain) ? Number(plain.replaceAll("_", "")) : Number.NaN;
};
