// A streaming JSON scanner. Unlike `JSON.parse`, it keeps the order of keys and the digits of numbers, and knows its
// line.
//
// No library serves. stream-json 3.9 and @streamparser/json 0.0.26 both reject the NaN and Infinity that Python writes,
// and the byte-order marks inside files that were joined end to end. Neither gives the line of an error.
import { type InputError, inputError } from "../errors.ts";
import { parseJson } from "../json.ts";
import { LIMITS, MAX_ROW_LENGTH, rowTooLong } from "./limits.ts";

const BARE_RUN = /[\w.+-]*/y;
const BARE_VALUE = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity)$/;
const BACKSLASH = 0x5c;

const COMMON_MISTAKES: Readonly<Record<string, readonly [problem: string, fix: string]>> = {
  "": ["the JSON ends before it is complete.", "Check that the file was saved or downloaded whole."],
  "'": ["this is not JSON, as it has single quotes.", "Write it with json.dump, not with str or print."],
  "`": ["this is a Markdown fence, not JSON.", "Delete the lines with ```."],
  "/": ["JSON can't have comments.", "Delete this one."],
  "#": ["JSON can't have comments.", "Delete this one."],
};

export class JsonScanner {
  line = 1;
  private text = "";
  private at = 0;
  private depth = 0;
  private lastSpace = "";
  private readonly pieces: Iterator<string>;

  constructor(pieces: Iterable<string>) {
    this.pieces = pieces[Symbol.iterator]();
  }

  /** The next character that isn't white space, or "" at the end. */
  peek(): string {
    while (this.at < this.text.length || this.readMore()) {
      const char = this.text.charAt(this.at);
      if (char === "\r" || (char === "\n" && this.lastSpace !== "\r")) this.line++;
      // Files that were joined end to end keep their byte-order marks.
      else if (char !== " " && char !== "\n" && char !== "\t" && char !== "\ufeff") {
        this.lastSpace = "";
        return char;
      }
      this.lastSpace = char;
      this.at++;
    }
    return "";
  }

  /**
   * Yields the keys of the object or list that comes next. The caller must read or skip each value before the next key.
   */
  *keys(): Generator<string> {
    const seen = this.peek() === "{" ? new Set<string>() : undefined;
    const close = seen ? "}" : "]";
    if (++this.depth > LIMITS.nesting) throw this.error(`this is nested over ${LIMITS.nesting} deep.`, "Flatten it.");
    this.at++;
    for (let index = 0; this.peek() !== close; index++) {
      if (index > 0) this.expect(",", `a comma or ${close}`);
      if (this.peek() === close) throw this.error(`there is a comma before this ${close}.`, "Delete the comma.");
      yield seen ? this.key(seen) : String(index);
    }
    this.at++;
    this.depth--;
  }

  /** The next value as a cell: a string itself, null as "", and anything else as compact JSON. */
  cell(): string {
    if (this.peek() === '"') return this.string();
    const json = this.compact();
    return json === "null" ? "" : json;
  }

  skip(): void {
    if (this.atContainer()) for (const _ of this.keys()) this.skip();
    else this.cell();
  }

  atContainer(): boolean {
    const char = this.peek();
    return char === "{" || char === "[";
  }

  error(problem: string, fix: string): InputError {
    return inputError({ line: this.line }, problem, fix);
  }

  unexpected(wanted: string): InputError {
    const usual = [
      `this is not valid JSON: ${wanted} should come next.`,
      "Check the quotes, commas and brackets.",
    ] as const;
    const [problem, fix] = COMMON_MISTAKES[this.peek()] ?? usual;
    return this.error(problem, fix);
  }

  private compact(): string {
    const char = this.peek();
    if (char === '"') return JSON.stringify(this.string());
    if (char !== "{" && char !== "[") return this.bare();
    const { line } = this;
    let inside = "";
    for (const key of this.keys()) {
      inside += `${inside === "" ? "" : ","}${char === "{" ? `${JSON.stringify(key)}:` : ""}${this.compact()}`;
      if (inside.length > MAX_ROW_LENGTH) throw rowTooLong(line);
    }
    return char === "{" ? `{${inside}}` : `[${inside}]`;
  }

  private key(seen: Set<string>): string {
    if (this.peek() !== '"') throw this.unexpected("a key in double quotes");
    const key = this.string();
    if (seen.has(key)) {
      const problem = `keys ${[...seen].indexOf(key) + 1} and ${seen.size + 1} of this object are the same.`;
      throw this.error(problem, "Rename or delete one of them.");
    }
    seen.add(key);
    this.expect(":", "a colon");
    return key;
  }

  private expect(char: string, wanted: string): void {
    if (this.peek() !== char) throw this.unexpected(wanted);
    this.at++;
  }

  private closingQuote(): number {
    for (let end = this.text.indexOf('"', this.at + 1); end !== -1; end = this.text.indexOf('"', end + 1)) {
      let backslashes = 0;
      while (this.text.charCodeAt(end - backslashes - 1) === BACKSLASH) backslashes++;
      if (backslashes % 2 === 0) return end;
    }
    return -1;
  }

  private string(): string {
    let end = this.closingQuote();
    for (; end === -1; end = this.closingQuote()) {
      if (!this.readMore()) throw this.error("a quote is never closed.", "Check that the file is whole.");
    }
    const value = parseJson(this.text.slice(this.at, end + 1));
    if (typeof value !== "string") {
      const problem = "a string is left open, or holds a line break, a tab or a stray backslash.";
      throw this.error(problem, "Close it, or write those as \\n, \\t and \\\\.");
    }
    this.at = end + 1;
    return value;
  }

  private bare(): string {
    let run: string;
    do {
      BARE_RUN.lastIndex = this.at;
      run = BARE_RUN.exec(this.text)?.[0] ?? "";
    } while (this.at + run.length === this.text.length && this.readMore());
    if (!BARE_VALUE.test(run)) throw this.unexpected("a value");
    this.at += run.length;
    return run;
  }

  /** Reads more text. It at least doubles what is unread, so that a long token is scanned in linear time. */
  private readMore(): boolean {
    const unread = this.text.slice(this.at);
    if (unread.length > MAX_ROW_LENGTH) throw rowTooLong(this.line);
    let more = "";
    while (more.length <= unread.length && unread.length + more.length <= MAX_ROW_LENGTH) {
      const piece = this.pieces.next();
      if (piece.done) break;
      more += piece.value;
    }
    this.text = unread + more;
    this.at = 0;
    return more !== "";
  }
}
