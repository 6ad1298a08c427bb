// What `titer bundle`, `titer import` and `titer export` print.

import { columnsFor } from "../../base/text-table.ts";
import { counted, listed, size } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Bundled } from "../../jobs/exchange/bundle.ts";
import type { ExportedFiles } from "../../jobs/exchange/export.ts";
import type { Exported } from "../../jobs/exchange/export-helm.ts";
import type { ImportedFromHelm } from "../../jobs/exchange/import-helm.ts";
import type { Imported } from "../../report/bundle/adopt.ts";
import { scoreLines } from "./run.ts";
import { indented } from "./tree.ts";

const MOST_FILES_SHOWN = 12;

const filesText = ({ suite, path, results, leaderboard, files }: ExportedFiles): string =>
  [
    `Wrote ${counted(results.length, "result")} of suite ${suite} to ${path}, in ${counted(files.length, "file")}.`,
    ...(files.length > MOST_FILES_SHOWN ? [] : files.map((file) => `  ${file}`)),
    "",
    `The leaderboard's manifest is ${shortId(leaderboard)}, which "titer explain" and "titer verify" take.`,
  ].join("\n");

export const exportText = (exported: Exported | ExportedFiles): string => {
  if ("files" in exported) return filesText(exported);
  const { suite, path, results } = exported;
  const rows = results.map(({ name, manifest, text }) => [
    `  ${shortId(manifest)}`,
    name,
    text ? "with text" : "numbers only",
  ]);
  return [
    `Wrote ${counted(results.length, "run")} of suite ${suite} to ${path}.`,
    ...rows.map(columnsFor(rows, ["left", "left", "left"])),
  ].join("\n");
};

export const helmImportText = ({ suite, runs, replies }: ImportedFromHelm): string =>
  [
    ...scoreLines(runs),
    "",
    `Imported ${counted(runs.length, "result")} from HELM into results/${suite}/, with ${counted(replies, "new reply", "new replies")}.`,
  ].join("\n");

export const bundleText = ({ id, path, suite, files, bytes, results }: Bundled): string => {
  const rows = results.map(({ name, manifest, text }) => [
    `  ${shortId(manifest)}`,
    name,
    text ? "with text" : "digests and numbers only",
  ]);
  return [
    `Wrote suite ${suite} to ${path}: ${counted(files, "file")}, ${size(bytes)}.`,
    ...rows.map(columnsFor(rows, ["left", "left", "left"])),
    "",
    "Its id, to print in a paper:",
    id,
  ].join("\n");
};

export const importText = ({ suite, runs, bundle, replies, written, to_add }: Imported): string =>
  [
    ...scoreLines(runs),
    "",
    `Imported bundle ${shortId(bundle)} into results/${suite}/, with ${counted(replies, "new reply", "new replies")}.`,
    ...(written.length > 0 ? [`Its files are ${listed(written)}.`] : []),
    ...(to_add === null ? [] : ["To run them, add this to titer.yaml:", "", ...indented(to_add, "  ")]),
    ...(written.length > 0 && to_add === null
      ? ['Add a metric or a model there, and "titer run" pays only for what is new.']
      : []),
  ].join("\n");
