// Finds the JSON in a reply to an extraction. Nothing is repaired, because a guess at the end of a reply that was cut
// off, or at a missing quote, could be scored as right.
import { type ExactJson, parseExactly } from "../../../base/exact-json.ts";

/** The last fence may be left open, as when a stop sequence ends the reply there. */
const FENCED = /```[\w-]*(.*?)(?:```|$)/gs;
/** This leaves out a citation such as [1]. */
const OPENING = /\{|\[\s*[[{"]/;

/** Takes everything from the first bracket to the last, so a whole object inside a broken one is never read. */
const amidProse = (text: string): ExactJson | undefined => {
  const start = text.search(OPENING);
  if (start === -1) return undefined;
  const end = text.lastIndexOf(text[start] === "{" ? "}" : "]") + 1;
  return OPENING.test(text.slice(end)) ? undefined : parseExactly(text.slice(start, end));
};

export const readJson = (reply: string): ExactJson | undefined => {
  const fenced = [...reply.matchAll(FENCED)].map(([, inside = ""]) => inside).findLast((inside) => /[[{]/.test(inside));
  return parseExactly(reply) ?? parseExactly(fenced ?? "") ?? amidProse(reply);
};
