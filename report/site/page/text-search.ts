// Matches a reader's query against text. Case, accents, the style of quotation marks and line breaks make no difference.

const withoutAccents = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();

/** Latin, Greek and Cyrillic. */
const ACCENTED_RANGES = [
  [0xc0, 0x4ff],
  [0x1e00, 0x1fff],
] as const;

const ACCENTED = ACCENTED_RANGES.flatMap(([first, last]) =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCharCode(first + index)),
).map((letter) => ({ letter, plain: withoutAccents(letter) }));

const QUOTATION_MARKS = ['"“”„«»', "'‘’"];

const patternOfCharacter = (character: string): string => {
  if (character === " ") return String.raw`\s+`;
  const marks = QUOTATION_MARKS.find((each) => each.includes(character));
  if (marks) return `[${marks}]`;
  if (!/\p{L}/u.test(character)) return character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const variants = ACCENTED.flatMap(({ letter, plain }) => (plain === character ? [letter] : []));
  // An accent may also be a character of its own, which follows its letter.
  return String.raw`[${character}${variants.join("")}][\u0300-\u036f]*`;
};

/** Decodes the escapes in JSON strings, such as \" and \u00f6. */
const unescaped = (text: string): string =>
  text.replace(/\\(?:u[0-9a-fA-F]{4}|["\\/nrt])/g, (sequence) => JSON.parse(`"${sequence}"`) as string);

export interface Query {
  readonly text: string;
  /** Gives the text in the form that matches, which is with its JSON escapes decoded if only that does. */
  readonly find: (text: string) => string | undefined;
  readonly matchesIn: (text: string) => Iterable<RegExpExecArray>;
}

export const NO_QUERY: Query = { text: "", find: () => undefined, matchesIn: () => [] };

const queryFor = (typed: string): Query => {
  const source = [...withoutAccents(typed.trim()).replace(/\s+/g, " ")].map(patternOfCharacter).join("");
  if (source === "") return NO_QUERY;
  const pattern = new RegExp(source, "giu");
  return {
    text: typed.trim(),
    find: (text: string): string | undefined =>
      (text.includes("\\") ? [text, unescaped(text)] : [text]).find((form) => form.search(pattern) >= 0),
    matchesIn: (text: string): Iterable<RegExpExecArray> => text.matchAll(pattern),
  };
};

/**
 * The queries to try in turn, until one finds something. Quotation marks around a phrase may be part of the text, or may
 * only mark the phrase, as in a search engine.
 */
export const queriesFor = (typed: string): Query[] =>
  [typed, ...(/^\s*["“](.+)["”]\s*$/.exec(typed)?.slice(1) ?? [])].map(queryFor);
