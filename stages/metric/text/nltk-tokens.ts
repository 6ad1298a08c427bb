// The tokens of NLTK's `word_tokenize`: the Penn Treebank's conventions, applied to each sentence. It is written by
// hand because scores equal HELM's only if the tokens equal NLTK's.
import { words } from "../../../base/python.ts";
import { sentencesOf } from "./sentences.ts";

type Rule = readonly [RegExp, string];

const LETTER = String.raw`[\p{L}\p{N}_]`;
const APART = " $& ";

const fused = (first: string, second: string, after = `(?!${LETTER})`): Rule => [
  new RegExp(`(?<!${LETTER})(${first})(${second})${after}`, "giu"),
  " $1 $2 ",
];

/**
 * Each rule puts spaces around tokens. The order matters, since later rules rely on the spaces that earlier ones add.
 */
const RULES: readonly Rule[] = [
  [/[«“‘„]|`+/g, APART],
  [/^"/, "``"],
  [/``/g, APART],
  [/([ ([{<])(?:"|'')/g, "$1 `` "],
  [new RegExp(`(?<!${LETTER})'(?!(?:re|ve|ll|[mtsdn])(?!${LETTER}))(?=${LETTER})`, "giu"), "' "],
  // Only a sentence's last full stop is a token.
  [/(?<=[^.])\.([\])}>"'»”’ ]*)$/, " . $1 "],
  [/([:,])(\P{Nd}|$)/gu, " $1 $2"],
  [/\.{2,}|[;@#$%&\u2012-\u2015?!]/g, APART],
  [/([^'])' /g, "$1 ' "],
  [/[*\][(){}<>»”’]|--/g, APART],
  [/''|"/g, " '' "],
  [/\s+|^|$/g, " "],
  [/([^' ])('[smd]?) /gi, "$1 $2 "],
  [/([^' ])('ll|'LL|'re|'RE|'ve|'VE|n't|N'T) /g, "$1 $2 "],
  fused("can", "not"),
  fused("d", "'ye"),
  fused("gim|lem", "me"),
  fused("gon", "na"),
  fused("got", "ta"),
  fused("more", "'n"),
  fused("wan", "na", "(?= )"),
];

export const nltkTokens = (text: string): string[] =>
  sentencesOf(text).flatMap((sentence) =>
    words(RULES.reduce((spaced, [pattern, replacement]) => spaced.replace(pattern, replacement), sentence)),
  );
