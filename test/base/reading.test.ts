import * as Either from "effect/Either";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decoderFor, encodingOf } from "../../base/encoding.ts";
import { linesOf } from "../../base/file-reading.ts";
import { strip, words } from "../../base/python.ts";

test("lines come out the same however the bytes are cut into blocks", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom("a", "é", "\n") })), (pieces) => {
      const lines = [...linesOf(pieces.map((piece) => Buffer.from(piece)))].map(String);
      expect(lines).toEqual(pieces.join("").match(/[^\n]*\n|[^\n]+/g) ?? []);
    }),
  );
});

test.each([
  ["UTF-8", Buffer.from("\ufeff5 µg – “ok”")],
  ["UTF-16LE", Buffer.from("\ufeff5 µg – “ok”", "utf16le")],
  ["UTF-16LE", Buffer.from("5 µg – “ok”", "utf16le")],
  ["UTF-16BE", Buffer.from("\ufeff5 µg – “ok”", "utf16le").swap16()],
  ["Windows-1252", Buffer.from("5 \xb5g \x96 \x93ok\x94", "latin1")],
])("%s is recognised, and decoded even a byte at a time", async (name, bytes) => {
  const encoding = Either.getOrThrow(encodingOf(linesOf([bytes])));
  const decode = await decoderFor(encoding);
  const text = [...decode([...bytes].map((byte) => Buffer.of(byte)))].join("");
  expect([encoding, text]).toEqual([name, "5 µg – “ok”"]);
});

test.each(["UTF-8", "UTF-16LE", "UTF-16BE"] as const)("no piece of %s ends inside a character", async (encoding) => {
  const decode = await decoderFor(encoding);
  const pieces = [...decode([...iconv.encode("a😀b", encoding)].map((byte) => Buffer.of(byte)))];
  expect(pieces.filter((piece) => piece !== "")).toEqual(["a", "😀", "b"]);
});

test("a file in two encodings is refused, not garbled", () => {
  const mixed = Buffer.concat([Buffer.from("µg\nplain\n"), Buffer.from("\xb5g\n", "latin1")]);
  expect(Either.flip(encodingOf(linesOf([mixed]))).pipe(Either.getOrThrow).message).toBe(
    `3: this line is not UTF-8, though others are. Save it as UTF-8 text. For a benchmark's data and templates, its key "encoding" can name another.`,
  );
});

test("white space is Python's, not JavaScript's", () => {
  expect(strip("\x1c\x85 a b\u3000")).toBe("a b");
  expect(strip("\ufeffa")).toBe("\ufeffa");
  expect(words(" a\x1fb\u200bc ")).toEqual(["a", "b\u200bc"]);
});
