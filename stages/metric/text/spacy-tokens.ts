// The tokens of spaCy's English tokenizer. It removes punctuation from both ends of a word, then splits what is left.
// It is written by hand because scores equal HELM's only if the tokens equal spaCy's.
import { getOrCreate } from "../../../base/collections.ts";
import { words } from "../../../base/python.ts";
import { spacyExceptions } from "./spacy-exceptions.ts";

const anyOf = (...patterns: string[]): string => `(?:${patterns.join("|")})`;

// Character classes. To spaCy the micro sign is no letter, and a script without case is in both cases.
const LOWER = String.raw`[[\p{Ll}\p{Lo}]--[µªº]]`;
const UPPER = String.raw`[[\p{Lu}\p{Lo}]--[ªº]]`;
const LETTER = `[${LOWER}${UPPER}]`;
const QUOTE = String.raw`['"”“\x60‘´’‚,„»«「」『』（）〔〕【】《》〈〉⟦⟧]`;
const MARK = String.raw`[…,:;!?¿؟¡\(\)\[\]\{\}<>_#*&。？！，、；：～·।،۔؛٪]`;
const ICON = String.raw`\p{So}`;

const DOTS = String.raw`\.{2,}`;
const CURRENCY = String.raw`(?:US|C|A)?\$|[£¥฿﷼₠-₿]`;
const UNIT = "[kdcm]?m[²³]?|ha|[µn]m|yd|in|ft|[kmµ]?g|t|lb|oz|m/s|km/h|kmh|mph|h?Pa|mbar|[mkgt]b|[MKGT]B?|%";
const EITHER_END = ["……", MARK, DOTS, QUOTE, ICON, "[—–]"];

const PREFIX = new RegExp(`^${anyOf("…", ...EITHER_END, "[§%=]", String.raw`\+(?!\d)`, CURRENCY)}`, "v");
const SUFFIX = new RegExp(
  `${anyOf(
    ...EITHER_END,
    "['’][sS]",
    String.raw`(?<=\d)(?:\+|${CURRENCY}|${UNIT})`,
    String.raw`(?<=°[FCK]|[\d%²\-+\|${LOWER}${MARK}${QUOTE}]|${UPPER}{2})\.`,
  )}$`,
  "v",
);
const INFIX = new RegExp(
  anyOf(
    DOTS,
    "…",
    ICON,
    String.raw`(?<=\d)[+\-*^](?=[\d\-])`,
    String.raw`(?<=[${LOWER}${QUOTE}])\.(?=[${UPPER}${QUOTE}])`,
    `(?<=${LETTER}),(?=${LETTER})`,
    String.raw`(?<=[\d${LETTER}])(?:-{1,3}|—{1,2}|[–~:<>=\/])(?=${LETTER})`,
  ),
  "gv",
);
const HOST_LETTER = String.raw`A-Za-z0-9\u00a1-\uffff`;
const HOST = String.raw`(?:[${HOST_LETTER}](?:[${HOST_LETTER}_\-]{0,62}[${HOST_LETTER}])?\.)+${LOWER}{2,63}`;
const ADDRESS = new RegExp(String.raw`^(?:[\w+\-.]{2,}://)?(?:\S+@)?${HOST}(?::\d{2,5})?(?:[\/?#]\S*)?$`, "v");

/**
 * How far from a word's end to look for a suffix. This covers every suffix and its context, apart from a row of dots.
 * The limit keeps a long row of punctuation from being slow.
 */
const SUFFIX_REACH = 8;
const MAX_EXCEPTION_TOKENS = 4;
const MAX_CACHED_WORDS = 100_000;

type Exceptions = ReadonlyMap<string, readonly string[]>;
const NO_EXCEPTIONS: Exceptions = new Map();

const suffixOf = (text: string): string =>
  SUFFIX.exec(text.endsWith("..") ? text : text.slice(-SUFFIX_REACH))?.[0] ?? "";

const splitInside = (text: string): string[] => {
  if (ADDRESS.test(text)) return [text];
  const cuts = [...text.matchAll(INFIX)].flatMap(({ 0: infix, index }) =>
    index === 0 ? [] : [index, index + infix.length],
  );
  return [0, ...cuts].map((start, index) => text.slice(start, cuts[index]));
};

const splitAffixes = (word: string, exceptions: Exceptions): string[] => {
  const [before, after]: [string[], string[]] = [[], []];
  let rest = word;
  while (!exceptions.has(rest)) {
    let prefix = PREFIX.exec(rest)?.[0] ?? "";
    let suffix = suffixOf(rest.slice(prefix.length));
    if (prefix === "" && suffix === "") break;
    if (exceptions.has(rest.slice(prefix.length))) suffix = "";
    else if (exceptions.has(rest.slice(0, rest.length - suffix.length))) prefix = "";
    before.push(prefix);
    after.push(suffix);
    rest = rest.slice(prefix.length, rest.length - suffix.length);
  }
  return [...before, ...(exceptions.get(rest) ?? splitInside(rest)), ...after.reverse()].filter(
    (token) => token !== "",
  );
};

/** An exception inside a longer word is first split like any text, and then put together again. */
const rejoin = (tokens: readonly string[], exceptions: Exceptions): string[] => {
  const joined: string[] = [];
  for (let start = 0; start < tokens.length; ) {
    const isException = (run: readonly string[]): boolean =>
      exceptions.has(run.join("")) && splitAffixes(run.join(""), NO_EXCEPTIONS).join(" ") === run.join(" ");
    let run = tokens.slice(start, start + MAX_EXCEPTION_TOKENS);
    while (run.length > 1 && !isException(run)) run = run.slice(0, -1);
    joined.push(...((run.length > 1 && exceptions.get(run.join(""))) || run));
    start += run.length;
  }
  return joined;
};

export const spacyTokenizer = (): ((text: string) => string[]) => {
  const exceptions = spacyExceptions();
  const known = new Map<string, string[]>();
  return (text: string): string[] => {
    if (known.size >= MAX_CACHED_WORDS) known.clear();
    let end = 0;
    // White space is a token too, except for one space after a word.
    const spaceUpTo = (start: number): string[] => {
      const space = text.slice(end > 0 && text[end] === " " ? end + 1 : end, start);
      return space === "" ? [] : [space];
    };
    const tokens = words(text).flatMap((word) => {
      const start = text.indexOf(word, end);
      const space = spaceUpTo(start);
      end = start + word.length;
      return [...space, ...getOrCreate(known, word, () => rejoin(splitAffixes(word, exceptions), exceptions))];
    });
    return [...tokens, ...spaceUpTo(text.length)];
  };
};
