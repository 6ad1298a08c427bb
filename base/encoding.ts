// Decodes a text file, in the encoding that is declared or detected.
// A file is refused where a guess could garble its text.
import { isAscii, isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "./errors.ts";
import { didYouMean, quoted } from "./wording.ts";

export type Encoding = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Windows-1252";

const NOT_IN_WINDOWS_1252 = [0x81, 0x8d, 0x8f, 0x90, 0x9d];
const SAVE_AS_UTF8 = "Save it as UTF-8 text.";
const SAVE_OR_DECLARE = `${SAVE_AS_UTF8} For a benchmark's data and templates, its key "encoding" can name another.`;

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
      return Either.left(inputError({ line }, "this line is neither UTF-8 nor Windows-1252.", SAVE_OR_DECLARE));
    else firstNotUtf8 ??= line;
  }
  if (firstNotUtf8 === undefined) return Either.right("UTF-8");
  return sawUtf8
    ? Either.left(inputError({ line: firstNotUtf8 }, "this line is not UTF-8, though others are.", SAVE_OR_DECLARE))
    : Either.right("Windows-1252");
};

export const meansUtf8 = (label: string): boolean => /^utf[-_ ]?8$/i.test(label);

const USUAL_LABELS = ["utf-8", "utf-16", "windows-1251", "windows-1252", "iso-8859-1", "macintosh", "shift_jis", "gbk"];

const notAnEncoding = (label: string, place: Place): InputError =>
  inputError(
    place,
    `${quoted(label)} is not an encoding that Titer knows.`,
    didYouMean(label, USUAL_LABELS) ?? `Give its usual label, such as ${USUAL_LABELS.join(", ")}.`,
  );

/** The error for a label that names no encoding of text. iconv-lite also takes two that turn any bytes into digits. */
export const unknownEncoding = async (label: string, place: Place): Promise<InputError | undefined> => {
  const iconv = (await import("iconv-lite")).default;
  return iconv.encodingExists(label) && !/^(base64|hex)$/i.test(label) ? undefined : notAnEncoding(label, place);
};

/** The error for text that doesn't fit its declared encoding. A decoder writes U+FFFD for bytes that it can't read. */
export const undecodable = (pieces: Iterable<string>, label: string): InputError | undefined => {
  let line = 1;
  for (const piece of pieces) {
    const at = piece.search(/[\0\ufffd]/);
    line += (at === -1 ? piece : piece.slice(0, at)).split("\n").length - 1;
    if (at !== -1) return inputError({ line }, `this line is not ${label} text.`, 'Correct "encoding".');
  }
  return undefined;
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
  const cutShort = decoder.end();
  if (cutShort !== "") yield cutShort;
}

/** `encoding` is one that was detected, or a label that `unknownEncoding` has accepted. */
export const decoderFor = async (encoding: string): Promise<Decoder> => {
  if (encoding === "UTF-8") return decodeUtf8;
  // Node 20's own "windows-1252" decoder is really Latin-1.
  const iconv = (await import("iconv-lite")).default;
  if (!iconv.encodingExists(encoding)) throw notAnEncoding(encoding, {});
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
