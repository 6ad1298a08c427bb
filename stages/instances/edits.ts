// The changes that a benchmark may make to a cell's text.

import { listRepr, strip, titleCase } from "../../base/python.ts";
import type { Edit, Reshaping } from "../task.ts";

type Editor = (text: string) => string;

const EDITORS: Readonly<Record<Edit, Editor>> = {
  trim: strip,
  newlines: (text: string): string => text.replace(/\r\n?/g, "\n"),
  title: titleCase,
  python_list: listRepr,
};

export const cleaner =
  (edits: readonly Edit[]): Editor =>
  (text: string): string =>
    edits.reduce((edited, edit) => EDITORS[edit](edited), text);

export const reshaper = ({ remove, clean, map }: Reshaping): Editor => {
  const unwanted = remove === null ? undefined : new RegExp(remove, "gu");
  const [cleaned, replacements] = [cleaner(clean), new Map(map)];
  return (text: string): string => {
    const edited = cleaned(unwanted ? text.replace(unwanted, "") : text);
    return replacements.get(edited) ?? edited;
  };
};
