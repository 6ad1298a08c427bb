// Parses and fills prompt templates. A template that Python's `format_map` can fill from columns gives the same text
// here. Braces that Python would reject, such as those of a JSON example, stay as typed. No template library does both.

import { findColumn } from "../../base/formats/columns.ts";
import { nearest } from "../../base/wording.ts";

export type TemplatePart =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "slot"; readonly column: string }
  /** Looks like a slot, and names no column. */
  | { readonly kind: "unknown"; readonly name: string; readonly offset: number }
  /** A column followed by one of Python's format specs, conversions or look-ups. */
  | { readonly kind: "formatted"; readonly column: string; readonly offset: number };

const NAME = /^ *[\p{L}_][\p{L}\p{M}\p{N}_ -]*$/u;
const NAME_WITH_SPEC = /^([\p{L}_][\p{L}\p{M}\p{N}_ -]*)(?:![rsa](?::|$)|:\S)/u;

/** What the brace at `offset` opens, and how much of the template that takes. `undefined` if it is no slot. */
const slotAt = (
  template: string,
  offset: number,
  columns: readonly string[],
): { part: TemplatePart; length: number } | undefined => {
  const [whole = "", inside = "", closed] = /^\{([^{}\n]*)(\})?/.exec(template.slice(offset)) ?? [];
  const found = (part: TemplatePart): { part: TemplatePart; length: number } => ({ part, length: whole.length });
  const column = closed && inside.trim() !== "" ? findColumn(inside, columns) : undefined;
  if (column !== undefined) return found({ kind: "slot", column });
  const formatted = columns.find(
    (name) => inside.startsWith(name) && /^(?:[:![]|\.\w)/.test(inside.slice(name.length)),
  );
  if (formatted !== undefined) return found({ kind: "formatted", column: formatted, offset });
  if (!closed) return undefined;
  const misspelt = /^[\p{L}_]/u.test(inside) && inside.length > 5 && nearest(inside, columns) !== undefined;
  const name = NAME.test(inside) || misspelt ? inside : NAME_WITH_SPEC.exec(inside)?.[1];
  return name === undefined ? undefined : found({ kind: "unknown", name, offset });
};

const isClosed = (template: string, offset: number): boolean => {
  let depth = 0;
  for (const [brace] of template.slice(offset).matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth === 0) return true;
  }
  return false;
};

export const parseTemplate = (template: string, columns: readonly string[]): TemplatePart[] => {
  const parts: TemplatePart[] = [];
  // Inside braces that stay as typed, "}}" closes two of them and is no escape.
  const open: ("typed" | "escaped")[] = [];
  let text = "";
  for (let offset = 0; offset < template.length; offset++) {
    const character = template.charAt(offset);
    const doubled = template.charAt(offset + 1) === character;
    const slot = character === "{" && !doubled ? slotAt(template, offset, columns) : undefined;
    if (slot) {
      parts.push({ kind: "text", text }, slot.part);
      text = "";
      offset += slot.length - 1;
      continue;
    }
    text += character;
    if (character === "{" && doubled) {
      open.push("escaped");
      offset++;
    } else if (character === "{" && isClosed(template, offset)) open.push("typed");
    else if (character === "}" && open.pop() !== "typed" && doubled) offset++;
  }
  return [...parts, { kind: "text", text }];
};

/** Slots are filled in one pass, so a cell that looks like a slot stays text. An unknown slot is empty, as in HELM. */
export const fillTemplate = (parts: readonly TemplatePart[], fields: Readonly<Record<string, string>>): string =>
  parts.map((part) => (part.kind === "text" ? part.text : part.kind === "slot" ? fields[part.column] : "")).join("");
