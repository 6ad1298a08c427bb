// Splits English into sentences as NLTK's Punkt does, with short lists in place of its trained table of word cases.
import { strip, words } from "../../../base/python.ts";

/** Punkt learnt its abbreviations from news. So "mg." is one, and "e.g." is not. */
const ABBREVIATIONS = new Set(
  words(`
    c d e f g h k l m n p r s t v w
    adm col dr gen jr lt maj messrs mr mrs ms prof rep reps sen sr ph.d m.b.a
    ave bros chg cie co corp cos ft inc ltd mg st vs yr a.m p.m a.d u.k u.n u.s u.s.a u.s.s.r
    jan feb aug sep sept oct nov dec tues wed fri
    ala ariz calif colo conn ct fla ga ill kan ky mich minn nev ok okla ore pa tenn va vt wash wis
    d.c l.a n.c n.d n.h n.j n.m n.y r.i s.c w.va a.a a.c a.g a.s c.v l.p n.v r.a s.a s.s`),
);

/** With a capital, these start a sentence even after an abbreviation. */
const OPENERS = new Set(
  words(`
    according although among both but despite even he however i if in indeed instead it many meanwhile moreover
    nevertheless nonetheless nor separately similarly since so some the there these they this though thus under when
    while yet`),
);

const CLOSING = String.raw`[)";}\]*:@'({\[‘’“”«»?!]`;
const RUN = String.raw`-{2,}|\.{2,}|(?:\.\s){2,}\.`;
const WORD_END = String.raw`\s|$|${CLOSING}|${RUN}`;
const TOKEN = new RegExp(String.raw`${RUN}|(?![("\x60{\[:;&#*@)}\]\-,])\S+?(?=,?(?:${WORD_END}))|\S`, "gu");
/** A word, up to the last mark in it that could end a sentence, and what follows that mark. */
const CANDIDATE = new RegExp(String.raw`(?<![^\t-\r ])[^\t-\r ]*[.?!](?=(${CLOSING}|\s+\S+))`, "gu");
const TRAILING_QUOTES = /^\s*["')\]}‘’“”«»]+?(?=\s|--|$)/u;
const NUMBER_OR_INITIAL = /^(?:-?[.,]?\d[\d,.-]*|[\p{L}_])\.$/u;
const INITIAL = /^\p{L}\.$/u;

const endsSentence = (token: string, next: string): boolean => {
  if (token === "?" || token === "!") return true;
  if (!token.endsWith(".")) return false;
  const last = token.slice(0, -1).toLowerCase().split("-").at(-1) ?? "";
  if (token.endsWith("..") || ABBREVIATIONS.has(last))
    return !INITIAL.test(token) && /^\p{Lu}/u.test(next) && OPENERS.has(next.toLowerCase().replace(/\.$/, ""));
  return !(NUMBER_OR_INITIAL.test(token) && /^(?:\p{Ll}|[;:,.!?]$)/u.test(next));
};

const holdsAnEnd = (context: string): boolean => {
  const tokens = context.split("\n").flatMap((line) => line.match(TOKEN) ?? []);
  return tokens.slice(1).some((next, index) => endsSentence(tokens[index] ?? "", next));
};

export const sentencesOf = (text: string): string[] => {
  const ends = [...text.matchAll(CANDIDATE)]
    .filter(([word, after]) => holdsAnEnd(word + after))
    .map(({ 0: word, index }) => index + word.length)
    .map((end) => end + (TRAILING_QUOTES.exec(text.slice(end))?.[0].length ?? 0));
  return [0, ...ends].map((start, index) => strip(text.slice(start, ends[index]))).filter((each) => each !== "");
};
