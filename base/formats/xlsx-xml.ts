// Streams one XML file (a "part") from inside a workbook's zip.
import sax from "sax";
import { damaged } from "./file-type.ts";
import type { ZipEntry } from "./zip.ts";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Tags come without their namespace prefix, which some writers add. */
interface XmlVisitor {
  readonly open: (tag: string, attributes: Attributes) => void;
  readonly text?: (text: string) => void;
  readonly close?: (tag: string) => void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Line ends are read as "\n", as XML requires. */
export async function* textOfPart(part: ZipEntry): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let afterReturn = false;
  try {
    for await (const block of part.content()) {
      const text = decoder.decode(block, { stream: true });
      yield text.slice(afterReturn && text.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
      afterReturn = text.endsWith("\r");
    }
  } catch (cause) {
    throw damaged("xlsx", cause);
  }
}

/** Yields after each block, so that the caller can pass on what its visitor has collected. */
export async function* visitInBlocks(
  part: ZipEntry,
  { open, text = (): void => {}, close }: XmlVisitor,
): AsyncGenerator<void> {
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }): void => open(localName(name), attributes as Attributes);
  parser.onclosetag = (name): void => close?.(localName(name));
  parser.ontext = text;
  parser.oncdata = text;
  parser.onerror = (cause): void => {
    throw damaged("xlsx", cause);
  };
  for await (const piece of textOfPart(part)) {
    parser.write(piece);
    yield;
  }
  parser.close();
  yield;
}

export const visit = async (part: ZipEntry | undefined, visitor: XmlVisitor): Promise<void> => {
  if (part) for await (const _ of visitInBlocks(part, visitor));
};

/** Gathers a cell's text from its runs, without the phonetic guides that Japanese text carries. */
export class RichText {
  private gathered = "";
  private inText = false;
  private inGuide = false;

  open(tag: string): void {
    if (tag === "rPh") this.inGuide = true;
    this.inText = (tag === "t" || tag === "v") && !this.inGuide;
  }

  text(text: string): void {
    if (this.inText) this.gathered += text;
  }

  close(tag: string): void {
    if (tag === "rPh") this.inGuide = false;
    this.inText = false;
  }

  get length(): number {
    return this.gathered.length;
  }

  /** Characters that XML can't hold are written like `_x000D_`. */
  take(): string {
    const { gathered } = this;
    this.gathered = "";
    return gathered.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
  }
}
