// Finds what looks like a JSON object in free text, even where it would not parse.

export interface Braced {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** If the last brace is missing, the object runs to the end of the text. */
  readonly isClosed: boolean;
}

/** A brace followed by a quote, a comment or a bare key. This leaves out LaTeX's groups and sets like {a, b}. */
const OPENS_OBJECT = /\{\s*(?:["'“]|\/[/*]|\w+\s*:|$)/y;

/** The outermost objects, in order. Quotes are ignored, because they are often what is wrong with the JSON. */
export const bracedIn = (text: string): Braced[] => {
  const found: Braced[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (depth === 0) {
      OPENS_OBJECT.lastIndex = index;
      if (OPENS_OBJECT.test(text)) [start, depth] = [index, 1];
      continue;
    }
    depth += brace === "{" ? 1 : -1;
    if (depth === 0) found.push({ start, end: index + 1, text: text.slice(start, index + 1), isClosed: true });
  }
  return depth === 0 ? found : [...found, { start, end: text.length, text: text.slice(start), isClosed: false }];
};
