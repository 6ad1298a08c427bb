// Helpers that write a request's body. They join JSON text and don't serialise an object, so that the bytes, and with
// them the ledger keys, are fixed.

import { sortedEntries } from "../../base/collections.ts";
import type { Json } from "../../base/json.ts";
import type { Attachment, Message, Parameters, PartOrder, Question } from "../protocol.ts";

type Field = readonly [name: string, json: string];

const objectOf = (fields: readonly Field[]): string =>
  `{${fields.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",")}}`;

/**
 * Writes the parameters, sorted by name, and then the question's fields. `inRoute` names parameters that are left out
 * of the body, usually because they go in the URL.
 */
export const bodyOf = (
  parameters: Parameters,
  question: Readonly<Record<string, Json | undefined>>,
  { group, inRoute = [] }: { readonly group?: string; readonly inRoute?: readonly string[] } = {},
): string => {
  const fields = sortedEntries(parameters).filter(([name]) => !inRoute.includes(name));
  const isGrouped = ([name]: Field): boolean => group !== undefined && name.startsWith(`${group}.`);
  const grouped = fields.filter(isGrouped).map(([name, json]): Field => [name.slice(name.indexOf(".") + 1), json]);
  return objectOf([
    ...fields.filter((field) => !isGrouped(field)),
    ...(group !== undefined && grouped.length > 0 ? [[group, objectOf(grouped)] as const] : []),
    ...Object.entries(question).flatMap(([name, value]): Field[] =>
      value === undefined ? [] : [[name, JSON.stringify(value)]],
    ),
  ]);
};

/** A parameter's value as one segment of a URL. */
export const urlSegment = (json: string | undefined): string => encodeURIComponent(String(JSON.parse(json ?? '""')));

export const messagesOf = ({ before = [], prompt }: Question): Message[] => [
  ...before.map(({ role, content }) => ({ role, content })),
  { role: "user", content: prompt },
];

/** Separates the system prompt from the turns, for the protocols that send them in different fields. */
export const conversationOf = (question: Question): { system: string | undefined; turns: Message[] } => {
  const messages = messagesOf(question);
  return {
    system: messages.find(({ role }) => role === "system")?.content,
    turns: messages.filter(({ role }) => role !== "system"),
  };
};

/** The images that every provider but Google takes. */
export const COMMON_IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export const dataUrlOf = ({ type, data }: Attachment): string => `data:${type};base64,${data}`;

/** How a protocol writes the parts of a turn. */
export interface Parts {
  readonly text: (text: string) => Json;
  readonly attachment: (attachment: Attachment) => Json;
  /** Set if a part may be white space alone. */
  readonly takesBlank?: boolean;
}

/** The last piece of text takes the rest of the prompt, so that none of it is lost if the lengths are wrong. */
const partsInOrder = ({ prompt, media = [] }: Question, order: PartOrder, parts: Parts): Json[] => {
  const files = media.map(parts.attachment);
  const last = order.findLastIndex((part) => part !== "media");
  let start = 0;
  return order.flatMap((part, index): Json[] => {
    if (part === "media") return files.splice(0, 1);
    const piece = prompt.slice(start, index === last ? undefined : start + part);
    start += part;
    return piece.trim() !== "" || parts.takesBlank ? [parts.text(piece)] : [];
  });
};

/** Media goes ahead of the text, as Anthropic and Google advise. Anthropic and Bedrock reject a text part that is blank. */
const finalParts = (question: Question, parts: Parts): Json[] => {
  const { prompt, media = [], order } = question;
  if (order) return partsInOrder(question, order, parts);
  return [...media.map(parts.attachment), ...(prompt.trim() === "" ? [] : [parts.text(prompt)])];
};

/** The final turn is written as parts if it has media. Every other turn is written by `plain`. */
export const withMedia = (
  turns: readonly Message[],
  question: Question,
  parts: Parts,
  plain = (text: string): Json => text,
): { role: Message["role"]; content: Json }[] =>
  turns.map(({ role, content }, index) => ({
    role,
    content: index === turns.length - 1 && question.media?.length ? finalParts(question, parts) : plain(content),
  }));

/** The whole conversation as one text, for a model that only continues text. */
export const plainTextOf = (question: Question): string =>
  messagesOf(question)
    .map(({ content }) => content)
    .join("\n\n");

/** Anthropic and Bedrock reject a stop sequence of white space alone. The request stage cuts at those instead. */
export const nonBlankStops = (stop: readonly string[] = []): string[] | undefined => {
  const visible = stop.filter((sequence) => sequence.trim() !== "");
  return visible.length > 0 ? visible : undefined;
};
