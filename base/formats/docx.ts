// Reads the paragraphs of a Word document's body. HELM's data comes from python-docx, so this follows its rules, and
// leaves out tables, text boxes and tracked changes.
import { text } from "node:stream/consumers";
import { inputError } from "../errors.ts";
import { headOf, isZip } from "./file-type.ts";
import { childElements, parseXml, type XmlElement } from "./xml-tree.ts";
import { zipEntries } from "./zip.ts";

export interface Paragraph {
  readonly text: string;
  /**
   * The colours set directly on the paragraph's runs of text, such as "FF0000". Those of links and styles are left out.
   */
  readonly colours: readonly string[];
}

const CHARACTERS: ReadonlyMap<string, string> = new Map([
  ["br", "\n"],
  ["cr", "\n"],
  ["tab", "\t"],
  ["ptab", "\t"],
  ["noBreakHyphen", "-"],
]);

const textOfPiece = ({ tag, attributes, text: own }: XmlElement): string => {
  if (tag === "t") return own;
  const breaksPageOrColumn = tag === "br" && (attributes.get("type") ?? "textWrapping") !== "textWrapping";
  return breaksPageOrColumn ? "" : (CHARACTERS.get(tag) ?? "");
};

const paragraphOf = (paragraph: XmlElement): Paragraph => ({
  text: paragraph.children
    .flatMap((child) => (child.tag === "hyperlink" ? child.children : [child]))
    .flatMap(({ tag, children }) => (tag === "r" ? children.map(textOfPiece) : []))
    .join(""),
  colours: childElements(paragraph, "r")
    .flatMap((run) => childElements(childElements(run, "rPr")[0], "color"))
    .flatMap(({ attributes }) => attributes.get("val")?.toUpperCase() ?? []),
});

export const paragraphsIn = async (path: string): Promise<Paragraph[]> => {
  const parts = isZip(headOf(path)) ? await zipEntries(path) : [];
  const main = parts.find(({ name }) => name === "word/document.xml");
  if (main === undefined) throw inputError({}, "it is not a Word document.", "Give the .docx file.");
  const [body] = childElements(parseXml(await text(main.content())), "body");
  return childElements(body, "p").map(paragraphOf);
};
