// A result as a flat table, for a bundle or an export. Each row joins the prompt, the reply, the reference and the
// scores of one instance and trial.
import * as Arr from "effect/Array";
import * as Stream from "effect/Stream";
import { csvLine } from "../../base/escaping.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { Batches, ReadError } from "../../cache/records.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { transcriptText } from "../../stages/dialogue.ts";
import { textsOf } from "../../stages/records.ts";
import { type InstanceRecord, instanceRecords } from "./instances.ts";

export type Cell = string | number | null;

export interface Column {
  readonly name: string;
  readonly type: "text" | "integer" | "number";
}

export interface FlatTable {
  readonly columns: readonly Column[];
  readonly rows: Batches<readonly Cell[], ReadError, Blobs>;
}

interface TabledResult {
  readonly manifest: Manifest;
  /** If it is false, the result's cells of text are empty. */
  readonly text: boolean;
}

interface Source<Result> {
  readonly result: Result;
  readonly record: InstanceRecord;
  readonly trial: InstanceRecord["trials"][number];
  readonly trialNumber: number;
}

type FilledColumn<Result> = Column & { readonly cell: (source: Source<Result>) => Cell | undefined };

const promptOf = ({ before, prompt }: InstanceRecord): string | undefined =>
  before ? [...before.map(({ role, content }) => `${role}: ${content}`), `user: ${prompt}`].join("\n\n") : prompt;

const mainFirst = ({ metrics, main_metric }: Manifest): string[] =>
  metrics.toSorted((a, b) => Number(b === main_metric) - Number(a === main_metric));

/** `labels` are the first columns, which tell the results apart. A table with no text has no columns for it. */
export const instanceTable = <Result extends TabledResult>(
  results: readonly Result[],
  labels: Readonly<Record<string, (result: Result) => string>> = {},
): FlatTable => {
  type Filled = FilledColumn<Result>;
  const text = (name: string, cell: Filled["cell"]): Filled => ({ name, type: "text", cell });
  const shown = results.filter((result) => result.text);
  const ifShown = (columns: Filled[]): Filled[] => (shown.length > 0 ? columns : []);
  const judges = Arr.dedupe(shown.flatMap(({ manifest }) => manifest.jury?.judges.map(({ name }) => name) ?? []));
  const before: Filled[] = [
    ...Object.entries(labels).map(([name, label]) => text(name, ({ result }) => label(result))),
    text("instance", ({ record }) => record.id),
    { name: "trial", type: "integer", cell: ({ trialNumber }): number => trialNumber },
    ...ifShown([
      // In a dialogue, the whole conversation takes the place of the prompt.
      text("prompt", ({ record, trial }) => (trial.transcript ? transcriptText(trial.transcript) : promptOf(record))),
      text("context", ({ trial }) => trial.reply?.context?.join("\n\n")),
      text("reply", ({ trial }) => trial.reply && textsOf(trial.reply).join("\n\n")),
      text("reference", ({ record }) => record.references?.join("\n")),
    ]),
  ];
  const after = ifShown([
    text("outcome", ({ trial }) => (trial.reply === null ? "missing" : trial.reply?.outcome)),
    ...judges.map((name) =>
      text(`verdict of ${name}`, ({ trial }) => trial.verdicts?.find(({ judge }) => judge === name)?.reply),
    ),
  ]);
  const scores = Arr.dedupe(results.flatMap(({ manifest }) => mainFirst(manifest))).map(
    (metric): Filled => ({
      // Users name some metrics, and two columns must not share a name.
      name: [...before, ...after].some(({ name }) => name === metric) ? `metric ${metric}` : metric,
      type: "number",
      cell: ({ trial }): number | undefined => trial.values[metric],
    }),
  );
  const columns = [...before, ...scores, ...after];
  const rowsOf = (result: Result, record: InstanceRecord): Cell[][] =>
    record.trials.map((trial, index) => {
      const source = { result, record, trial, trialNumber: index + 1 };
      return columns.map(({ cell }) => cell(source) ?? null);
    });
  return {
    columns,
    rows: Stream.flatMap(Stream.fromIterable(results), (result) =>
      Stream.map(instanceRecords(result.manifest, result.text), (batch) =>
        batch.flatMap((record) => rowsOf(result, record)),
      ),
    ),
  };
};

/** Excel reads a file as UTF-8 only if it starts with this mark. */
export const BYTE_ORDER_MARK = "\ufeff";

/** Excel holds 32,767 characters in a cell. It spills the rest into new rows, where a formula would not be escaped. */
const MAX_CELL_LENGTH = 32_000;

/** `wholeText` says where a reader finds the whole of a cell that was cut, like "under outputs/". */
export const tableAsCsv = (
  { columns, rows }: FlatTable,
  wholeText: string,
): Stream.Stream<string, ReadError, Blobs> => {
  // The middle is cut, because a long prompt usually has its instructions at one end and its question at the other.
  const fitted = (cell: Cell): Cell =>
    typeof cell !== "string" || cell.length <= MAX_CELL_LENGTH
      ? cell
      : `${cell.slice(0, MAX_CELL_LENGTH / 2)}\n[Cut to fit a spreadsheet. The whole text is ${wholeText}.]\n${cell.slice(-MAX_CELL_LENGTH / 2)}`;
  return Stream.concat(
    Stream.make(BYTE_ORDER_MARK + csvLine(columns.map(({ name }) => name))),
    Stream.map(rows, (batch) => batch.map((row) => csvLine(row.map(fitted))).join("")),
  );
};
