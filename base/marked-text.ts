// Marks the parts of a message that depend on who reads it. The code that words an error doesn't know whether the
// benchmark is private, or whether the user gave flags or a file. So it marks those parts, and its caller settles them.

// The marks are noncharacters, which Unicode reserves for a program's own use.
const MARK = /[\ufdd0-\ufdd3]/g;
const DATA = /\ufdd0[^\ufdd1]*\ufdd1?/g;
const SETTING = /\ufdd2(.*?)\ufdd3/g;

/** The message as it was worded, with all of its text. */
export const unmarked = (message: string): string => message.replace(MARK, "");

/**
 * Marks text that came from a benchmark's data, or from code that has seen the data. That includes cells, keys, the
 * names of columns, sheets and files, and a plug-in's exception.
 */
export const fromData = (text: string): string => `\ufdd0${unmarked(text)}\ufdd1`;

export const withoutData = (message: string): string => unmarked(message.replace(DATA, "[withheld]"));

/** Marks the key of a benchmark file in advice, written as `sheet`, `"files"` or `"format: text"`. */
export const setting = (written: string): string => `\ufdd2${written}\ufdd3`;

/** Gives each marked setting as the flag of `titer onboard`, such as `--format text`. */
export const withFlags = (message: string): string =>
  message.replace(SETTING, (_, written: string) => `--${written.replace(/[":]/g, "").replace("_", "-")}`);
