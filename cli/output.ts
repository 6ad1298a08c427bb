// Results go to standard output, and everything else to standard error.
import { prettyJson } from "../base/versioned.ts";
import type { Transcript } from "./start/shortcut.ts";
import { printable } from "./text/table.ts";

const transcript = { stdout: "", stderr: "" };
let wasIdle = false;

const write = (stream: keyof Transcript, text: string): void => {
  transcript[stream] += text;
  process[stream].write(text);
};

export const print = (text: string): void => write("stdout", `${printable(text)}\n`);

export const printJson = (document: unknown): void => write("stdout", prettyJson(document));

export const tell = (text: string): void => write("stderr", `${printable(text)}\n`);

export const warn = (text: string): void => tell(`warning: ${text}`);

/** Says that the command found every result up to date, so that its output will do again until something changes. */
export const noteIdle = (): void => {
  wasIdle = true;
};

export const idleTranscript = (): Transcript | undefined => (wasIdle ? transcript : undefined);
