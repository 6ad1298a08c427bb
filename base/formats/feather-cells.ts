// Turns Arrow's values into cells. A value gives the same cell as it does in a Parquet file.

import { type DataType, Precision, TimeUnit, Type } from "@uwdata/flechette";
import { inputError } from "../errors.ts";
import { fromData } from "../marked-text.ts";
import { quoted } from "../wording.ts";
import { decimal, isoTimestamp, shortestFloat, textOfBytes } from "./parquet-cells.ts";

/** `isString` says whether JSON would put the text in quotes. */
type Writer = { readonly text: (value: never) => string; readonly isString: boolean };

const asLiteral = (text: Writer["text"]): Writer => ({ text, isString: false });
const asString = (text: Writer["text"]): Writer => ({ text, isString: true });

const jsonOf = (value: unknown, { text, isString }: Writer): string => {
  if (value === null || value === undefined) return "null";
  return isString ? JSON.stringify(text(value as never)) : text(value as never);
};

const timestampText = (count: bigint | number, unit: number): string =>
  isoTimestamp(BigInt(count) * 1000n ** BigInt(TimeUnit.NANOSECOND - unit), "NANOS");

const writerOf = (type: DataType | undefined, column: string): Writer => {
  switch (type?.typeId) {
    case Type.Null:
    case Type.Bool:
    case Type.Int:
    case Type.Duration:
      return asLiteral(String);
    case Type.Float:
      return asLiteral(type.precision === Precision.DOUBLE ? String : shortestFloat);
    case Type.Decimal:
      return asLiteral((units: bigint | number) =>
        decimal(BigInt(units) * 10n ** BigInt(Math.max(0, -type.scale)), Math.max(0, type.scale)),
      );
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return asString(String);
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return asString(textOfBytes);
    case Type.Date:
      return asString((milliseconds: number) => new Date(milliseconds).toISOString().replace(/T.*/, ""));
    case Type.Time:
      return asString((count: bigint | number) => timestampText(count, type.unit).replace(/.*T/, ""));
    case Type.Timestamp:
      return asString((count: bigint) => `${timestampText(count, type.unit)}${type.timezone ? "Z" : ""}`);
    case Type.Dictionary:
      return writerOf(type.dictionary, column);
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList: {
      const item = writerOf(type.children[0].type, column);
      return asLiteral((items: ArrayLike<unknown>) => `[${Array.from(items, (each) => jsonOf(each, item)).join(",")}]`);
    }
    case Type.Struct: {
      const members = type.children.map(({ name, type: own }) => ({ name, writer: writerOf(own, column) }));
      return asLiteral(
        (struct: Readonly<Record<string, unknown>>) =>
          `{${members.map(({ name, writer }) => `${JSON.stringify(name)}:${jsonOf(struct[name], writer)}`).join(",")}}`,
      );
    }
    case Type.Map: {
      const pair = type.children[0].type;
      const [key, item] = pair.typeId === Type.Struct ? pair.children : [];
      const [keys, items] = [writerOf(key?.type, column), writerOf(item?.type, column)];
      return asLiteral(
        (pairs: readonly [never, unknown][]) =>
          `{${pairs.map(([name, value]) => `${JSON.stringify(keys.text(name))}:${jsonOf(value, items)}`).join(",")}}`,
      );
    }
    default:
      throw inputError({}, `${fromData(quoted(column))} has a type that Titer can't read.`, "Save it as text.");
  }
};

/** Throws an `InputError` for a type that can't be written as a cell. */
export const cellWriter = (type: DataType, column: string): ((value: unknown) => string) => {
  const { text } = writerOf(type, column);
  return (value: unknown): string => (value === null || value === undefined ? "" : text(value as never));
};
