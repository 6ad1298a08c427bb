// Writes numbers.tex, whose commands print a study's numbers by name. It needs no LaTeX package.
import { shortNames } from "../../manifests/run-names.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { type CitableNumbers, type StudyNumbers, warningOn } from "./numbers.ts";
import type { ManuscriptFile } from "./study.ts";

const SIGNATURE = "% Titer's numbers";

/** Each command, with its arguments and what it prints. */
const COMMANDS: readonly (readonly [string, readonly string[], string])[] = [
  ["titer", ["RUN", "METRIC"], "the score"],
  ["titerci", ["RUN", "METRIC"], 'its 95% interval, as "low to high"'],
  ["titerlow", ["RUN", "METRIC"], "the interval's lower end"],
  ["titerhigh", ["RUN", "METRIC"], "the interval's upper end"],
  ["titern", ["RUN", "METRIC"], "the number of instances that have a value"],
  ["titerrank", ["RUN", "METRIC"], "the rank among the models"],
  ["titerrankrange", ["RUN", "METRIC"], "the ranks that the data allow"],
  ["titerdiff", ["RUN", "OTHER", "METRIC"], "the paired difference, RUN minus OTHER"],
  ["titerdiffci", ["RUN", "OTHER", "METRIC"], "its 95% interval"],
  ["titerdifflow", ["RUN", "OTHER", "METRIC"], "the interval's lower end"],
  ["titerdiffhigh", ["RUN", "OTHER", "METRIC"], "the interval's upper end"],
  ["titerp", ["RUN", "OTHER", "METRIC"], 'its p-value, as "p = 0.012" or "p < 0.001"'],
];

const LOOKUP = [
  "% Reads as many names as \\titer@left has letters. While a name is read, % and # are ordinary characters.",
  "\\def\\titer@start#1#2{\\def\\titer@command{#1}\\def\\titer@left{#2}\\def\\titer@names{}\\titer@next}",
  "\\def\\titer@next{\\ifx\\titer@left\\@empty\\expandafter\\titer@print\\else\\expandafter\\titer@peek\\fi}",
  "\\def\\titer@peek{\\@ifnextchar\\bgroup\\titer@open\\titer@open}",
  "\\def\\titer@open{\\begingroup\\@makeother\\%\\@makeother\\#\\escapechar=-1 \\titer@read}",
  "% Commands in a name are expanded, and \\_ means the same as _.",
  "\\def\\titer@read#1{%",
  "  \\@tfor\\titer@mark:=\\%\\#\\_\\&\\$\\{\\}\\^\\\\~\\do{\\expandafter\\edef\\titer@mark{\\expandafter\\string\\titer@mark}}%",
  "  \\xdef\\titer@name{\\expandafter\\string\\csname#1\\endcsname}\\endgroup",
  "  \\ifcsname titer@for:\\titer@name\\endcsname\\edef\\titer@name{\\csname titer@for:\\titer@name\\endcsname}\\fi",
  "  \\edef\\titer@names{\\titer@names\\string{\\titer@name\\string}}%",
  "  \\edef\\titer@left{\\expandafter\\@gobble\\titer@left}\\titer@next}",
  "% Gives a run another name.",
  "\\def\\titer@also#1#2{{\\escapechar=-1 \\expandafter\\xdef\\csname titer@for:\\detokenize{#1}\\endcsname{\\detokenize{#2}}}}",
  "% The numbers that share their names are kept in one list, from which \\titer@is picks the command's own.",
  "\\def\\titer@set#1#2{{\\escapechar=-1 \\expandafter\\gdef\\csname titer:\\detokenize{#1}\\endcsname{#2}}}",
  "\\def\\titer@is#1#2{\\def\\titer@own{#1}\\ifx\\titer@own\\titer@command\\def\\titer@value{#2}\\fi}",
  "\\def\\titer@print{\\let\\titer@value\\titer@unknown\\csname titer:\\titer@names\\endcsname\\titer@value}",
  "\\def\\titer@unknown{\\PackageError{titer}{There is no such number:\\MessageBreak",
  "    \\@backslashchar\\titer@command\\titer@names\\MessageBreak numbers.tex lists every name}%",
  "  {A run's name may lack max_eval_instances, if it then fits one run.\\MessageBreak",
  "    Ranks and differences exist only for the main metric of complete results.}\\textbf{??}}",
  "% A number that is not final says so on the page and in the log.",
  "\\def\\titer@warn#1{\\mbox{\\textsuperscript{\\textbf{[#1]}}}%",
  "  \\PackageWarning{titer}{This number is #1:\\MessageBreak",
  "    \\@backslashchar\\titer@command\\titer@names\\MessageBreak",
  '    Type "titer run" and export again. It is cited}}',
];

/** A backslash in front of each special character keeps a name from being read as LaTeX code. */
const keyText = (name: string): string => name.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").replace(/[%#{}^\\]/g, "\\$&");

const valueText = (text: string): string =>
  text.startsWith("p ")
    ? `\\ensuremath{${text}}`
    : text.replaceAll("−", "\\ensuremath{-}").replace(" to ", "\\ \\mbox{to}\\ ");

const definitionOf = (numbers: CitableNumbers): string => {
  const warning = warningOn(numbers) && `\\titer@warn{${warningOn(numbers)}}`;
  const values = Object.entries(numbers.texts).map(
    ([command, text]) => `\\titer@is{${command}}{${valueText(text)}${warning}}`,
  );
  return `\\titer@set{{${numbers.names.map(keyText).join("}{")}}}{${values.join("")}}%`;
};

export const numbersLatex = ({ manifest, cells }: Leaderboard, numbers: StudyNumbers): ManuscriptFile => ({
  path: "numbers.tex",
  signature: SIGNATURE,
  content: [
    `${SIGNATURE}, from the leaderboard ${manifest}`,
    "% Put \\input{numbers.tex} in the preamble. The next export replaces this file, so do not edit it.",
    ...COMMANDS.map(([command, names, prints]) => `%   \\${command}{${names.join("}{")}} prints ${prints}.`),
    "% RUN may have its arguments in any order, and may lack max_eval_instances if it then fits one run.",
    "% A model's name may stand for RUN, with the metric macro_average or mean_win_rate.",
    "\\makeatletter",
    ...LOOKUP,
    ...COMMANDS.map(
      ([command, { length }]) => `\\DeclareRobustCommand\\${command}{\\titer@start{${command}}{${"x".repeat(length)}}}`,
    ),
    ...Object.values(numbers).flat().map(definitionOf),
    ...[...shortNames([...new Set(cells.map(({ run }) => run))])].map(
      ([short, name]) => `\\titer@also{${keyText(short)}}{${keyText(name)}}%`,
    ),
    "\\makeatother",
    "",
  ].join("\n"),
});
