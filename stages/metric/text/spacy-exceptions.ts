// The strings that spaCy's English tokenizer keeps whole, or splits in a way of their own.
import { words } from "../../../base/python.ts";

const WHOLE = String.raw`
  a.m. p.m. e.g. E.g. E.G. i.e. I.e. I.E. vs. v.s. and/or w/o C++ \t \n '' 's 'S ‘s ‘S 'd 're 'll 'em 'cause 'Cause 'bout
  ma'am Ma'am o'clock O'clock doin' goin' havin' nothin' somethin'
  Adm. Bros. co. Co. Corp. Dr. Gen. Gov. Inc. Jr. Ltd. Messrs. Mr. Mrs. Ms. Mt. Ph.D. Prof. Rep. Rev. Sen. St.
  Jan. Feb. Mar. Apr. Jun. Jul. Aug. Sep. Sept. Oct. Nov. Dec.
  Ak. Ala. Ariz. Ark. Calif. Colo. Conn. D.C. Del. Fla. Ga. Ia. Id. Ill. Ind. Kan. Kans. Ky. La. Mass. Md. Mich. Minn.
  Miss. Mo. Mont. N.C. N.D. N.H. N.J. N.M. N.Y. Neb. Nebr. Nev. Okla. Ore. Pa. S.C. Tenn. Va. Wash. Wis.`;

/** Most turn up in clinical text by accident, as in "(BMI):" or "(n = 8)". */
const EMOTICONS = `
  :) :-) :)) (: (-: =) (= :] [: [= =] ]= =[ :} 8) 8-) (-8 ;) ;-) (; :( :-( ): )-: =( :/ :-/ =/ =| :| :1 :0 :3 =3
  :P :p :O :o :X :x :D :-D ;D =D :* :> :() <3 <33 <333 </3 ^_^ -_- ._.`;

/** Words that only look like contractions without their apostrophe. */
const PLAIN_WORDS = new Set(words("ill its hell shell shed were well whore"));

const ASKING = "who what when where why how there";
/** Each of the first words takes each of the endings. A bar parts an ending's tokens. */
const CONTRACTIONS = [
  ["i", "'m 'm|a"],
  [`i you he she it we they ${ASKING} that this these those`, "'ll 'll|'ve 'd 'd|'ve"],
  [`i you we they ${ASKING} these those could might must should would not`, "'ve"],
  [`you we they ${ASKING} these those`, "'re"],
  [`he she it ${ASKING} that this`, "'s"],
  ["ca could do does did had may might must need ought sha should wo would", "n't n't|'ve"],
  ["ai are is was were have has dare", "n't"],
  ["can", "not"],
  ["gon", "na"],
  ["got", "ta"],
] as const;

const contractions = (): string[][] =>
  CONTRACTIONS.flatMap(([firsts, endings]) =>
    words(`${endings} ${endings.replaceAll("'", "")}`).flatMap((ending) =>
      words(firsts)
        .filter((first) => !PLAIN_WORDS.has(first + ending))
        .flatMap((first) => [first, first.charAt(0).toUpperCase() + first.slice(1)])
        .map((first) => [first, ...ending.split("|")]),
    ),
  );

/** From a string to its tokens. */
export const spacyExceptions = (): Map<string, readonly string[]> =>
  new Map(
    [
      ...words(WHOLE + EMOTICONS).map((whole) => [whole]),
      ...[..."abcdefghijklmnopqrstuvwxyzäöü"].map((letter) => [`${letter}.`]),
      ...[..."cfkCFK"].map((scale) => ["°", scale, "."]),
      ...words("am a.m. pm p.m.").flatMap((half) => Array.from({ length: 12 }, (_, hour) => [`${hour + 1}`, half])),
      ...words("y'|all y|all let|'s Let|'s c'm|on C'm|on").map((each) => each.split("|")),
      ...contractions(),
    ]
      .flatMap((tokens) => [tokens, tokens.map((token) => token.replaceAll("'", "’"))])
      .map((tokens) => [tokens.join(""), tokens]),
  );
