// Reads HOCON, the format of HELM's run entries and credentials, by merging the parsed fields and resolving their
// substitutions. Nothing in the file is executed or fetched.
import * as Either from "effect/Either";
import { InputError, inputError, type Place } from "../errors.ts";
import { isObject } from "../json.ts";
import { type Field, type HoconText, type Node, type Path, parseHocon } from "./hocon-syntax.ts";

export interface Hocon {
  readonly value: unknown;
  /** Where an object in a list starts. */
  readonly placeOf: (item: unknown) => Place;
}

type Variables = Readonly<Record<string, string | undefined>>;
type LookUp = (path: Path) => unknown;

/** A number with more digits than a double can hold stays text, because it may be an API key. */
const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?(e[+-]?\d{1,2})?$/i;

const scalar = (text: string): unknown =>
  NUMBER.test(text) || /^(true|false|null)$/i.test(text) ? JSON.parse(text.toLowerCase()) : text;

const startsWith = (path: Path, start: Path): boolean => start.every((key, index) => path[index] === key);

const valueAt = (tree: unknown, path: Path): unknown =>
  path.reduce((inner, key) => (isObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), tree);

const merged = (earlier: unknown, later: unknown): unknown =>
  isObject(earlier) && isObject(later)
    ? Object.fromEntries([
        ...Object.entries(earlier),
        ...Object.entries(later).map(([key, value]) => [key, merged(valueAt(earlier, [key]), value)]),
      ])
    : later;

const withField = (tree: unknown, { path, appends }: Field, value: unknown): unknown => {
  if (value === undefined) return tree;
  const earlier = appends ? valueAt(tree, path) : undefined;
  const combined = Array.isArray(earlier)
    ? earlier.concat(value)
    : typeof earlier === "string"
      ? `${earlier} ${value}`
      : value;
  return merged(
    tree,
    path.reduceRight((inner, key) => ({ [key]: inner }), combined),
  );
};

/**
 * Turns nested objects into fields with full paths, so that a value can refer to its sibling without a cycle through
 * their parent.
 */
const flattened = (fields: readonly Field[], parent: Path = []): Field[] =>
  fields.flatMap(({ path, value, appends }) =>
    value.kind === "object" && value.fields.length > 0 && !appends
      ? flattened(value.fields, [...parent, ...path])
      : [{ path: [...parent, ...path], value, appends }],
  );

const joined = (parts: readonly Node[], values: readonly unknown[], place: () => Place): unknown => {
  const present = values.filter((value, index) => value !== undefined && parts[index]?.kind !== "space");
  if (present.length <= 1) return present[0];
  if (present.every(Array.isArray)) return present.flat();
  if (present.every(isObject)) return present.reduce(merged, {});
  if (present.some((value) => isObject(value) || Array.isArray(value)))
    throw inputError(place(), "values of different kinds are joined.", "Put a comma between them.");
  return parts.map((part, index) => ("text" in part ? part.text : (values[index] ?? ""))).join("");
};

const resolved = (root: Node, env: Variables, file: string): Hocon => {
  const places = new Map<unknown, () => Place>();

  const evaluate = (node: Node, lookUp: LookUp): unknown => {
    const each = (nodes: readonly Node[]): unknown[] => nodes.map((inner) => evaluate(inner, lookUp));
    switch (node.kind) {
      case "list":
        return each(node.items).filter((item, index) => {
          places.set(item, (node.items[index] ?? node).place);
          return item !== undefined;
        });
      case "object":
        return node.fields.reduce<unknown>((tree, field) => withField(tree, field, evaluate(field.value, lookUp)), {});
      case "joined":
        return joined(node.parts, each(node.parts), node.place);
      case "reference": {
        const found = lookUp(node.path);
        const value = found === undefined ? valueAt({ ...env }, [node.path.join(".")]) : found;
        if (value !== undefined || node.optional) return value;
        throw inputError(node.place(), "this substitution has no value.", "Define it, or set it as a variable.");
      }
      default:
        return node.kind === "bare" ? scalar(node.text) : node.text;
    }
  };

  const fields = root.kind === "object" ? flattened(root.fields) : [];
  const known = new Map<Field, unknown>();
  const inProgress = new Set<Field>();

  const valueOfField = (field: Field, index: number): unknown => {
    if (known.has(field)) return known.get(field);
    if (inProgress.has(field))
      throw inputError(field.value.place(), "substitutions refer to each other.", "Give one a plain value.");
    inProgress.add(field);
    // A field that refers to itself means its earlier value.
    const lookUp: LookUp = (path) =>
      resolvePath(startsWith(path, field.path) || startsWith(field.path, path) ? fields.slice(0, index) : fields, path);
    return known.set(field, evaluate(field.value, lookUp)).get(field);
  };

  const resolvePath = (visible: readonly Field[], path: Path): unknown =>
    valueAt(
      visible.reduce<unknown>(
        (tree, field, index) =>
          startsWith(field.path, path) || startsWith(path, field.path)
            ? withField(tree, field, valueOfField(field, index))
            : tree,
        {},
      ),
      path,
    );

  return {
    value: root.kind === "object" ? resolvePath(fields, []) : evaluate(root, () => undefined),
    placeOf: (item: unknown): Place => places.get(item)?.() ?? { file },
  };
};

export const readHocon = (source: HoconText, env: Variables): Either.Either<Hocon, InputError> =>
  Either.try({
    try: () => resolved(parseHocon(source), env, source.shown),
    catch: (cause) => {
      if (cause instanceof InputError) return cause;
      if (!(cause instanceof RangeError)) throw cause;
      return inputError({ file: source.shown }, "it nests too deeply, or grows too large.", "Simplify it.");
    },
  });
