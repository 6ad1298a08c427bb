// Text as a reader sees it. Models sometimes write characters that take no space, or the wide forms of ASCII.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}|(?![\t-\r])\p{Cc}/gu;
/** A zero-width space may be all that separates a word from a letter, as in "the answer is B". */
const INSTEAD_OF_SPACE = /(?<=\p{Ll})\u200b(?=\p{Lu}\b)/gu;
const FULL_WIDTH = /[\uff01-\uff5e]/g;

export const visibleText = (text: string): string =>
  text
    .replace(INSTEAD_OF_SPACE, " ")
    .replace(INVISIBLE, "")
    .replace(FULL_WIDTH, (character) => character.normalize("NFKC"));
