// Lists the slots in a benchmark's templates, and fails at the first one that the data can't fill.

import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place, placeAt } from "../base/errors.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import { taskSlots } from "./adapt/layout.ts";
import { parseTemplate, type TemplatePart } from "./adapt/template.ts";
import { columnsListed } from "./data-errors.ts";
import { type DialogueTemplate, shownTemplates } from "./dialogue.ts";
import type { RowFacts } from "./instances/read-split.ts";
import type { Benchmark } from "./run-spec.ts";

const slotError = (
  benchmark: Benchmark,
  part: TemplatePart,
  columns: readonly string[],
  at: (offset: number) => Place,
): InputError | undefined => {
  if (part.kind === "text" || part.kind === "slot") return undefined;
  const [data] = benchmark.sources;
  const place = at(part.offset);
  if (part.kind === "formatted") {
    const problem = `the slot for ${quoted(part.column)} has a format, but cells are sent as typed.`;
    return inputError(
      place,
      problem,
      `Write {${part.column}} and format the cells in ${data.shown}, or double the braces to send them as text. "fields" reaches into a cell.`,
    );
  }
  if (benchmark.missingFields === "empty") return undefined;
  const guess = didYouMean(part.name, columns);
  return inputError(
    place,
    `no column ${quoted(part.name)} in ${data.shown}${guess ? "" : columnsListed(benchmark, columns)}.`,
    guess ?? 'Add the column, double the braces to send them as text, or set "missing_fields: empty" to send nothing.',
  );
};

interface Placed {
  readonly text: string;
  readonly at: (offset: number) => Place;
}

const placed = ({ content, place }: DialogueTemplate): Placed => ({ text: content, at: (): Place => place });

/** The templates whose text the model under test is sent. */
const promptTemplates = ({ template, before, dialogue }: Benchmark): Placed[] => [
  {
    text: template.text,
    at: (offset: number): Place => template.place ?? { file: template.shown, ...placeAt(template.text, offset) },
  },
  ...[...before, ...(dialogue ? shownTemplates(dialogue) : [])].map(placed),
];

/** The columns that the templates show, and any slots of the task. */
const slotsIn = (
  benchmark: Benchmark,
  facts: RowFacts,
  templates: readonly Placed[],
): Effect.Effect<string[], InputError> =>
  Effect.gen(function* () {
    const columns = [...new Set([...facts.columns, ...taskSlots(benchmark.mapping)])];
    const slots: string[] = [];
    for (const { text, at } of templates) {
      for (const part of parseTemplate(text, columns)) {
        const error = slotError(benchmark, part, columns, at);
        if (error) return yield* error;
        if (part.kind === "slot") slots.push(part.column);
      }
    }
    return slots;
  });

/** The slots of what the model under test is sent. */
export const promptSlots = (benchmark: Benchmark, facts: RowFacts): Effect.Effect<string[], InputError> =>
  slotsIn(benchmark, facts, promptTemplates(benchmark));

/** The slots of what the simulated participants are sent, such as a patient's case. */
export const simulatedSlots = (benchmark: Benchmark, facts: RowFacts): Effect.Effect<string[], InputError> =>
  slotsIn(benchmark, facts, Object.values(benchmark.dialogue?.templates.prompts ?? {}).map(placed));
