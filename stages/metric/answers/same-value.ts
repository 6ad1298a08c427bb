// Compares two short answers. It ignores how a value is written, but not its sign, decimals, comparator or unit.
import type { Tolerance } from "../../task.ts";

import { plainText } from "./plain-text.ts";

interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

const decimalOf = (numeral: string): Decimal => {
  const [mantissa = "", exponent = "0"] = numeral.split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
};

const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

/**
 * Whether a number is within either tolerance, the boundary included. It compares decimals exactly, because in binary
 * floating point 1.1 is more than 0.1 away from 1, and long integers lose their last digits.
 */
export const isWithin = (numeral: string, correct: string, { absolute, relative }: Tolerance): boolean => {
  if (absolute === Number.POSITIVE_INFINITY || relative === Number.POSITIVE_INFINITY) return true;
  const [value, target, share] = [decimalOf(numeral), decimalOf(correct), decimalOf(String(relative))];
  const margins = [
    decimalOf(String(absolute)),
    { digits: share.digits * magnitude(target.digits), exponent: share.exponent + target.exponent },
  ];
  const finest = Math.min(...[value, target, ...margins].map(({ exponent }) => exponent));
  const scaled = ({ digits, exponent }: Decimal): bigint => digits * 10n ** BigInt(exponent - finest);
  return margins.some((margin) => magnitude(scaled(value) - scaled(target)) <= scaled(margin));
};

/** A `number` is compared by value, a `quantity` within the tolerance, and the rest as written. */
type Token = { readonly kind: "word" | "code" | "symbol" | "number" | "quantity"; readonly text: string };

export const EXACTLY: Tolerance = { absolute: 0, relative: 0 };
const LONGEST_NUMERAL = 200;

const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/^(?:(?:the )?(?:final |correct )?answer(?: is\b ?:?| ?:) ?){1,2}/, ""],
  [/ ?\.$/, ""],
  [/^"(.*)"$/, "$1"],
  [/\.$/, ""],
  [/µ/g, "μ"],
  [/(?<!\p{L})[μu]g(?!\p{L})/gu, "mcg"],
  [/(?<!\p{L})(?:u|mc)(?=(?:l|mol)(?!\p{L}))/gu, "μ"],
  [/<=|⩽|\\leq?\b/g, "≤"],
  [/>=|⩾|\\geq?\b/g, "≥"],
  [/(?<=\p{L})(?:²|\^2)/gu, "2"],
  [/(?<=\p{L})(?:³|\^3)/gu, "3"],
  // "a" is removed only where it can be an article. Elsewhere it may be the A of vitamin A or of a blood group.
  [/(?<=^|\b(?:of|in|on|with|to|for|by|from|is|as) )a (?!pos|neg|rh\b|wave|fib\b|and\b|or\b)(?=\p{L})/gu, ""],
  [/(?<=^| )(?:an|the) (?=[\p{L}\p{N}])/gu, ""],
];

const DATE = String.raw`\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?!\d)|\d{1,2}:\d\d(?!\d)`;
const IN_NAME = String.raw`(?<=\p{L}-?)\d+(?:\.\d+)?|0\d+(?:\.\d+)?`;
const SIGN = String.raw`(?:(?<![\p{L}\p{N}%)]|\d )[-+])?`;
const NUMERAL = String.raw`(?:[1-9]\d{0,2}(?:,\d{3}){1,20}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\p{L}\d])\.\d+)(?:e[-+]?\d{1,3}(?!\d))?`;
const JOINING_HYPHEN = String.raw`(?<=[\p{L}\d])-(?=\p{L})|(?<=\p{L})-(?=\d)`;
const TOKEN = new RegExp(`(${DATE})|(${IN_NAME})|(${SIGN}${NUMERAL})|(\\p{L}+)|${JOINING_HYPHEN}|(\\S)`, "gu");

const MONTH =
  /\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b/;
const UNIT =
  /^ ?(?:[%°]|(?:[kmμnpd]?(?:g|l|m|mol|eq)|mcg|cm|mmhg|i?u|units?|bpm|kcal|points?|(?:second|minute|hour|day|week|month|year)s?|min|h)(?!\p{L}))/u;
/**
 * These find numbers that are not quantities: the 2 of "type 2", the 5 of "5-HT" and "5th", and the parts of "5 x
 * 10^9".
 */
const NAMED_BEFORE = /\p{L}(?<!\b(?:to|and|or|about|than))[ ]$/u;
const NAMED_AFTER = /^(?:-\p{L}|(?:st|nd|rd|th)\b|\^| ?(?:[x×*]|\\times) ?10|\+(?![/ ]?-))/u;

const isQuantity = (before: string, after: string): boolean =>
  !/\^[{(]?$/.test(before) && !NAMED_AFTER.test(after) && (UNIT.test(after) || !NAMED_BEFORE.test(before));

const tokensOf = (written: string): Token[] => {
  const text = SPELLINGS.reduce(
    (soFar, [pattern, spelling]) => soFar.replace(pattern, spelling),
    plainText(written).toLowerCase().replaceAll("\n", " "),
  );
  const isDate = MONTH.test(text);
  return [...text.matchAll(TOKEN)].flatMap(({ 1: date, 2: code, 3: numeral, 4: word, 5: symbol, index }): Token[] => {
    if (date) return [{ kind: "code", text: date.replace(/(?<!\d)0(?=\d)/g, "") }];
    if (code) return [{ kind: "code", text: code }];
    if (word) return [{ kind: "word", text: word }];
    if (symbol) return [{ kind: "symbol", text: symbol }];
    if (numeral === undefined) return [];
    if (numeral.length > LONGEST_NUMERAL) return [{ kind: "code", text: numeral }];
    const end = index + numeral.length;
    const measures = !isDate && isQuantity(text.slice(Math.max(0, index - 10), index), text.slice(end, end + 10));
    return [{ kind: measures ? "quantity" : "number", text: numeral.replaceAll(",", "") }];
  });
};

const isNumeric = ({ kind }: Token): boolean => kind === "number" || kind === "quantity";

const sameToken = (given: Token, correct: Token, tolerance: Tolerance): boolean =>
  isNumeric(given) && isNumeric(correct)
    ? isWithin(given.text, correct.text, correct.kind === "quantity" ? tolerance : EXACTLY)
    : given.text === correct.text;

/** A unit on one side alone is a mismatch: "5" may be 5 g, and "5 thousand" is not 5. */
export const sameValue = (reply: string, correct: string, tolerance: Tolerance): boolean => {
  const [given, wanted] = [tokensOf(reply), tokensOf(correct)];
  return (
    given.length > 0 &&
    given.length === wanted.length &&
    given.every((token, index) => sameToken(token, wanted[index] as Token, tolerance))
  );
};
