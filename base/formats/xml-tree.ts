// Reads a small XML document into a tree. Names come without their namespace prefix.
import sax from "sax";
import { inputError } from "../errors.ts";

export interface XmlElement {
  readonly tag: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly children: XmlElement[];
  /** The text before its first child. */
  text: string;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export const childElements = (element: XmlElement | undefined, tag: string): XmlElement[] =>
  element?.children.filter((child) => child.tag === tag) ?? [];

/** Returns the root element. */
export const parseXml = (text: string): XmlElement => {
  const document: XmlElement = { tag: "", attributes: new Map(), children: [], text: "" };
  const open = [document];
  const parser = sax.parser(true);
  // The library's own messages may quote the text.
  const fail = (): never => {
    throw inputError({ line: parser.line + 1 }, "this is not well-formed XML.", "Download or save it again.");
  };
  parser.onerror = fail;
  parser.onopentag = ({ name, attributes }): void => {
    const named = Object.entries(attributes).map(([key, value]) => [localName(key), String(value)] as const);
    const element = { tag: localName(name), attributes: new Map(named), children: [], text: "" };
    open.at(-1)?.children.push(element);
    open.push(element);
  };
  parser.onclosetag = (): void => void open.pop();
  parser.ontext = (piece): void => {
    const element = open.at(-1);
    if (element?.children.length === 0) element.text += piece;
  };
  parser.oncdata = parser.ontext;
  parser.write(text.replace(/\r\n?/g, "\n")).close();
  return document.children[0] ?? fail();
};
