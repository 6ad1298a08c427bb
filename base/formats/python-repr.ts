// Turns a list or a dict as Python prints it into JSON. Nothing in it is run.
const TOKEN =
  /\s*(?:('[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*")|([\w.+-]+)(\s*:)?|(,\s*\)|[[\]{}(),:]))/gy;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

export const JSON_FOR_WORD: ReadonlyMap<string, string> = new Map([
  ["None", "null"],
  ["True", "true"],
  ["False", "false"],
  ["nan", "NaN"],
  ["inf", "Infinity"],
  ["-inf", "-Infinity"],
]);

const isValue = (word: string): boolean => JSON_FOR_WORD.has(word) || /^-?\d[\d.e+-]*$/.test(word);

const unescaped = (literal: string): string =>
  literal
    .slice(1, -1)
    .replace(ESCAPE, (whole, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? whole),
    );

/** Translates token by token, so the result is valid JSON only if the brackets and commas were right. */
export const jsonOfRepr = (text: string): string | undefined => {
  const parts: string[] = [];
  let length = 0;
  for (const [whole, literal, word, colon, mark = ""] of text.matchAll(TOKEN)) {
    length += whole.length;
    if (literal !== undefined) parts.push(JSON.stringify(unescaped(literal)));
    else if (word === undefined) parts.push(mark.endsWith(")") ? "]" : mark.replace("(", "["));
    else if (!isValue(word)) return undefined;
    else parts.push(colon ? `"${word}":` : (JSON_FOR_WORD.get(word) ?? word));
  }
  return length === text.length ? parts.join(" ") : undefined;
};
