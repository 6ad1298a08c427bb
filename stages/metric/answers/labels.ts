// Recognises a class label at the start of a text.
// Edition 2 uses this file too, so a change to its behaviour needs a copy of the old code in edition-2.ts.
import type { Reading } from "./lines.ts";
import { plainText } from "./plain-text.ts";

const OPENING = /^["'([]{1,2}/;
const ENDS = /^["')\]]{0,2}(?:$|[.,;:!](?: |$|["'])| ?(?:\}|<\/|—)| - (?!\d)| \(| (?:because|since)\b)/;
const ALTERNATIVE = /^["')\]]{0,2}(?:,? \(?(?:or|and|to) |, | ?\/ ?)/;

/** What a reply may call its label. */
export const LABEL_NOUNS: readonly string[] = [
  "answer",
  "label",
  "class",
  "classification",
  "category",
  "verdict",
  "decision",
  "prediction",
];

/** "Non-urgent", "nonurgent", "not urgent" and "NOT_URGENT" are one label. */
const folded = (text: string): string =>
  text
    .toLowerCase()
    .replace(/(?<=\p{L})[-_](?=\p{L})/gu, " ")
    .replace(/\b(?:non ?|not )(?=\p{L})/gu, "non");

export const tidyLabel = (label: string): string => folded(plainText(label)).replace(/\.$/, "");

/** The longest label that `text` starts with, and that `ends` can follow. */
const leading = (text: string, labels: readonly string[], ends: RegExp): string | undefined =>
  labels
    .filter((label) => label !== "" && text.startsWith(label) && ends.test(text.slice(label.length)))
    .sort((a, b) => b.length - a.length)[0];

const ENDS_OR_GOES_ON = new RegExp(`${ENDS.source}|${ALTERNATIVE.source}`);

/** `labels` have been through `tidyLabel`. */
export const labelAt = (line: string, labels: readonly string[]): Reading => {
  const whole = folded(line);
  const text = leading(whole, labels, ENDS_OR_GOES_ON) === undefined ? whole.replace(OPENING, "") : whole;
  const label = leading(text, labels, ENDS_OR_GOES_ON);
  if (label === undefined) return undefined;
  const rest = text.slice(label.length);
  const other = ALTERNATIVE.test(rest)
    ? leading(rest.replace(ALTERNATIVE, "").replace(OPENING, ""), labels, ENDS_OR_GOES_ON)
    : undefined;
  if (other !== undefined && other !== label) return "doubt";
  if (!ENDS.test(rest)) return undefined;
  return labels.indexOf(label) === labels.lastIndexOf(label) ? labels.indexOf(label) : "doubt";
};
