// CRAFT-MD's cases, each split into the vignette and the question that it ends with.
import { type BuiltInLoader, fillSlots, mappedTable, textOption } from "./loader.ts";

const CHOICES = ["choice_1", "choice_2", "choice_3", "choice_4"] as const;

/** The range A-z also holds a few signs. The authors' rule has it, and the vignettes must be cut where theirs are. */
const SENTENCE = /[A-z][^.!?]*[.!?]*"?/g;

/** A question is asked without its options too, so it loses the words that point to them. */
const POINTER = "of the following";

/** The question is the first sentence of the last line that has a question mark. */
const questionIn = (text: string): string | undefined =>
  text
    .slice(text.lastIndexOf("\n") + 1)
    .match(SENTENCE)
    ?.find((sentence) => sentence.includes("?"));

export const craftMd: BuiltInLoader = {
  name: "titer.craft_md",
  load: (files, options) =>
    mappedTable(files, {
      file: "CRAFT-MD's CSV file",
      from: ["case_id", "case_vignette", "category", "dataset", "answer", ...CHOICES],
      to: ["case_id", "specialty", "dataset", "role", "vignette", "question", "choices", "diagnosis"],
      map: (row) => {
        const { case_id, case_vignette, category: specialty, dataset, answer } = row;
        const question = questionIn(case_vignette);
        return {
          case_id,
          specialty,
          dataset,
          role: fillSlots(textOption(options, specialty === "Other" ? "generalist" : "specialist"), { specialty }),
          vignette: question === undefined ? case_vignette : case_vignette.replaceAll(question, ""),
          question: question?.replaceAll(POINTER, "") ?? textOption(options, "default_question"),
          choices: CHOICES.map((column) => row[column]).join(", "),
          diagnosis: answer.toLowerCase(),
        };
      },
    }),
};
