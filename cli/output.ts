// Results go to standard output, and everything else to standard error.
import { printable } from "../base/text-table.ts";
import { prettyJson } from "../base/versioned.ts";

export const print = (text: string): void => void process.stdout.write(`${printable(text)}\n`);

export const printJson = (document: unknown): void => void process.stdout.write(prettyJson(document));

export const tell = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

export const warn = (text: string): void => tell(`warning: ${text}`);
