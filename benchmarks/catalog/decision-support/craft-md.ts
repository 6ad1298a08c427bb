// CRAFT-MD: a model diagnoses a case from its vignette, or by interviewing a simulated patient who has that vignette.
import type { WordingEntry } from "../../schema/benchmark-file.ts";
import { type BenchmarkKeys, CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { pythonFile } from "../helm.ts";

const REPOSITORY = "https://raw.githubusercontent.com/rajpurkarlab/craft-md/3bb2737d4fae5d64694d38456f878c2c5d35576a";

const prompts = pythonFile(
  `${REPOSITORY}/src/prompts.py`,
  "f44f7d3cdcaeea7b49024f6d82e6542eb0599e01e6a1ecdc4d8f2b29e1fde965",
);
const loop = pythonFile(
  `${REPOSITORY}/src/craftmd.py`,
  "0025607035d145416e59fe64b62aa90ad30d187d6cf2bc77e420306af3ec65cf",
);
const utils = pythonFile(
  `${REPOSITORY}/src/utils.py`,
  "771d361521470bdecc2cff91beb7050ad7a5fe8e1df096f9bde15503c360a2d0",
);

interface Passage {
  readonly wording: Readonly<Record<string, WordingEntry>>;
  readonly text: string;
}

/** The authors build each prompt from a string on each of several lines. `slots` fills those of some lines. */
const passage = (lines: readonly number[], slots: Readonly<Record<number, string[]>> = {}): Passage => ({
  wording: Object.fromEntries(
    lines.map((line) => [`line_${line}`, prompts(line, slots[line] && { slots: slots[line] })]),
  ),
  text: lines.map((line) => placeholder(`line_${line}`)).join(""),
});

const DOCTOR = passage([39, 40, 41, 42, 43, 44, 45, 46, 47]);
const PATIENT = passage([51, 52, 53, 54, 55, 56, 57, 58, 59], { 59: ["{vignette}"] });
const EXTRACT = passage([98, 99, 100, 101, 102, 104, 105, 106, 107, 108, 109, 110], { 110: ["{RESPONSE}"] });
const COMPARE = passage([114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 127, 128], {
  127: ["{diagnosis}"],
  128: ["{RESPONSE}"],
});

/** The authors set no temperature, which is 1 in the API that they used. */
const SAMPLING = { max_tokens: 150, temperature: 1 };

const fromVignette = (hasChoices: boolean): BenchmarkKeys => {
  const { wording, text } = hasChoices
    ? passage([17, 18, 19, 20, 21], { 20: ["{vignette}", "{question}"], 21: ["{choices}"] })
    : passage([30, 31], { 31: ["{vignette}", "{question}"] });
  return { wording, prompt: `{role}${text}`, input_prefix: "", input_suffix: "" };
};

const fromConversation = (hasChoices: boolean): BenchmarkKeys => {
  const closing = hasChoices
    ? passage([64, 65, 66, 67, 68], { 64: ["{question}"] })
    : passage([73, 74, 75], { 73: ["{question}"] });
  return {
    wording: { ...DOCTOR.wording, ...PATIENT.wording, ...closing.wording, greeting: loop(57, { ordinal: 3 }) },
    system_prompt: `{role}${DOCTOR.text}`,
    dialogue: {
      patient: { prompt: PATIENT.text, ...SAMPLING },
      opens: "model",
      first_line: placeholder("greeting"),
      end_when: { contains: "Final Diagnosis", lacks: "?" },
      max_turns: 50,
      closing_question: closing.text + (hasChoices ? "{choices}" : ""),
      drop_last_turn: true,
    },
  };
};

const caveatsOf = (isConversation: boolean, hasChoices: boolean): string[] => [
  'As in the authors\' code, a verdict counts as yes if it has those three letters anywhere, even in "eyes". diagnosis_accuracy_corrected reads it by whole words.',
  `The authors' published figures are the mean of five trials, with GPT-4 as the judge${isConversation ? " and the patient" : ""}. Scores made with other models in those roles don't compare with them.`,
  "A few cases have an answer that is not a diagnosis, such as a treatment. The judge is still told to pick out a diagnosis, so it may miss a right answer to those.",
  ...(isConversation
    ? [
        "The interview stops after 50 turns, and the closing question is joined to the patient's last message. The authors set no limit for GPT models, and sent them that question as a system message.",
      ]
    : []),
  ...(hasChoices
    ? ["The authors' repository has no scorer for choices, so they are judged in the same way as free text."]
    : []),
];

export const craftMd: CatalogEntry = {
  name: "craft_md",
  group: "craft_md",
  arguments: {
    format: { values: ["conversation", "vignette"], usual: ["conversation"] },
    answer: { values: ["free_text", "choice"], usual: ["free_text"] },
  },
  define: ({ format, answer }) => {
    const [isConversation, hasChoices] = [format !== "vignette", answer === "choice"];
    const { wording, ...asking } = (isConversation ? fromConversation : fromVignette)(hasChoices);
    return {
      display_name: "CRAFT-MD",
      description: "Diagnose a case by interviewing a simulated patient, or from its vignette.",
      category: CATEGORIES.clinical_decision_support,
      taxonomy: {
        task: "Diagnosis",
        what: "Cases in 12 groups of specialties, mostly from MedQA",
        when: "At a first consultation",
        who: "Clinicians",
        language: "English",
      },
      license: "MIT",
      citation: "Johri et al., 2025. doi:10.1038/s41591-024-03328-5",
      access: "public",
      caveats: caveatsOf(isConversation, hasChoices),
      source: {
        url: `${REPOSITORY}/data/usmle_and_derm_dataset.csv`,
        sha256: "8990d756d1eb2a795cd0cfddc350c6e031eacd1090140099982befbbe2c39d7e",
      },
      split: "test",
      loader: "titer.craft_md",
      loader_options: {
        generalist: placeholder("generalist"),
        specialist: placeholder("specialist"),
        default_question: placeholder("default_question"),
      },
      id_field: "case_id",
      task: "open_ended",
      answer: "diagnosis",
      group_by: "specialty",
      prompt_source: "CRAFT-MD's own code, cited by file and line",
      wording: {
        generalist: prompts(36),
        specialist: prompts(38, { slots: ["{specialty}"] }),
        default_question: utils(32),
        ...wording,
        ...EXTRACT.wording,
        ...COMPARE.wording,
      },
      ...asking,
      ...SAMPLING,
      metrics: [
        {
          name: "jury_score",
          reported_as: "diagnosis_accuracy",
          prompt: COMPARE.text,
          yes_no: { read: "contains", extract_prompt: EXTRACT.text },
        },
      ],
    };
  },
};
