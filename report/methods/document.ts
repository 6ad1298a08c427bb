// A small document model, so that the methods are composed once and written as both Markdown and LaTeX.
import { markdownText } from "../../base/escaping.ts";
import { pdflatexCode, pdflatexText } from "../paper/latex-text.ts";
import { shortCitation } from "./references.ts";
import type { Work } from "./works.ts";

/** Plain text, with any works at the places where they are cited. */
export type Prose = string | readonly (string | Work)[];

/** A sentence that doesn't apply to the study is false or undefined, and is left out. */
export type Sentence = Prose | false | undefined;

export type Block =
  | { readonly paragraph: readonly Sentence[] }
  | { readonly list: readonly (readonly Sentence[])[] }
  | { readonly subheading: string }
  | { readonly verbatim: string };

export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

/** A tag for text that cites: citing`Wilson's interval${WILSON}`. The citation brings its own space and brackets. */
export const citing = (texts: TemplateStringsArray, ...values: readonly (Prose | Work | undefined)[]): Prose =>
  texts.flatMap((text, index) => [text, values[index] ?? []].flat());

const partsOf = (sentences: readonly Sentence[]): (string | Work)[] =>
  sentences.filter(Boolean).flatMap((sentence, index) => [index > 0 ? " " : "", sentence || ""].flat());

const isEmpty = (block: Block): boolean =>
  "paragraph" in block ? !block.paragraph.some(Boolean) : "list" in block && block.list.length === 0;

/** Leaves out whatever has nothing to say about this study. */
const withContent = (sections: readonly Section[]): Section[] =>
  sections
    .map(({ title, blocks }) => ({ title, blocks: blocks.filter((block) => !isEmpty(block)) }))
    .filter(({ blocks }) => blocks.length > 0);

/** In the order in which they are first cited. */
export const worksCitedIn = (sections: readonly Section[]): Work[] =>
  sections
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => partsOf("paragraph" in block ? block.paragraph : "list" in block ? block.list.flat() : []))
    .filter((part) => typeof part !== "string");

/** Neighbouring texts are joined before they are escaped, because escaping depends on a character's neighbours. */
const written = (
  sentences: readonly Sentence[],
  text: (plain: string) => string,
  cite: (work: Work) => string,
): string => {
  let [done, pending] = ["", ""];
  for (const part of partsOf(sentences)) {
    if (typeof part === "string") pending += part;
    else [done, pending] = [done + text(pending) + cite(part), ""];
  }
  return done + text(pending);
};

const markdownBlock = (block: Block, cited: readonly Work[]): string => {
  const markdownProse = (sentences: readonly Sentence[]): string =>
    written(sentences, markdownText, (work) => ` (${markdownText(shortCitation(work, cited))})`);
  if ("paragraph" in block) return markdownProse(block.paragraph);
  if ("list" in block) return block.list.map((item) => `- ${markdownProse(item)}`).join("\n");
  if ("subheading" in block) return `### ${markdownText(block.subheading)}`;
  // A fence ends only at a row of at least as many backticks.
  const fence = "`".repeat(Math.max(2, ...(block.verbatim.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${block.verbatim}\n${fence}`;
};

export const asMarkdown = (sections: readonly Section[]): string => {
  const cited = worksCitedIn(sections);
  return withContent(sections)
    .flatMap(({ title, blocks }) => [
      `## ${markdownText(title)}`,
      ...blocks.map((block) => markdownBlock(block, cited)),
    ])
    .join("\n\n");
};

const latexProse = (sentences: readonly Sentence[]): string =>
  written(sentences, pdflatexText, ({ key }) => `~\\cite{${key}}`);

/** LaTeX's own verbatim environment neither breaks long lines nor survives a text that names its end. */
const latexVerbatim = (text: string): string =>
  [
    "\\begin{quote}\\ttfamily\\footnotesize\\raggedright\\frenchspacing\\setlength{\\parskip}{0pt}",
    ...text.split(/\r?\n/).map((line) => {
      const indent = Math.min(16, line.length - line.trimStart().length);
      return `\\mbox{}${indent > 0 ? `\\hspace*{${indent / 2}em}` : ""}${pdflatexCode(line.trim())}\\par`;
    }),
    "\\end{quote}",
  ].join("\n");

const latexBlock = (block: Block): string => {
  if ("paragraph" in block) return latexProse(block.paragraph);
  if ("list" in block) {
    // With few fonts installed, LaTeX's own bullet is a bitmap, which journals reject.
    const items = block.list.map((item) => `\\item[$\\bullet$] ${latexProse(item)}`);
    return ["\\begin{itemize}", ...items, "\\end{itemize}"].join("\n");
  }
  if ("subheading" in block) return `\\subsubsection*{\\raggedright ${pdflatexText(block.subheading)}}`;
  return latexVerbatim(block.verbatim);
};

/** Names and addresses break badly, so spaces may stretch further than usual. That keeps lines out of the margin. */
export const asLatex = (sections: readonly Section[]): string =>
  [
    "\\begingroup\\sloppy",
    ...withContent(sections).flatMap(({ title, blocks }) => [
      `\\subsection*{${pdflatexText(title)}}`,
      ...blocks.map(latexBlock),
    ]),
    "\\endgroup",
  ].join("\n\n");
