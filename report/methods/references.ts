// Finds the work that a benchmark cites, and writes works as BibTeX and as text.
import { portableName } from "../../base/escaping.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { pdflatexLine, pdflatexText } from "../paper/latex-text.ts";
import { BENCHMARK_WORKS, type Work } from "./works.ts";

/** A citation that Titer doesn't know is kept word for word, since splitting it into fields would be a guess. */
export const workOf = ({ benchmark, about }: Manifest): Work | undefined => {
  const citation = about?.citation;
  if (citation === undefined) return undefined;
  const known = Object.entries(BENCHMARK_WORKS).find(([part]) => citation.includes(part));
  const key = `${portableName(benchmark.name)}-${shortId(digestOf(citation)).slice(0, 6)}`;
  return known?.[1] ?? { key, title: about?.display_name ?? benchmark.name, note: citation.replace(/\.$/, "") };
};

const familyNames = (author: string): string[] => author.split(" and ").map((name) => name.split(",")[0] ?? name);

const authorsAndYear = ({ author, year, note }: Work): string => {
  if (author === undefined) return note ?? "";
  const [first, ...others] = familyNames(author);
  const isMany = others.length > 1 || others.includes("others");
  return `${isMany ? `${first} et al.` : [first, ...others].join(" and ")}, ${year}`;
};

/** Works that would be cited in the same words get "a", "b" and so on after the year, in the order of `cited`. */
const letterOf = (work: Work, cited: readonly Work[]): string => {
  const alike = [
    ...new Set(cited.filter((each) => authorsAndYear(each) === authorsAndYear(work)).map(({ key }) => key)),
  ];
  return alike.length > 1 && work.author !== undefined ? String.fromCharCode(97 + alike.indexOf(work.key)) : "";
};

/** For example, "Jin et al., 2019". `cited` are all the works that the document cites. */
export const shortCitation = (work: Work, cited: readonly Work[]): string =>
  authorsAndYear(work) + letterOf(work, cited);

export const fullCitation = (work: Work, cited: readonly Work[] = []): string => {
  const { author, year, title, journal, booktitle, volume, pages, doi, url, note } = work;
  const names = author?.replace(" and others", ", et al.").replaceAll(" and ", "; ");
  const venue = [journal ?? booktitle, volume, pages?.replace("-", "–")].filter(Boolean).join(", ");
  const link = doi ? `https://doi.org/${doi}` : url;
  return [names && `${names} (${year}${letterOf(work, cited)})`, title, venue, note, link].filter(Boolean).join(". ");
};

export const bibtexOf = ({ key, author, title, pages, note, ...plain }: Work): string => {
  const fields = {
    // Without the inner braces, BibTeX would read an organisation as a person, and put a title's acronyms in lower case.
    author: author && (/,| and /.test(author) ? author : `{${author}}`),
    // Styles that sort by author use this field when there is none.
    key: author ? undefined : key.replaceAll("_", "-"),
    title: `{${pdflatexLine(title)}}`,
    ...plain,
    pages: pages?.replace("-", "--"),
    note: note && pdflatexText(note),
  };
  const kind = plain.journal ? "article" : plain.booktitle ? "inproceedings" : "misc";
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},` : []));
  return [`@${kind}{${key},`, ...lines, "}"].join("\n");
};
