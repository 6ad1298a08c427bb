// Collects warnings about a benchmark's instances and prompts, such as duplicates and answers that leak into a prompt.
import { childrenOf } from "../../base/formats/nested.ts";
import { words } from "../../base/python.ts";
import { counted, listed, quoted } from "../../base/wording.ts";
import { digestOfJson } from "../../cache/digest.ts";
import { expectedReply } from "../../stages/adapt/layout.ts";
import type { Instance, Media, Prompt } from "../../stages/records.ts";
import type { Task } from "../../stages/task.ts";

/** The shortest answer that is searched for in its question. A shorter one, such as "no" or "12", occurs by chance. */
const MIN_LEAK_LENGTH = 4;
const MIN_INSTANCES_FOR_CONSTANT = 10;
/** How far above chance a constant answer must score to be worth a warning. */
const CONSTANT_MARGIN = 0.15;

const normalized = (text: string): string =>
  ` ${words(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")).join(" ")} `;

const STATED_ANSWER = /\b(?:answer|label|key)(?: is|:)[ \t*(]*([^\n]{1,200})/gi;

const REFERS_TO_LETTERS =
  /\b([Bb]oth|[Oo]nly|[Nn]either|[Ee]ither)\s+\(?[A-E]\)?(\W|$)|^\(?[A-E]\)?(,| and| or| &) \(?[A-E]\)?(\W|$)/;

/**
 * With options or labels, the answer is in the prompt by design. It then leaks only if the prompt says which one it is.
 */
const leaks = (instance: Instance, question: string, isChoice: boolean): boolean => {
  const answer = normalized(instance.correct ?? "");
  if (answer.trim() === "") return false;
  if (!isChoice && answer.trim().length >= MIN_LEAK_LENGTH) return normalized(question).includes(answer);
  const letter = instance.options ? new RegExp(`^${expectedReply(instance)}\\s*([.)*]|$)`) : undefined;
  return [...question.matchAll(STATED_ANSWER)].some(
    ([, rest = ""]) => letter?.test(rest) || normalized(rest.split(". ")[0] ?? "") === answer,
  );
};

/** An answer of more words than this is unlikely to be matched word for word. */
const MAX_SHORT_ANSWER_WORDS = 12;

/** A full stop alone doesn't end a sentence, because of answers such as "E. coli" and "St. John's wort". */
const TWO_SENTENCES = /[\p{L}\d)]{4}[.!?]\s+\p{Lu}|[.!?]\s+\p{Lu}.*\p{Ll}[.!?]$|[。！？]./su;

