// MTSamples: each transcribed report is cut into a note and the section that is its reference.
import { strip } from "../../../base/python.ts";
import type { BuiltInLoader, StoredFile } from "./loader.ts";
import { generatedTable, isCorrected, textOption } from "./loader.ts";
import { textOf } from "./stored-files.ts";

/** In the order of preference. */
const MARKERS = ["PLAN:", "SUMMARY:", "FINDINGS:"];
/** Where GitHub's listing of a folder stops. */
const MOST_LISTED = 1000;

const sectionAfter = (text: string, marker: string): string => strip(text.split(marker)[1]?.split("\n")[0] ?? "");

const before = (text: string, marker: string): string => strip(text.split(marker)[0] ?? "");

const lossInHelm = ({ name }: StoredFile, position: number, text: string): string | undefined => {
  if (position >= MOST_LISTED) return "left out, as HELM lists only the first 1,000";
  if (name.includes("#")) return "left out, as HELM can't download a name with #";
  return MARKERS.some((marker) => !text.includes(marker) && text.toUpperCase().includes(marker))
    ? "left out, as HELM fails on a section marker that is not in capitals"
    : undefined;
};

/** `cut_at` has the markers at which a note ends, with spaces between. */
export const mtsamples: BuiltInLoader = {
  name: "helm.mtsamples",
  load: (files, options) =>
    generatedTable(["note", "reference"], async function* (note) {
      const [ends, corrected] = [textOption(options, "cut_at").split(" "), isCorrected(options)];
      for (const [position, file] of files.entries()) {
        const text = file.name.endsWith(".txt") ? strip(await textOf(file)) : "";
        const marker = MARKERS.find((each) => sectionAfter(text, each) !== "");
        const loss = corrected ? undefined : lossInHelm(file, position, text);
        if (marker === undefined || loss !== undefined) {
          note("file", (marker && loss) ?? "left out, with no plan, summary or findings");
          continue;
        }
        const [shown, reference] = [ends.reduce(before, text), sectionAfter(text, marker)];
        const leaks = shown.includes(reference);
        if (leaks) note("reference", corrected ? "taken out of the note" : "found word for word in the note");
        // A report may say the same again above the section.
        yield { note: corrected ? before(shown, marker).replaceAll(reference, "") : shown, reference };
      }
    }),
};
