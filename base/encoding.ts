// Detects a text file's encoding and decodes it. A file is refused where a guess could garble its text.
import { isAscii, isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";
import * as Either from "effect/Either";
import { type InputError, inputError } from "./errors.ts";

export type Encoding = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Windows-1252";

const NOT_IN_WINDOWS_1252 = [0x81, 0x8d, 0x8f, 0x90, 0x9d];
const SAVE_AS_UTF8 = "Save it as UTF-8 text.";

const utf16Of = ([a, b, c, d]: Buffer): Encoding | undefined => {
  if (a === 0xff && b === 0xfe) return c === 0 && d === 0 ? undefined : "UTF-16LE";
  if (a === 0xfe && b === 0xff) return "UTF-16BE";
  if (a && b === 0 && c && d === 0) return "UTF-16LE";
  return a === 0 && b && c === 0 && d ? "UTF-16BE" : undefined;
};

/**
 * UTF-16 is recognised by its first bytes. Text that is not valid UTF-8 is taken to be Windows-1252, unless other lines
 * are UTF-8, since no one encoding would then be right.
 */
export const encodingOf = (lines: Iterable<Buffer>): Either.Either<Encoding, InputError> => {
  let line = 0;
  let sawUtf8 = false;
  let firstNotUtf8: number | undefined;
  for (const bytes of lines) {
    const utf16 = ++line === 1 ? utf16Of(bytes) : undefined;
    if (utf16 !== undefined) return Either.right(utf16);
    if (bytes.includes(0)) return Either.left(inputError({ line }, "this is not a text file.", SAVE_AS_UTF8));
    if (isAscii(bytes)) continue;
    if (isUtf8(bytes)) sawUtf8 = true;
    else if (NOT_IN_WINDOWS_1252.some((byte) => bytes.includes(byte)))
      return Either.left(inputError({ line }, "this line is neither UTF-8 nor Windows-1252.", SAVE_AS_UTF8));
    else firstNotUtf8 ??= line;
  }
  if (firstNotUtf8 === undefined) return Either.right("UTF-8");
  return sawUtf8
    ? Either.left(inputError({ line: firstNotUtf8 }, "this line is not UTF-8, though others are.", SAVE_AS_UTF8))
    : Either.right("Windows-1252");
};

/** Turns blocks of bytes into pieces of text, without the byte-order mark. No piece ends inside a character. */
type Decoder = (blocks: Iterable<Buffer>) => Generator<string>;

/** `StringDecoder` is several times as fast as `TextDecoder`, which goes through ICU when it streams on Node 20. */
function* decodeUtf8(blocks: Iterable<Buffer>): Generator<string> {
  const decoder = new StringDecoder();
  let isAtStart = true;
  for (const block of blocks) {
    const piece = decoder.write(block);
    yield isAtStart ? piece.replace(/^\ufeff/, "") : piece;
    isAtStart &&= piece === "";
  }
}

export const decoderFor = async (encoding: Encoding): Promise<Decoder> => {
  if (encoding === "UTF-8") return decodeUtf8;
  // Node 20's own "windows-1252" decoder is really Latin-1.
  const iconv = (await import("iconv-lite")).default;
  return function* (blocks: Iterable<Buffer>): Generator<string> {
    const decoder = iconv.getDecoder(encoding);
    let held = "";
    for (const block of blocks) {
      const text = held + decoder.write(block);
      // For UTF-16BE, iconv-lite may stop between the halves of a surrogate pair. The first half waits for the second.
      held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      yield text.slice(0, text.length - held.length);
    }
    yield held + (decoder.end() ?? "");
  };
};
