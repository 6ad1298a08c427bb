// Where HELM keeps the wording of each EHRSHOT subject, and how the pieces join.
import * as Arr from "effect/Array";
import { placeholder } from "../entry.ts";
import { type Citations, helmFile } from "../helm.ts";

const scenario = helmFile(
  "scenarios/ehrshot_scenario.py",
  "3b366b822f9466b307ef46671d279458f08e7ac52e7b9bf13ea9cd39a378e5d1",
);

/** The lines of HELM's scenario file on which a subject's strings start. */
interface Lines {
  readonly condition: number;
  readonly question: number;
  readonly role: number;
  /** A subject that is a new diagnosis also has a definition in words, and a range of lines with one code on each. */
  readonly defined?: readonly [words: number, firstCode: number, lastCode: number];
}

export const SUBJECTS = {
  guo_icu: { condition: 72, question: 102, role: 242 },
  guo_los: { condition: 70, question: 98, role: 250 },
  guo_readmission: { condition: 71, question: 100, role: 258 },
  lab_anemia: { condition: 65, question: 88, role: 266 },
  lab_hyperkalemia: { condition: 66, question: 90, role: 274 },
  lab_hypoglycemia: { condition: 67, question: 92, role: 282 },
  lab_hyponatremia: { condition: 68, question: 94, role: 290 },
  lab_thrombocytopenia: { condition: 69, question: 96, role: 298 },
  new_acutemi: { condition: 59, question: 76, role: 185, defined: [319, 642, 812] },
  new_celiac: { condition: 60, question: 78, role: 193, defined: [333, 819, 834] },
  new_hyperlipidemia: { condition: 61, question: 80, role: 201, defined: [345, 841, 938] },
  new_hypertension: { condition: 62, question: 82, role: 209, defined: [356, 945, 970] },
  new_lupus: { condition: 63, question: 84, role: 217, defined: [371, 977, 1029] },
  new_pancan: { condition: 64, question: 86, role: 225, defined: [386, 1036, 1098] },
} as const;

export type Subject = keyof typeof SUBJECTS;

const paragraph = (...names: string[]): string => `${names.map(placeholder).join("")}\n`;

/** The citations for a subject, and the options that pass their text to the loader. */
export const wordingOf = (subject: Subject): { words: Citations; options: Record<string, string> } => {
  const { condition, question, role, defined }: Lines = SUBJECTS[subject];
  const forLoader = {
    condition: scenario(condition, { ordinal: 1 }),
    question: scenario(question, { ordinal: 1 }),
    role: scenario(role),
    frame: scenario(1153, { slots: ["{instruction}", "{record}"] }),
    record: scenario(1260, { ordinal: 1 }),
  };
  const codeLines = defined ? Arr.range(defined[1], defined[2]) : [];
  const codes = Object.fromEntries(codeLines.map((line) => [`code${line}`, scenario(line)]));
  return {
    words: {
      ...forLoader,
      persona: scenario(1219),
      ...(defined && { definitionLabel: scenario(1229), definition: scenario(defined[0]), codeList: scenario(1236) }),
      actionLabel: scenario(1253),
      action: scenario(1109),
      ...codes,
    },
    options: {
      ...Object.fromEntries(Object.keys(forLoader).map((name) => [name, placeholder(name)])),
      instruction: [
        paragraph("persona"),
        ...(defined ? [paragraph("definitionLabel", "definition"), paragraph("codeList")] : []),
        paragraph("actionLabel", "action"),
      ].join("\n"),
      ...(defined && { codes: Object.keys(codes).map(placeholder).join("\n") }),
    },
  };
};