/** Why a reply is unlikely ever to equal this short answer, if it is. An interval such as [1, 5] is a fair answer. */
const whyNotShort = (answer: string): "structured" | "prose" | undefined => {
  if (childrenOf(answer) !== undefined && /["'{]/.test(answer)) return "structured";
  return words(answer).length > MAX_SHORT_ANSWER_WORDS || TWO_SENTENCES.test(answer.trim()) ? "prose" : undefined;
};

const instanceList = (ids: readonly string[]): string => `${counted(ids.length, "instance")} (${listed(ids, 4)})`;

type Finding =
  | "empty"
  | "repeated"
  | "conflicting"
  | "leaking"
  | "duplicateOptions"
  | "oneOption"
  | "lettered"
  | "structured"
  | "prose";

export class InstanceChecker {
  readonly #task: Task | null;
  readonly #isShuffled: boolean;
  readonly #firstAnswers = new Map<string, string>();
  readonly #replies = new Map<string, number>();
  readonly #found: Record<Finding, string[]> = {
    empty: [],
    repeated: [],
    conflicting: [],
    leaking: [],
    duplicateOptions: [],
    oneOption: [],
    lettered: [],
    structured: [],
    prose: [],
  };
  #instances = 0;
  #chance = 0;

  constructor(task: Task | null, isShuffled: boolean) {
    this.#task = task;
    this.#isShuffled = isShuffled;
  }

  /** `shown` are the cells that the instance's prompt shows, except for the options. */
  add(
    instance: Instance,
    { text, input, before = [], dialogue }: Prompt,
    media: Media | undefined,
    shown: readonly string[],
  ): void {
    const { id, correct, incorrect, options } = instance;
    const found = this.#found;
    const reply = expectedReply(instance).trim();
    const question = text.slice(...input);
    const asked = digestOfJson([words(question), before, media?.parts ?? [], dialogue ?? null]);
    const first = this.#firstAnswers.get(asked);
    if (first === undefined) this.#firstAnswers.set(asked, digestOfJson(correct));
    else found[first === digestOfJson(correct) ? "repeated" : "conflicting"].push(id);

    const isChoice = options !== undefined || incorrect.length > 0;
    if (shown.length > 0 && shown.every((cell) => cell.trim() === "") && !media?.parts.length) found.empty.push(id);
    const isShown =
      normalized(correct ?? "").trim() !== "" && shown.some((cell) => normalized(cell) === normalized(correct ?? ""));
    const fixedTurns = dialogue
      ? [dialogue.firstLine, ...dialogue.script, dialogue.lastTurnNote, dialogue.closing]
      : [];
    const sent = [...before.map(({ content }) => content), question, ...fixedTurns.filter(Boolean)].join("\n");
    // What is to be extracted is in the text by design, so only the JSON itself can leak.
    if (isShown || (this.#task !== "extraction" && leaks(instance, sent, isChoice))) found.leaking.push(id);
    if (options && new Set(options).size < options.length) found.duplicateOptions.push(id);
    if (options?.length === 1) found.oneOption.push(id);
    if (this.#isShuffled && options?.some((option) => REFERS_TO_LETTERS.test(option))) found.lettered.push(id);
    const notShort = this.#task === "short_answer" && whyNotShort(correct ?? "");
    if (notShort) found[notShort].push(id);

    this.#instances++;
    this.#chance += isChoice ? 1 / (options?.length ?? incorrect.length + 1) : 0;
    if (reply !== "" && reply.length <= 200) this.#replies.set(reply, (this.#replies.get(reply) ?? 0) + 1);
  }

  #constantAnswer(showsText: boolean): string | false {
    const [[reply = "", count = 0] = []] = [...this.#replies].sort((a, b) => b[1] - a[1]);
    const [share, chance] = [
      count / this.#instances,
      this.#chance / this.#instances || 1 / Math.max(2, this.#replies.size),
    ];
    return (
      this.#instances >= MIN_INSTANCES_FOR_CONSTANT &&
      count > 2 &&
      share >= chance + CONSTANT_MARGIN &&
      `Always answering ${showsText || this.#task === "multiple_choice" ? quoted(reply) : "the commonest answer"} scores ${share.toFixed(3)}, where guessing scores ${chance.toFixed(3)}. Compare models with that${this.#task === "classification" ? ", or report macro_f1" : ""}.`
    );
  }

  /** `showsText` is whether a warning may quote an answer. */
  warnings(showsText: boolean): string[] {
    const { empty, repeated, conflicting, leaking, duplicateOptions, oneOption, lettered, structured, prose } =
      this.#found;
    return [
      empty.length > 0 && `The question is empty in ${instanceList(empty)}.`,
      repeated.length > 0 &&
        `Duplicates of an earlier question: ${instanceList(repeated)}. Each counts again in the scores.`,
      conflicting.length > 0 &&
        `Duplicates of an earlier question with another answer: ${instanceList(conflicting)}. No model can get both right.`,
      leaking.length > 0 && `The answer leaks into the prompt of ${instanceList(leaking)}.`,
      duplicateOptions.length > 0 &&
        `Two options have the same text in ${instanceList(duplicateOptions)}. Either letter is taken for that text.`,
      oneOption.length > 0 && `There is only one option in ${instanceList(oneOption)}.`,
      lettered.length > 0 &&
        `An option names others by letter in ${instanceList(lettered)}, and shuffling changes what it means.`,
      structured.length > 0 &&
        `The answer is a JSON object or list in ${instanceList(structured)}, and a reply must match all of it. Give "answer" the path to the text in it, or set "task: open_ended".`,
      prose.length > 0 &&
        `The answer is long, or is several sentences, in ${instanceList(prose)}. A right reply in other words is scored wrong, so consider "task: open_ended".`,
      this.#constantAnswer(showsText),
    ].filter((warning) => warning !== false);
  }
}
