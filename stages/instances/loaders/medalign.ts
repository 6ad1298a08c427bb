// MedAlign: each instruction with its first annotator's response, and as much of the end of the record as fits.
import { inputError } from "../../../base/errors.ts";
import { cl100k } from "./cl100k.ts";
import type { BuiltInLoader, StoredFile } from "./loader.ts";
import { countOption, generatedTable, type Note, textOption } from "./loader.ts";
import { baseName, eachRow, fileNamed, idIn, textOf } from "./stored-files.ts";

const INSTRUCTIONS = "clinician-reviewed-model-responses.tsv";
const RESPONSES = "clinician-instruction-responses.tsv";
const ANNOTATOR = "Annotator_1";
const TOKENS_FOR_REPLY = 256;

interface Case {
  readonly question: string;
  readonly patient: string;
  readonly reference: string;
}

const recordsIn = (files: readonly StoredFile[]): Map<string, StoredFile> => {
  const records = new Map<string, StoredFile>();
  for (const file of files) {
    const patient = /^0*(\d+)(\.|$)/.exec(baseName(file))?.[1];
    if (patient === undefined) continue;
    if (records.has(patient))
      throw inputError({ file: file.label }, "another file is named for the same patient.", "Keep one.");
    records.set(patient, file);
  }
  return records;
};

const casesIn = async (files: readonly StoredFile[], note: Note): Promise<Case[]> => {
  const instructions = new Map<string, Omit<Case, "reference">>();
  await eachRow(fileNamed(files, INSTRUCTIONS), "tsv", ["instruction_id", "question", "person_id"], (cells) => {
    instructions.set(idIn(cells, "instruction_id"), { question: cells.question, patient: idIn(cells, "person_id") });
  });
  const cases: Case[] = [];
  const unanswered = new Set(instructions.keys());
  const columns = ["instruction_id", "annotator_num", "clinician_response"] as const;
  await eachRow(fileNamed(files, RESPONSES), "tsv", columns, (cells) => {
    if (cells.annotator_num !== ANNOTATOR) return note("response", "left out, being by another annotator");
    const id = idIn(cells, "instruction_id");
    const [instruction, reference] = [instructions.get(id), cells.clinician_response];
    if (!instruction?.question.trim()) return note("response", "left out, with no instruction");
    if (reference.trim() === "") return note("response", "left out, being empty");
    unanswered.delete(id);
    cases.push({ ...instruction, reference });
  });
  note("instruction", "left out, with no response", unanswered.size);
  return cases;
};

/** The tokens of `template`, with its slots unfilled, count towards `max_length`. */
export const medalign: BuiltInLoader = {
  name: "helm.medalign",
  load: (files, options) =>
    generatedTable(["question", "record", "reference"], async function* (note) {
      const most = countOption(options, "max_length");
      const [records, tokens] = [recordsIn(files), await cl100k()];
      const room = most - TOKENS_FOR_REPLY - tokens.count(textOption(options, "template"));
      for (const { question, patient, reference } of await casesIn(files, note)) {
        const file = records.get(patient);
        if (file === undefined)
          throw inputError(
            { file: fileNamed(files, INSTRUCTIONS).label },
            "it has a person_id for which there is no record.",
            "Give each patient a file that is named by that id, like 123.xml.",
          );
        const whole = await textOf(file);
        const record = tokens.last(whole, room - tokens.count(question));
        if (record !== whole) note("record", record === "" ? "cut to nothing by max_length" : "cut to fit max_length");
        yield { question, record, reference };
      }
    }),
};
