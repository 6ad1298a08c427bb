// Makes data files in memory, and reads them back through the public interface.
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { openTable } from "../../../base/formats/open.ts";
import type { ReadOptions } from "../../../base/formats/table.ts";
import { folder } from "../../support/folder.ts";

export const readAt = async (path: string, name: string, reading: ReadOptions = {}) => {
  const { rows: stream, inferred, ...table } = await openTable(path, name, reading);
  const rows: string[][] = [];
  const lines: (number | undefined)[] = [];
  for await (const { line, fields } of stream) {
    rows.push(table.columns.map((column) => Object.getOwnPropertyDescriptor(fields, column)?.value));
    lines.push(line);
  }
  return { ...table, rows, lines, inferred: inferred() };
};

export const read = (content: string | Buffer, name = "", reading: ReadOptions = {}, dir = folder()) => {
  dir.write("blob", content);
  return readAt(dir.path("blob"), name, reading);
};

/** The message of the `InputError` with which a reading fails. It must not quote a cell. */
export const refusal = async (reading: Promise<unknown>): Promise<string> => {
  const error = await reading.then(
    () => new Error("it was read"),
    (thrown) => thrown,
  );
  if (error._tag !== "InputError" || error.message.includes("SECRET")) throw error;
  return error.message;
};

export const zip = (files: [name: string, content: string | Buffer, options?: object][]): Promise<Buffer> => {
  const archive = new ZipFile();
  for (const [name, content, options] of files) archive.addBuffer(Buffer.from(content), name, options);
  archive.end();
  return buffer(archive.outputStream);
};
