// Reads which options or labels a reply gave, where several may be right. The answer must be a list and nothing else,
// because prose also names the choices that it rejects.
import { LETTERS } from "../../task.ts";
import { ownTurn } from "./own-text.ts";

type Kind = "options" | "labels";

const CUE = /\b(?:answer|label|option|choice|categorie|classe)s?(?:\(s\))?["']?(?: ?:| (?:is|are)\b:?)/gi;
const SEPARATORS = /^(?:[\s,;|&+/.•"'()[\]{}-]|and\b)+/i;
const LETTER = /^(?:options? )?([a-z])(?![\p{L}\p{N}])[.):]?[ \t]*/iu;
const NOTHING = /^[\s"']*(?:none\b[\s."'}]*|\[\s*\][\s}]*)$/i;

/** The choice whose whole text starts `text`. The longest wins, so that "pain" doesn't hide "pain, chest". */
const leadingChoice = (text: string, choices: readonly string[]): string | undefined =>
  choices
    .filter((choice) => choice !== "" && text.slice(0, choice.length).toLowerCase() === choice)
    .filter((choice) => !/^[\p{L}\p{N}]/u.test(text.slice(choice.length)))
    .sort((a, b) => b.length - a.length)[0];

/** The position of the choice that starts `text`, and the number of characters that name it. */
const itemAt = (text: string, choices: readonly string[], kind: Kind): [number, number] | undefined => {
  const [written = "", letter = ""] = (kind === "options" && LETTER.exec(text)) || [];
  const position = LETTERS.indexOf(letter.toUpperCase());
  const choice = leadingChoice(text, choices);
  // "A" is a letter, unless it starts a longer option such as "A rash".
  if (position !== -1 && position < choices.length && (choice?.length ?? 0) <= written.length) {
    const own = leadingChoice(text.slice(written.length), choices.slice(position, position + 1));
    return [position, written.length + (own?.length ?? 0)];
  }
  return choice === undefined ? undefined : [choices.indexOf(choice), choice.length];
};

const listIn = (text: string, choices: readonly string[], kind: Kind): number[] | undefined => {
  const found = new Set<number>();
  // Letters may be run together, as in "ACD".
  const isRun = kind === "options" && /^[A-Z]{2,}\.?$/.test(text) && leadingChoice(text, choices) === undefined;
  let rest = isRun ? [...text].join(" ") : text;
  while (rest !== "") {
    const item = itemAt(rest, choices, kind);
    const length = item?.[1] ?? SEPARATORS.exec(rest)?.[0].length;
    if (length === undefined) return NOTHING.test(text) ? [] : undefined;
    if (item) found.add(item[0]);
    rest = rest.slice(length);
  }
  if (found.size === 0) return NOTHING.test(text) ? [] : undefined;
  return [...found].sort((a, b) => a - b);
};

/** The list that starts a text. It ends with the text, its JSON list, its paragraph, or a line before another kind of line. */
const leadingList = (text: string, choices: readonly string[], kind: Kind): number[] | undefined => {
  const [paragraph = ""] = text.split(/\n\s*\n/, 1);
  const [line = "", next = ""] = paragraph.split("\n", 2);
  const goesOn = itemAt(next.replace(SEPARATORS, ""), choices, kind) !== undefined || /^\s*[-•]/.test(next);
  const ends = [text, /^\[[^\]]*\]/.exec(text)?.[0], paragraph, goesOn ? undefined : line];
  return ends.map((end) => (end === undefined ? undefined : listIn(end, choices, kind))).find(Boolean);
};

/** Gives the positions of the choices in ascending order, or `undefined` if the reply has no list of them. */
export const readSet = (reply: string, choices: readonly string[], kind: Kind): number[] | undefined => {
  const withoutMarkup = (text: string): string => text.replace(/```\w*|[*`]/g, "").trim();
  const text = withoutMarkup(ownTurn(reply));
  const texts = choices.map((choice) => withoutMarkup(choice).toLowerCase().replace(/\.$/, ""));
  const cue = [...text.matchAll(CUE)].at(-1);
  const stated = cue && leadingList(text.slice(cue.index + cue[0].length).trim(), texts, kind);
  return stated ?? leadingList(text, texts, kind);
};
