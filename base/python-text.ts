// Python's rules for white space, numbers and printing. HELM's prompts and scores depend on them, and JavaScript's
// rules differ.
/** Unlike JavaScript's white space, Python's includes U+001C to U+001F and U+0085, and does not include U+FEFF. */
const SPACE = "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const ONE_SPACE = new RegExp(`[${SPACE}]`);
const WORD = new RegExp(`[^${SPACE}]+`, "g");

/** Python's `str.strip()`. */
export const strip = (text: string): string => {
  let start = 0;
  let end = text.length;
  while (start < end && ONE_SPACE.test(text.charAt(start))) start++;
  while (end > start && ONE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
};

/** Python's `str.split()`. */
export const words = (text: string): string[] => text.match(WORD) ?? [];
