// Decodes a YAML file with a schema, and remembers the line and column of each key for error messages.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  type Scalar,
  visit,
} from "yaml";
import { attempt } from "./attempt.ts";
import { type InputError, inputError, messageOf, type Place, placeAt, showPlace } from "./errors.ts";
import { describeParseError, type KeyPath } from "./schema-issue.ts";
import type { TextFile } from "./text-file.ts";
import { warnIfShown } from "./warnings.ts";

export interface YamlFile<A> {
  readonly value: A;
  /** The place of a key, or of its nearest parent that is written in the file. */
  readonly placeOf: (...path: KeyPath) => Place;
}

const offsetOf = (document: Document, path: KeyPath): number => {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
    const marker = pair?.key ?? item;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair?.value ?? item;
  }
  return offset;
};

const SYNTAX_FIXES: Readonly<Record<string, string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: 'Remove the "---" line and what follows it.',
};

/** The library's check for repeated keys takes quadratic time, so `faultIn` makes that check. */
export const parseYaml = (text: string): Document =>
  parseDocument(text, { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" });

const MAX_ALIASES = 10_000;
/** How many characters the aliases may add to a file, if each were written out. */
const MAX_EXPANSION = 16_000_000;

type Fault = readonly [node: Node, problem: string, fix: string];

/**
 * Finds a repeated key, or aliases that would never finish expanding. The library's own limit on aliases misses an
 * anchor that holds itself, and nested aliases to an empty list.
 */
const faultIn = (document: Document): Fault | undefined => {
  const anchors = new Map<string, Node>();
  const expansions = new Map<unknown, number>();
  let aliases = 0;
  const aliasFault = (alias: Alias, parents: readonly unknown[]): Fault | undefined => {
    const target = anchors.get(alias.source);
    if (parents.includes(target)) return [alias, `the alias *${alias.source} is inside its own anchor.`, "Remove it."];
    const [start = 0, end = 0] = target?.range ?? [];
    const added = end - start + (expansions.get(target) ?? 0);
    for (const parent of parents) expansions.set(parent, (expansions.get(parent) ?? 0) + added);
    return ++aliases > MAX_ALIASES || (expansions.get(document) ?? 0) > MAX_EXPANSION
      ? [alias, "the aliases are too many, or expand to too much text.", "Use fewer, and don't nest them."]
      : undefined;
  };
  let fault: Fault | undefined;
  visit(document, {
    Node: (_, node, parents) => {
      if (node.anchor) anchors.set(node.anchor, node);
      fault = isAlias(node) ? aliasFault(node, parents) : repeatedKeyIn(node);
      return fault && visit.BREAK;
    },
  });
  return fault;
};

const repeatedKeyIn = (node: Node): Fault | undefined => {
  if (!isMap(node)) return undefined;
  const seen = new Set<unknown>();
  for (const key of node.items.map((pair) => pair.key).filter(isScalar)) {
    if (seen.has(key.value)) return [key, "this is not valid YAML (Map keys must be unique).", "Keep one of the two."];
    seen.add(key.value);
  }
  return undefined;
};

/** YAML reads a key like the diagnosis code 250.00 as a number, and it then no longer matches the text in the data. */
const renumberedKeysIn = (document: Document): Scalar[] => {
  const keys: Scalar[] = [];
  visit(document, {
    Pair: (_, { key }) => {
      if (isScalar(key) && typeof key.value === "number" && String(key.value) !== key.source) keys.push(key);
    },
  });
  return keys;
};

/** Reads a file's value, which no schema has checked yet. */
export const readYaml = (file: TextFile): Effect.Effect<YamlFile<unknown>, InputError> =>
  Effect.gen(function* () {
    const at = (offset: number): Place => ({ file: file.shown, ...placeAt(file.text, offset) });
    const notYaml = (offset: number, why: string, code = ""): InputError =>
      inputError(
        at(offset),
        `this is not valid YAML (${why.split(";")[0]}).`,
        SYNTAX_FIXES[code] ?? 'Check the indentation, and put text that holds ": " or starts with a symbol in quotes.',
      );
    const document = parseYaml(file.text);
    const [syntaxError] = document.errors;
    if (syntaxError) return yield* notYaml(syntaxError.pos[0], syntaxError.message, syntaxError.code);
    const toError = (cause: unknown): InputError => notYaml(0, messageOf(cause));
    const [node, problem = "", fix = ""] = (yield* attempt(() => faultIn(document), toError)) ?? [];
    if (node) return yield* inputError(at(node.range?.[0] ?? 0), problem, fix);
    const [key] = renumberedKeysIn(document);
    if (key)
      yield* warnIfShown(
        `${showPlace(at(key.range?.[0] ?? 0))}: the key ${key.source} is read as the number ${key.value}. Put such keys in quotes to keep them as typed.`,
      );
    const value = yield* attempt((): unknown => document.toJS({ maxAliasCount: -1 }) ?? {}, toError);
    return { value, placeOf: (...path: KeyPath): Place => at(offsetOf(document, path)) };
  });

export const checkedBy = <A, I>(
  schema: Schema.Schema<A, I>,
  { value, placeOf }: YamlFile<unknown>,
): Effect.Effect<YamlFile<A>, InputError> =>
  Schema.decodeUnknown(schema, { onExcessProperty: "error" })(value).pipe(
    Effect.mapError(describeParseError),
    Effect.mapBoth({
      onSuccess: (checked) => ({ value: checked, placeOf }),
      onFailure: ({ path, problem, fix }) => inputError(placeOf(...path), problem, fix),
    }),
  );

export const decodeYaml = <A, I>(file: TextFile, schema: Schema.Schema<A, I>): Effect.Effect<YamlFile<A>, InputError> =>
  Effect.flatMap(readYaml(file), (read) => checkedBy(schema, read));
