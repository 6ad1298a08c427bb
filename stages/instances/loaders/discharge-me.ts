// Discharge Me: two instances for each admission that is in all six tables, in the order of HELM's joins.
import { getOrCreate } from "../../../base/collections.ts";
import type { BuiltInLoader, StoredFile } from "./loader.ts";
import { generatedTable, isCorrected, type Note, textOption } from "./loader.ts";
import { eachRow, fileNamed, idIn } from "./stored-files.ts";

const TARGETS = ["brief_hospital_course", "discharge_instructions"] as const;

type Targets = Readonly<Record<(typeof TARGETS)[number], string>>;

interface Admission {
  readonly discharge: string;
  radiology?: string;
  readonly targets: Targets[];
}

/** A column's ids, in the order in which they first appear. A visit that led to no admission has an empty `hadm_id`. */
const idsIn = async (file: StoredFile, column: "subject_id" | "hadm_id"): Promise<Set<string>> => {
  const ids = new Set<string>();
  await eachRow(file, "csv", [column], (cells) => cells[column] !== "" && ids.add(idIn(cells, column)));
  return ids;
};

const admissionsIn = async (files: readonly StoredFile[], note: Note): Promise<Admission[]> => {
  const table = (name: string): StoredFile => fileNamed(files, `${name}.csv`);
  const diagnosed = await idsIn(table("diagnosis"), "subject_id");
  const triaged = await idsIn(table("triage"), "subject_id");
  const stays = await idsIn(table("edstays"), "hadm_id");
  const [byId, byPatient] = [new Map<string, Admission>(), new Map<string, Admission[]>()];

  await eachRow(table("discharge"), "csv", ["subject_id", "hadm_id", "text"], (cells) => {
    const [patient, id] = [idIn(cells, "subject_id"), idIn(cells, "hadm_id")];
    if (!diagnosed.has(patient) || !triaged.has(patient) || !stays.has(id))
      return note("discharge note", "left out, with no diagnosis, triage or emergency stay");
    if (byId.has(id)) return note("discharge note", "left out, after an admission's first");
    const admission = { discharge: cells.text, targets: [] };
    byId.set(id, admission);
    getOrCreate(byPatient, patient, () => []).push(admission);
  });
  await eachRow(table("radiology"), "csv", ["hadm_id", "text"], (cells) => {
    const admission = byId.get(idIn(cells, "hadm_id"));
    if (admission?.radiology !== undefined) note("radiology report", "not shown, after an admission's first");
    else if (admission) admission.radiology = cells.text;
  });
  await eachRow(table("discharge_target"), "csv", ["hadm_id", ...TARGETS], (cells) => {
    byId.get(idIn(cells, "hadm_id"))?.targets.push(cells);
  });
  return [...diagnosed].flatMap((patient) => byPatient.get(patient) ?? []);
};

const without = (text: string, section: string): string => text.replaceAll(section, "");

/** Each target's column is also an option, which holds its name in the prompt. */
export const dischargeMe: BuiltInLoader = {
  name: "helm.dischargeme",
  load: (files, options) =>
    generatedTable(["section", "discharge", "radiology", "reference"], async function* (note) {
      for (const { discharge, radiology, targets } of await admissionsIn(files, note)) {
        if (radiology === undefined || targets.length === 0) {
          note("admission", "left out, with no radiology report or no targets");
          continue;
        }
        for (const sections of targets)
          for (const target of TARGETS) {
            const reference = sections[target];
            if (reference.trim() === "") {
              note("target", "left out, being empty");
              continue;
            }
            if (!discharge.includes(reference)) note("target", "not found word for word in the note, and so not cut");
            const others = isCorrected(options) ? TARGETS.map((each) => sections[each]) : [];
            const shown = [reference, ...others.filter((other) => other.trim() !== "")].reduce(without, discharge);
            yield { section: textOption(options, target), discharge: shown, radiology, reference };
          }
      }
    }),
};
