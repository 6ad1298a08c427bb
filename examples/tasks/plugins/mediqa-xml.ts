// A loader for XML in the layout of MEDIQA 2019's third task, and a benchmark that uses it. For the real questions,
// point dataset_file at the authors' file. For other XML, change the names of the elements below.
import type { Benchmark, Loader } from "titer";

interface Element {
  readonly attributes: Readonly<Record<string, string>>;
  readonly content: string;
}

const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

const textOf = (content: string): string =>
  content.replace(/<!\[CDATA\[(.*?)\]\]>|&#(x?[\da-f]+);|&(\w+);/gis, (whole, data, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (data ?? ENTITIES[name] ?? whole),
  );

/**
 * Every element of one name. This is enough for a regular file like MEDIQA's. If an element can hold another of the same
 * name, or your XML has namespaces or comments, install a parser such as fast-xml-parser and import it here.
 */
const elements = (xml: string, name: string): Element[] =>
  [...xml.matchAll(new RegExp(`<${name}(\\s[^>]*?)?(?:/>|>(.*?)</${name}>)`, "gs"))].map(
    ([, tag = "", content = ""]) => ({
      attributes: Object.fromEntries(
        [...tag.matchAll(/(\w+)=(["'])(.*?)\2/gs)].map(([, key, , value = ""]) => [key, textOf(value)]),
      ),
      content,
    }),
  );

const textIn = (parent: Element | undefined, name: string): string =>
  textOf(elements(parent?.content ?? "", name)[0]?.content ?? "");

export const loaders: Record<string, Loader> = {
  // Each question is a row. Its reference is the answer that the data ranks first.
  mediqa: ({ text }) =>
    elements(text.replace(/\r\n?/g, "\n"), "Question").map((question) => {
      const best = elements(question.content, "Answer").find(({ attributes }) => attributes.ReferenceRank === "1");
      return {
        id: question.attributes.QID,
        question: textIn(question, "QuestionText"),
        answer: textIn(best, "AnswerText"),
      };
    }),
};

export const benchmarks: Record<string, Benchmark> = {
  health_questions: {
    description: "Answer a member of the public's question about health.",
    notes: "Synthetic: a language model wrote the rows and their ranks. Not for clinical use.",
    access: "public",
    task: "open_ended",
    dataset_file: "../raw/health-questions.xml",
    loader: "mediqa",
    id_field: "id",
    input: "question",
    answer: "answer",
    metrics: [{ name: "rouge_l" }],
  },
};
