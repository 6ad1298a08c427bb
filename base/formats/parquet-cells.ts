// Turns Parquet's values into cells, with no digit lost.
import { isUtf8 } from "node:buffer";
import type { SchemaElement, SchemaTree } from "hyparquet";

const DAY_MS = 86_400_000;
const FLOAT_DIGITS = 9;
const UNIT_DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 } as const;

type Unit = keyof typeof UNIT_DIGITS;

const READ_AS_STORED = /^(DECIMAL|DATE|TIME|JSON|BSON|INTERVAL|MAP|GEO)/;

/** hyparquet assigns a struct's fields to a plain object, where a field named `__proto__` would be lost. */
export const safeName = (name: string): string => (name === "__proto__" ? "\0__proto__" : name);

/**
 * Removes the type annotations for which hyparquet would round values (decimals, times) or reorder keys (maps, JSON),
 * so that it returns those values as they are stored.
 */
export const asStored = (element: SchemaElement): SchemaElement => {
  const { converted_type, logical_type, ...bare } = element;
  const hidden = READ_AS_STORED.test(logical_type?.type ?? "") || READ_AS_STORED.test(converted_type ?? "");
  return { ...(hidden ? bare : element), name: safeName(element.name) };
};

export const textOfBytes = ({ buffer, byteOffset, byteLength }: Uint8Array): string => {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  return isUtf8(bytes) ? bytes.toString() : `data:application/octet-stream;base64,${bytes.toString("base64")}`;
};

export const isoTimestamp = (count: bigint, unit: Unit): string => {
  const perSecond = 10n ** BigInt(UNIT_DIGITS[unit]);
  const part = ((count % perSecond) + perSecond) % perSecond;
  const fraction = `.${String(part).padStart(UNIT_DIGITS[unit], "0")}`.replace(/\.?0*$/, "");
  return new Date(Number((count - part) / perSecond) * 1000).toISOString().replace(".000Z", fraction);
};

const integerOf = (value: unknown): bigint =>
  value instanceof Uint8Array
    ? BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString("hex")}`))
    : BigInt(value as bigint | number);

export const decimal = (units: bigint, scale: number): string => {
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  return `${units < 0n ? "-" : ""}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
};

/** The shortest decimal form that reads back as the same 32-bit float. */
export const shortestFloat = (value: number): string => {
  for (let digits = 1; digits <= FLOAT_DIGITS; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
};

/** `isString` says whether JSON would put the text in quotes. */
const scalarOf = (value: unknown, element: SchemaElement): { text: string; isString: boolean } => {
  const { type, converted_type: converted = "", logical_type: logical } = element;
  if (typeof value === "string") return { text: value, isString: true };
  const kind = logical?.type ?? converted.replace(/_(MILLIS|MICROS)$/, "");
  if (kind === "DECIMAL") {
    const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
    return { text: decimal(integerOf(value), scale), isString: false };
  }
  if (kind === "DATE")
    return { text: new Date(Number(value) * DAY_MS).toISOString().replace(/T.*/, ""), isString: true };
  if (kind === "TIME" || kind === "TIMESTAMP") {
    const legacyType = { unit: converted.endsWith("MILLIS") ? "MILLIS" : "MICROS", isAdjustedToUTC: true } as const;
    const { unit, isAdjustedToUTC } = logical && "unit" in logical ? logical : legacyType;
    const timestamp = isoTimestamp(integerOf(value), unit);
    return {
      text: kind === "TIME" ? timestamp.replace(/.*T/, "") : `${timestamp}${isAdjustedToUTC ? "Z" : ""}`,
      isString: true,
    };
  }
  if (value instanceof Uint8Array) return { text: textOfBytes(value), isString: true };
  return { text: type === "FLOAT" ? shortestFloat(Number(value)) : String(value), isString: false };
};

const fieldOf = (struct: unknown, { element }: SchemaTree): unknown =>
  (struct as Readonly<Record<string, unknown>>)[safeName(element.name)];

const jsonOfList = (items: readonly unknown[], node: SchemaTree): string => {
  // A list is a repeated field, or a group around one, which may in turn only wrap the item.
  const repeated = node.element.repetition_type === "REPEATED" ? node : (node.children[0] ?? node);
  const [only, ...others] = repeated.children;
  const item = repeated !== node && only && others.length === 0 ? only : repeated;
  return `[${items.map((value) => jsonOf(value, item)).join(",")}]`;
};

const jsonOf = (value: unknown, node: SchemaTree): string => {
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return jsonOfList(value, node);
  const [first] = node.children;
  if (first === undefined) {
    const { text, isString } = scalarOf(value, node.element);
    return isString ? JSON.stringify(text) : text;
  }
  // hyparquet leaves an older kind of list inside its wrapper.
  if (node.element.converted_type === "LIST") return jsonOf(fieldOf(value, first), first);
  const [key, item] = first.children;
  const isMap = node.element.converted_type === "MAP" || node.element.logical_type?.type === "MAP";
  const members =
    isMap && key && item
      ? (fieldOf(value, first) as unknown[]).map(
          (pair) => `${JSON.stringify(cellOf(fieldOf(pair, key), key))}:${jsonOf(fieldOf(pair, item), item)}`,
        )
      : node.children.map((child) => `${JSON.stringify(child.element.name)}:${jsonOf(fieldOf(value, child), child)}`);
  return `{${members.join(",")}}`;
};

export const cellOf = (value: unknown, node: SchemaTree): string => {
  if (value === null || value === undefined) return "";
  return node.children.length > 0 || Array.isArray(value) ? jsonOf(value, node) : scalarOf(value, node.element).text;
};
