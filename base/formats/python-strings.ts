// Finds the string literals in Python source, so that prompts can be cited from HELM's files. Nothing is evaluated, and
// only the positions of an f-string's placeholders are kept.

export interface PythonString {
  readonly line: number;
  /** The text before, between and after its placeholders. Adjacent literals are one string, as in Python. */
  readonly pieces: readonly string[];
}

const BODY = String.raw`"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'`;
const TOKEN = new RegExp(String.raw`(?<prefix>[rbfu]{0,2})(?<body>${BODY})|#[^\n]*|\\\n|\w+|\S|\n`, "gis");

const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "",
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

const unescaped = (text: string): string =>
  text.replace(/\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\n\\'"abfnrtv])/g, (_, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  });

const splitAtPlaceholders = (text: string): string[] => {
  const pieces = [""];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const isDoubled = depth === 0 && "{}".includes(character) && text.charAt(at + 1) === character;
    if (isDoubled) at++;
    if (character === "{" && !isDoubled) depth++;
    else if (depth === 0) pieces[pieces.length - 1] += character;
    else if (character === "}" && --depth === 0) pieces.push("");
  }
  return pieces;
};

const piecesOf = (prefix: string, body: string): string[] => {
  const quotes = /^("""|''')/.test(body) ? 3 : 1;
  const inside = body.slice(quotes, -quotes);
  return (/f/i.test(prefix) ? splitAtPlaceholders(inside) : [inside]).map((piece) =>
    /r/i.test(prefix) ? piece : unescaped(piece),
  );
};

export const pythonStrings = (source: string): PythonString[] => {
  const strings: { line: number; pieces: string[] }[] = [];
  let [line, depth, continues] = [1, 0, false];
  for (const { 0: token, groups: { prefix = "", body } = {} } of source.replace(/\r\n?/g, "\n").matchAll(TOKEN)) {
    if (body !== undefined) {
      const [first = "", ...rest] = piecesOf(prefix, body);
      const { pieces } = strings.at(-1) ?? {};
      if (continues && pieces) pieces.push(pieces.pop() + first, ...rest);
      else strings.push({ line, pieces: [first, ...rest] });
    } else depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    continues =
      body !== undefined || (continues && (token.startsWith("#") || token === "\\\n" || (token === "\n" && depth > 0)));
    line += token.split("\n").length - 1;
  }
  return strings;
};
