// Porter's stemmer (1980), with the departures that NLTK makes by default.
// The npm stemmers lack those and differ on words as common as "died" and "days", which would shift ROUGE.

const IRREGULAR: ReadonlyMap<string, string> = new Map([
  ...Object.entries({ skies: "sky", dying: "die", lying: "lie", tying: "tie" }),
  ...["sky", "news", "howe", "proceed", "exceed", "succeed"].map((word) => [word, word] as const),
  ...["inning", "outing", "canning"].flatMap((word) => [[word, word] as const, [`${word}s`, word] as const]),
]);

/** The word as vowels and consonants: "vcvc" for "eyed". A "y" is a vowel after a consonant. */
const shapeOf = (word: string): string => {
  let shape = "";
  for (const letter of word) shape += "aeiou".includes(letter) || (letter === "y" && shape.endsWith("c")) ? "v" : "c";
  return shape;
};

const measureOf = (stem: string): number => shapeOf(stem).split("vc").length - 1;

const isOneShortSyllable = (stem: string): boolean =>
  measureOf(stem) === 1 && (shapeOf(stem) === "vc" || (shapeOf(stem).endsWith("cvc") && !/[wxy]$/.test(stem)));

/** Replaces the longest of the suffixes that a word ends in, if enough of a stem stands before it. */
const suffixStep = (least: number, table: string): ((word: string) => string) => {
  const rules = table
    .split(" ")
    .map((rule) => rule.split(">"))
    .sort(([a = ""], [b = ""]) => b.length - a.length);
  return (word: string): string => {
    const [suffix, replacement = ""] = rules.find(([ending = ""]) => word.endsWith(ending)) ?? [];
    const stem = word.slice(0, word.length - (suffix?.length ?? 0));
    return suffix !== undefined && measureOf(stem) >= least ? stem + replacement : word;
  };
};

const plural = (word: string): string =>
  /^.ies$/.test(word) ? word.slice(0, -1) : word.replace(/(?<=ss|i)es$|(?<!s)s$/, "");

const pastOrProgressive = (word: string): string => {
  if (word.endsWith("ied")) return word.slice(0, word.length === 4 ? -1 : -2);
  if (word.endsWith("eed")) return measureOf(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const stem = word.replace(/(?:ed|ing)$/, "");
  if (stem === word || !shapeOf(stem).includes("v")) return word;
  if (/(?:at|bl|iz)$/.test(stem)) return `${stem}e`;
  if (/(.)\1$/.test(stem) && shapeOf(stem).endsWith("c")) return /[lsz]$/.test(stem) ? stem : stem.slice(0, -1);
  return isOneShortSyllable(stem) ? `${stem}e` : stem;
};

const finalY = (word: string): string =>
  word.length > 2 && word.endsWith("y") && shapeOf(word).at(-2) === "c" ? `${word.slice(0, -1)}i` : word;

const adverbOfAl = suffixStep(1, "alli>al");

const twoSuffixes = suffixStep(
  1,
  "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous ization>ize ation>ate " +
    "ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful",
);

/** The "l" counts as part of the stem, so that "geology" is stemmed in the same way as "archaeology". */
const ology = (word: string): string =>
  word.endsWith("logi") && measureOf(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;

const derivation = suffixStep(1, "icate>ic ative alize>al iciti>ic ical>ic ful ness");

const plainSuffix = suffixStep(2, "al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize");

const lastSuffix = (word: string): string => (/(?<![st])ion$/.test(word) ? word : plainSuffix(word));

const finalE = (word: string): string => {
  const stem = word.slice(0, -1);
  return word.endsWith("e") && measureOf(stem) > 0 && !isOneShortSyllable(stem) ? stem : word;
};

const doubleL = (word: string): string => (word.endsWith("ll") && measureOf(word) > 1 ? word.slice(0, -1) : word);

const STEPS = [
  plural,
  pastOrProgressive,
  finalY,
  adverbOfAl,
  twoSuffixes,
  ology,
  derivation,
  lastSuffix,
  finalE,
  doubleL,
];

/** Takes a lower-case word. */
export const stem = (word: string): string =>
  IRREGULAR.get(word) ?? (word.length <= 2 ? word : STEPS.reduce((rest, step) => step(rest), word));
