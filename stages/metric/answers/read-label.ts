// Reads which class label a reply gave. An ambiguous reply gives no answer, never a guess.
import { visibleText } from "../../../base/visible-text.ts";
import { conclusionOf } from "./conclusion.ts";
import { LABEL_NOUNS, labelAt, tidyLabel } from "./labels.ts";
import type { Place, Reading } from "./lines.ts";
import { statementsOf } from "./statements.ts";

const STATEMENT = statementsOf(...LABEL_NOUNS);
/** Ways to give two labels at once. Each is read like "or". */
const JOINER = / ?[;|&] ?(?:(?:or|and) )?|,? \(?(?:and\/or|as well as|but also|(?:or )?(?:possibly|perhaps)) /gi;

const labelIn = (text: string, place: Place, labels: readonly string[]): Reading => {
  // A label is often an everyday word, so a passing mention of one is no evidence.
  if (place === "mention") return undefined;
  if (labels.includes(tidyLabel(text))) return labelAt(text, labels);
  if (place === "whole") return undefined;
  return labelAt(text.replace(JOINER, " or "), labels) === "doubt" ? "doubt" : labelAt(text, labels);
};

export const readLabel = (reply: string, labels: readonly string[]): number | undefined => {
  const exact = reply.trim() === "" ? -1 : labels.indexOf(reply.trim());
  if (exact >= 0) return exact;
  const texts = labels.map((label) => tidyLabel(visibleText(label)));
  return conclusionOf(reply, {
    statement: STATEMENT,
    longest: Math.max(0, ...labels.map(({ length }) => length)),
    read: (text, place) => labelIn(text, place, texts),
  });
};
