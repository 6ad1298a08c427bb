// What surrounds an instance's filled template. These bytes are sent, so changing them bills every user again.
import type { Instance } from "../records.ts";
import { LETTERS, type Mapping } from "../task.ts";

/** HELM's layout puts a prefix and a suffix around the input. A judge is shown only the text between them. */
export type Frame = { readonly prefix: string; readonly suffix: string };

export type Layout = {
  readonly frame: Frame | null;
  readonly instructions: string | null;
  /** The text that comes just before the answer, like "Answer:". */
  readonly cue: string | null;
  /** What takes the place of the cue and the answer in an example. It has the slot {answer}. */
  readonly exampleEnding: string | null;
  /** False where the template shows the options itself. */
  readonly listsOptions: boolean;
  readonly labels: readonly string[] | null;
};

export const OPTIONS_SLOT = "options";
const LABELS_SLOT = "labels";

/** The slots that a task adds to the columns. */
export const taskSlots = ({ task }: Pick<Mapping, "task">): string[] =>
  task === "multiple_choice" ? [OPTIONS_SLOT] : task === "classification" ? [LABELS_SLOT] : [];

const lettered = (options: readonly string[]): string =>
  options.map((option, index) => `${LETTERS[index]}. ${option}`).join("\n");

export const slotsOf = ({ fields, options }: Instance, { labels }: Pick<Layout, "labels">): Instance["fields"] =>
  options || labels
    ? { ...fields, ...(options ? { [OPTIONS_SLOT]: lettered(options) } : { [LABELS_SLOT]: labels?.join(", ") ?? "" }) }
    : fields;

/** What a model should reply: the letter of each right option, or else the answer. */
export const expectedReply = ({ correct, options, right }: Instance): string => {
  if (options === undefined || right?.length === 0) return correct ?? "";
  return (right ?? [correct ?? ""]).map((option) => LETTERS[options.indexOf(option)] ?? "").join(", ");
};

/** One instance's part of a prompt. The question is also what a judge is shown. */
type Block = readonly [before: string, question: string, after: string];

export const blockOf = (filled: string, { options }: Instance, { frame, listsOptions, cue }: Layout): Block => {
  const listed = options && listsOptions ? lettered(options) : undefined;
  if (frame) return [frame.prefix, filled, `${frame.suffix}${listed === undefined ? "" : `${listed}\n`}${cue ?? ""}`];
  // HELM ends the input with a newline, even after one of the template's own.
  return ["", listed === undefined ? filled : `${filled.replace(/\n$/, "")}\n${listed}`, `\n${cue ?? ""}`];
};

export const exampleOf = (filled: string, example: Instance, layout: Layout): string => {
  const { cue, exampleEnding } = layout;
  const answer = expectedReply(example);
  return exampleEnding === null
    ? `${blockOf(filled, example, layout).join("")}${cue ? " " : ""}${answer}`
    : blockOf(filled, example, { ...layout, cue: exampleEnding.replaceAll("{answer}", () => answer) }).join("");
};

/** The instructions and the examples, each followed by an empty line. */
export const preambleOf = ({ instructions, frame }: Layout, examples: readonly string[]): string =>
  [...(instructions ? [frame ? instructions : instructions.replace(/\n$/, "")] : []), ...examples]
    .map((block) => `${block}\n\n`)
    .join("");
