// Labels and patients' timelines in MEDS, the Medical Event Data Standard.
import { getOrCreate } from "../../../base/collections.ts";
import type { Note, StoredFile } from "./loader.ts";
import { BadCell, eachRow, idIn } from "./stored-files.ts";

export interface Label {
  readonly patient: string;
  readonly time: number;
  readonly isPositive: boolean;
}

/** Events are held as two lists to save memory. There are tens of millions, too many for an object each. */
interface Events {
  readonly times: number[];
  readonly codes: string[];
}

const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d)(\.\d+)?Z?)?$/;

/** In milliseconds, with any finer part as a fraction. The machine's time zone plays no part. */
const timeOf = (cell: string, column: string): number => {
  const [, day, clock = "00:00:00", fraction = "0"] = MOMENT.exec(cell) ?? [];
  const time = day === undefined ? Number.NaN : Date.parse(`${day}T${clock}Z`) + 1000 * Number(fraction);
  if (Number.isNaN(time)) throw new BadCell(column, "a time");
  return time;
};

export const labelsIn = async (file: StoredFile): Promise<Label[]> => {
  const labels: Label[] = [];
  await eachRow(file, "parquet", ["subject_id", "prediction_time", "boolean_value"], (cells) => {
    if (!/^(true|false|1|0)$/.test(cells.boolean_value)) throw new BadCell("boolean_value", "true or false");
    const [patient, time] = [idIn(cells, "subject_id"), timeOf(cells.prediction_time, "prediction_time")];
    labels.push({ patient, time, isPositive: ["true", "1"].includes(cells.boolean_value) });
  });
  return labels;
};

/** Keeps only the events that some label may see. */
const eventsFor = async (labels: readonly Label[], file: StoredFile, note: Note): Promise<Map<string, Events>> => {
  const latest = new Map<string, number>();
  for (const { patient, time } of labels) latest.set(patient, Math.max(time, latest.get(patient) ?? time));
  const [events, sharedCodes] = [new Map<string, Events>(), new Map<string, string>()];
  await eachRow(file, "parquet", ["subject_id", "time", "code"], (cells) => {
    const [patient, { code }] = [idIn(cells, "subject_id"), cells];
    const until = latest.get(patient);
    if (until === undefined) return;
    if (cells.time === "") return note("event", "not shown, having no time");
    if (code === "") throw new BadCell("code", "filled in");
    const time = timeOf(cells.time, "time");
    if (time > until) return;
    const own = getOrCreate(events, patient, () => ({ times: [], codes: [] }));
    own.times.push(time);
    own.codes.push(getOrCreate(sharedCodes, code, () => code));
  });
  return events;
};

/** Each label with the codes up to its time, oldest first. The labels come by patient, and then by time. */
export async function* timelinesOf(
  labels: readonly Label[],
  file: StoredFile,
  note: Note,
): AsyncGenerator<readonly [Label, string[]]> {
  const events = await eventsFor(labels, file, note);
  let [current, timeline]: [string, { time: number; code: string }[]] = ["", []];
  for (const label of labels.toSorted((a, b) => Number(BigInt(a.patient) - BigInt(b.patient)) || a.time - b.time)) {
    if (label.patient !== current) {
      current = label.patient;
      const { times = [], codes = [] } = events.get(current) ?? {};
      timeline = times.map((time, index) => ({ time, code: codes[index] ?? "" })).sort((a, b) => a.time - b.time);
      events.delete(current);
    }
    yield [label, timeline.filter(({ time }) => time <= label.time).map(({ code }) => code)];
  }
}
