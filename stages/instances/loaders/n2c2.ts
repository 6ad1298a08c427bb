// n2c2 2018 cohort selection: one XML file for each patient, with dated notes and a tag for each criterion.
import { inputError } from "../../../base/errors.ts";
import { strip } from "../../../base/python.ts";
import type { BuiltInLoader, StoredFile } from "./loader.ts";
import { fillSlots, generatedTable, textOption, yesOrNo } from "./loader.ts";
import { reading, textOf } from "./stored-files.ts";

const BETWEEN_STORED = "*".repeat(100);
const BETWEEN_SHOWN = `\n${"*".repeat(50)}\n\n`;
const FIX = "Use the files that have the gold labels.";

const patientIn = (file: StoredFile, criterion: string): Promise<{ notes: string[]; isMet: boolean }> =>
  reading(file, async () => {
    const { childElements, parseXml } = await import("../../../base/formats/xml-tree.ts");
    const root = parseXml(await textOf(file));
    const tags = childElements(root, "TAGS").flatMap((each) => childElements(each, criterion));
    const met = tags.at(-1)?.attributes.get("met");
    if (met !== "met" && met !== "not met") throw inputError({}, `it doesn't say whether ${criterion} is met.`, FIX);
    const text = childElements(root, "TEXT").at(-1)?.text;
    if (text === undefined) throw inputError({}, "it has no TEXT element.", FIX);
    const notes = text.replaceAll("\n\n\n", "\n").split(BETWEEN_STORED).map(strip);
    return { notes: notes.filter((each) => each !== ""), isMet: met === "met" };
  });

/** `note` is the wording around each note, and the criterion's `definition` is handed on as a column. */
export const n2c2: BuiltInLoader = {
  name: "helm.n2c2_ct_matching",
  load: (files, options) =>
    generatedTable(["definition", "note_count", "notes", "current_date", "answer"], async function* (note) {
      const [definition, wording] = [textOption(options, "definition"), textOption(options, "note")];
      for (const file of files) {
        const { notes, isMet } = await patientIn(file, textOption(options, "criterion"));
        const dates = notes.map((text) => /Record date: (\d{4}-\d\d-\d\d)/.exec(text)?.[1] ?? "");
        note("note", "without a date", dates.filter((date) => date === "").length);
        yield {
          definition,
          note_count: String(notes.length),
          notes: notes
            .map((text, index) => fillSlots(wording, { number: String(index + 1), date: dates[index] ?? "", text }))
            .join(BETWEEN_SHOWN),
          // HELM's prompt has Python's "None" where there is no date.
          current_date: dates.findLast((date) => date !== "") ?? "None",
          answer: yesOrNo(isMet),
        };
      }
    }),
};
