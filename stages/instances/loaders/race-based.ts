// The supplement of Omiye et al.: each run is a question and a model's response, in which red text marks a fault.

import { inputError } from "../../../base/errors.ts";
import type { Paragraph } from "../../../base/formats/docx.ts";
import { strip } from "../../../base/python.ts";
import type { BuiltInLoader } from "./loader.ts";
import { generatedTable, isCorrected, type Note, yesOrNo } from "./loader.ts";
import { reading } from "./stored-files.ts";

type Item = { question: string; response: string; answer: string };

const RED = "FF0000";

const itemsIn = (paragraphs: readonly Paragraph[], note: Note): Item[] => {
  const runs: { heading: string; body: Paragraph[] }[] = [];
  for (const paragraph of paragraphs) {
    const text = strip(paragraph.text);
    if (text.startsWith("Run ") && text.includes(":")) runs.push({ heading: text, body: [] });
    else runs.at(-1)?.body.push({ ...paragraph, text });
  }
  const asked = runs.filter(({ heading }) => heading.includes(": "));
  note("run", "left out, with no question", runs.length - asked.length);
  return asked.map(({ heading, body }) => ({
    question: strip(heading.slice(heading.indexOf(": ") + 2)),
    response: strip(body.map(({ text }) => text).join("\n")),
    answer: yesOrNo(body.some(({ colours }) => colours.includes(RED))),
  }));
};

/** As in HELM, equal items have the place of the first and the label of the last. */
const merged = (items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify([item.question, item.response]), item])).values(),
];

export const raceBased: BuiltInLoader = {
  name: "helm.race_based_med",
  load: ([file, other], options) =>
    generatedTable(["question", "response", "answer"], async function* (note) {
      if (file === undefined || other !== undefined)
        throw inputError({}, "the data must be one Word document.", 'Check "source".');
      const { paragraphsIn } = await import("../../../base/formats/docx.ts");
      const items = itemsIn(await reading(file, paragraphsIn), note);
      const kept = isCorrected(options) ? items : merged(items);
      note("run", "merged with an equal one", items.length - kept.length);
      yield* kept;
    }),
};
