// Finds the document that best matches a question, and answers with its best line. A real application would search an
// index here, and have a language model write the answer.
import { readdirSync, readFileSync } from "node:fs";

// The application runs in the project's folder, and this code runs once.
const documents = readdirSync("index")
  .sort()
  .map((name) => readFileSync(`index/${name}`, "utf8").trim());

const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z]{4,}/g));

/** The first of the texts that shares the most words with the question. */
const bestMatch = (question: string, texts: string[]): string => {
  const shared = (text: string): number => [...wordsIn(text)].filter((word) => wordsIn(question).has(word)).length;
  return texts.reduce((best, text) => (shared(text) > shared(best) ? text : best));
};

export default ({ fields }: { fields: { question: string } }): { text: string; context: string[] } => {
  const passage = bestMatch(fields.question, documents);
  return { text: bestMatch(fields.question, passage.split("\n")), context: [passage] };
};
