// Writes one result as a flat CSV file, for a reader who has no Titer. Each row joins the prompt, the reply, the
// reference and the scores of one instance and trial.
import * as Stream from "effect/Stream";
import { csvLine } from "../../base/escaping.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { transcriptText } from "../../stages/dialogue.ts";
import { textsOf } from "../../stages/records.ts";
import { type InstanceRecord, instanceRecords } from "../records/instances.ts";

/** Excel reads a file as UTF-8 only if it starts with this mark. */
const BYTE_ORDER_MARK = "\ufeff";

/** Excel holds 32,767 characters in a cell. It spills the rest into new rows, where a formula would not be escaped. */
const MAX_CELL_LENGTH = 32_000;

/** The middle is cut, because a long prompt usually has its instructions at one end and its question at the other. */
const cell = (text: string): string =>
  text.length <= MAX_CELL_LENGTH
    ? text
    : `${text.slice(0, MAX_CELL_LENGTH / 2)}\n[Cut to fit a spreadsheet. The whole text is under outputs/.]\n${text.slice(-MAX_CELL_LENGTH / 2)}`;

const promptOf = ({ before, prompt = "" }: InstanceRecord): string =>
  before ? [...before.map(({ role, content }) => `${role}: ${content}`), `user: ${prompt}`].join("\n\n") : prompt;

export const instanceTable = (manifest: Manifest): Stream.Stream<string, ReadError, Blobs> => {
  const { main_metric, jury } = manifest;
  const metrics = manifest.metrics.toSorted((a, b) => Number(b === main_metric) - Number(a === main_metric));
  const judges = jury?.judges.map(({ name }) => name) ?? [];
  const rowsOf = (record: InstanceRecord): string[] =>
    record.trials.map(({ reply, values, verdicts, transcript }, trial) =>
      csvLine([
        record.id,
        trial + 1,
        // In a dialogue, the whole conversation takes the place of the prompt.
        ...[
          transcript ? transcriptText(transcript) : promptOf(record),
          reply ? textsOf(reply).join("\n\n") : "",
          (record.references ?? []).join("\n"),
        ].map(cell),
        ...metrics.map((metric) => values[metric] ?? null),
        reply?.outcome ?? "missing",
        ...judges.map((name) => cell(verdicts?.find(({ judge }) => judge === name)?.reply ?? "")),
      ]),
    );
  const verdictHeadings = judges.map((name) => `verdict of ${name}`);
  const headings = ["instance", "trial", "prompt", "reply", "reference", ...metrics, "outcome", ...verdictHeadings];
  return Stream.concat(
    Stream.make(BYTE_ORDER_MARK + csvLine(headings)),
    Stream.map(instanceRecords(manifest, true), (batch) => batch.flatMap(rowsOf).join("")),
  );
};
