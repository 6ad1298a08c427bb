// Parses HOCON into a tree, following pyhocon, which HELM uses. The text may hold secrets, so no error quotes any of
// it.
//
// The HOCON parser on npm is not used because it runs JavaScript that it finds in its input.
import { inputError, type Place, placeAt } from "../errors.ts";

export interface HoconText {
  readonly shown: string;
  readonly text: string;
  readonly include: (name: string, place: Place) => HoconText;
}

export type Path = readonly string[];

export interface Field {
  readonly path: Path;
  readonly value: Node;
  /** Whether it is written with `+=`. */
  readonly appends: boolean;
}

export type Node = { readonly place: () => Place } & (
  | { readonly kind: "quoted" | "bare" | "space"; readonly text: string }
  | { readonly kind: "list"; readonly items: readonly Node[] }
  | { readonly kind: "object"; readonly fields: readonly Field[] }
  | { readonly kind: "reference"; readonly path: Path; readonly optional: boolean }
  | { readonly kind: "joined"; readonly parts: readonly Node[] }
);

const GAP = /(?:\s+|(?:#|\/\/).*)*/y;
const SEPARATORS = /(?:[\s,]+|(?:#|\/\/).*)*/y;
const KEY = /(?:"[^"\n]*"|[\p{L}\p{N}_./ -])+/uy;
const INCLUDE = /include\s+(?:required\(\s*)?(?:(\w+)\(\s*)?"([^"\n]*)"[ \t)]*/iy;
/** An unquoted string. Unlike in the HOCON standard, it may hold ":" and "//", so a URL needs no quotes. */
const BARE = /(?!\/\/)(?:[^\s"[\]{},#$]|\$(?!\{))+/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

const unescaped = (text: string): string =>
  text.replace(/\\([\\nrt"=#!])/g, (_, letter: string) => ESCAPES[letter] ?? letter);

const pathIn = (key: string): Path =>
  [...key.trim().matchAll(/"([^"]*)"|[^".]+/g)].map(([bare, inQuotes]) => inQuotes ?? bare.trim());

/** Throws an `InputError` if the text is not valid. */
export const parseHocon = ({ shown, text, include }: HoconText): Node => {
  let offset = 0;
  const here = (): (() => Place) => {
    const start = offset;
    return () => ({ file: shown, ...placeAt(text, start) });
  };
  const fail = (why: string, fix: string, place = here()): never => {
    throw inputError(place(), `this is not valid HOCON (${why}).`, fix);
  };
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };

  const included = (): Node | undefined => {
    const place = here();
    const [, scheme = "file", name] = take(INCLUDE) ?? [];
    if (name === undefined) return undefined;
    if (scheme !== "file" || /^\w+:\/\//.test(name))
      throw inputError(place(), "only a file can be included.", "Save a copy, and include that.");
    return parseHocon(include(name, place()));
  };

  /** Reads items up to the closing bracket. `closer` is undefined for a file with no braces around its fields. */
  const until = <A>(closer: string | undefined, place: () => Place, read: () => readonly A[]): A[] => {
    const all: A[] = [];
    for (take(SEPARATORS); text[offset] !== closer; take(SEPARATORS)) {
      if (offset >= text.length) fail("a bracket is never closed", `Add the "${closer}".`, place);
      all.push(...read());
    }
    if (closer) offset += 1;
    return all;
  };

  const items = (): readonly Node[] => {
    const other = included();
    return other?.kind === "list" ? other.items : [other ?? value()];
  };

  const fields = (): readonly Field[] => {
    const place = here();
    const other = included();
    if (other)
      return other.kind === "object" ? other.fields : fail("a list is included among keys", "Put it in [ ].", place);
    const path = pathIn(take(KEY)?.[0] ?? "");
    if (path.length === 0) fail("a key is expected", "Check the brackets and commas before it.");
    take(GAP);
    const sign = take(/\+=|[:=]|(?=\{)/y) ?? fail("a key has no value", 'Write it as key: "value".', place);
    take(GAP);
    return [{ path, value: value(), appends: sign[0] === "+=" }];
  };

  const part = (): Node | undefined => {
    const place = here();
    if (take(/\[/y)) return { kind: "list", items: until("]", place, items), place };
    if (take(/\{/y)) return { kind: "object", fields: until("}", place, fields), place };
    const [, optional, name] = take(/\$\{(\??)([^}\n]+)\}/y) ?? [];
    if (name !== undefined) return { kind: "reference", path: pathIn(name), optional: optional === "?", place };
    const [, long, short] = take(/"""([\s\S]*?"*)"""|"((?:[^"\\\n]|\\.)*)"/y) ?? [];
    if ((long ?? short) !== undefined) return { kind: "quoted", text: long ?? unescaped(short ?? ""), place };
    if (text[offset] === '"') fail("a quote is never closed", "Close it on the same line.");
    const [space] = take(/[^\S\n]+/y) ?? [];
    if (space) return { kind: "space", text: space, place };
    const [bare] = take(BARE) ?? [];
    return bare === undefined ? undefined : { kind: "bare", text: unescaped(bare), place };
  };

  const value = (): Node => {
    const place = here();
    const parts: Node[] = [];
    for (let next = part(); next; next = part()) parts.push(next);
    if (parts.at(-1)?.kind === "space") parts.pop();
    if (parts.length > 1) return { kind: "joined", parts, place };
    return parts[0] ?? fail("a value is expected", "Check the brackets and commas before it.");
  };

  take(GAP);
  const place = here();
  const bracketed = /[[{]/.test(text[offset] ?? "") ? part() : undefined;
  const root = bracketed ?? { kind: "object", fields: until(undefined, place, fields), place };
  take(GAP);
  return offset < text.length ? fail("text follows the last bracket", "Remove it.") : root;
};
