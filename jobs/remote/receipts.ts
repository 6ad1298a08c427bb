// Receipts for the objects that this store has pushed or pulled, so that neither is done twice. A receipt lists the
// checksums of an object's lines. If one is lost, the object is only fetched again or its replies are sent again. The
// methods throw.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { writeDurably } from "../../cache/durable-file.ts";
import type { Folder } from "../../cache/folder.ts";
import { labelOf } from "./layout.ts";

const RECEIPT_FORMAT = 1;

const decode = Schema.decodeUnknownOption(
  Schema.parseJson(Schema.Struct({ format: Schema.Literal(RECEIPT_FORMAT), lines: Schema.String })),
);

interface Receipts {
  readonly has: (hex: string) => boolean;
  readonly linesOf: (hex: string) => string[] | undefined;
  readonly keep: (hex: string, checksums: readonly string[]) => void;
  readonly forgetAll: () => void;
}

export const receiptsFor = ({ root }: Folder, benchmark: string): Receipts => {
  const folder = join(root, "receipts", labelOf(benchmark));
  const has = (hex: string): boolean => existsSync(join(folder, hex));
  const linesOf = (hex: string): string[] | undefined =>
    has(hex) ? Option.getOrUndefined(decode(readFileSync(join(folder, hex), "utf8")))?.lines.split(" ") : undefined;
  const keep = (hex: string, checksums: readonly string[]): void => {
    mkdirSync(folder, { recursive: true });
    writeDurably(join(folder, hex), JSON.stringify({ format: RECEIPT_FORMAT, lines: checksums.join(" ") }));
  };
  return { has, linesOf, keep, forgetAll: (): void => rmSync(folder, { recursive: true, force: true }) };
};
