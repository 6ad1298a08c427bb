// Separates a model's reasoning from its answer, when its server has left both in one text. Each family of models marks
// its reasoning in its own way.

interface Marks {
  /** It counts only at the start of the text. */
  readonly opening: RegExp;
  readonly closing: RegExp;
  /** The marks that an ordinary answer could hold too. Such a mark counts only if the other one is there. */
  readonly ordinary?: "opening" | "both";
}

const MARKS: readonly Marks[] = [
  // DeepSeek, Qwen, GLM, EXAONE, Seed, MiniMax and most others.
  { opening: /<(\w+:)?(think|thinking|thought)>/i, closing: /<\/(\w+:)?(think|thinking|thought)>/i },
  // gpt-oss on Bedrock.
  { opening: /<reasoning>/i, closing: /<\/reasoning>/i, ordinary: "both" },
  // gpt-oss. A server that drops special tokens leaves only the names of the channels.
  {
    opening: /(<\|start\|>assistant)?<\|channel\|>(analysis|commentary)(<\|message\|>)?/,
    closing: /(<\|end\|>\s{0,2})?(<\|start\|>assistant)?<\|channel\|>final( ?<\|constrain\|>\w+)?<\|message\|>/,
  },
  { opening: /analysis(?=[A-Z])/, closing: /assistantfinal/ },
  // MedGemma, and then Gemma 4.
  { opening: /<unused94>(thought\b)?/, closing: /<unused95>/ },
  { opening: /<\|channel>(thought\b)?/, closing: /<channel\|>/ },
  // Magistral.
  { opening: /\[THINK\]/, closing: /\[\/THINK\]/ },
  // Kimi.
  { opening: /◁think▷/, closing: /◁\/think▷/ },
  // Cohere's Command.
  { opening: /<\|START_THINKING\|>/, closing: /<\|END_THINKING\|>/ },
  // OpenThinker and Sky-T1.
  { opening: /<\|begin_of_thought\|>/, closing: /<\|end_of_thought\|>/ },
  // Apertus.
  { opening: /<\|inner_prefix\|>/, closing: /<\|inner_suffix\|>/ },
  // Apriel.
  { opening: /Here are my reasoning steps:/, closing: /\[BEGIN FINAL RESPONSE\]/, ordinary: "opening" },
  // Granite 3.2.
  { opening: /Here(?: i|')s my thought process:/, closing: /Here(?: i|')s my response:/, ordinary: "both" },
  // HuatuoGPT-o1.
  { opening: /## Thinking\n/, closing: /\n## Final Response\b/, ordinary: "both" },
];

/** Special tokens that some of those models put around the answer itself. */
const ANSWER_START = /^\s*<\|(START_RESPONSE|START_TEXT|begin_of_solution)\|>\s*/;
const ANSWER_END =
  /(<\|(END_RESPONSE|END_TEXT|end_of_solution|return|end)\|>|\[END FINAL RESPONSE\])(\s*<\|end\|>)?\s*$/;
/** Granite 3.3 uses an ordinary tag for that, so it is removed only after reasoning. */
const RESPONSE_TAG = /^<response>(.*?)(<\/response>\s*)?$/s;

/** What comes before a mark that an answer only mentions, as in "the `</think>` tag". */
const MENTION = /(\bthe |(^|[\s(])[`"'])$/;

export interface Split {
  readonly answer: string;
  readonly thought: string;
  /** The reasoning never ended, so there is no answer. */
  readonly unfinished: boolean;
}

const splitOpened = (text: string, wasCutOff: boolean): Split | undefined => {
  const start = text.length - text.trimStart().length;
  for (const { opening, closing, ordinary } of MARKS) {
    const opened = opening.exec(text);
    if (opened?.index !== start) continue;
    const rest = text.slice(start + opened[0].length);
    const closed = closing.exec(rest);
    if (closed) return splitAt(rest, closed);
    if (!ordinary || wasCutOff) return { answer: "", thought: rest, unfinished: true };
  }
  return undefined;
};

/** Some chat templates end the prompt with the opening mark, so the reply has only the closing one. */
const splitUnopened = (text: string): Split | undefined => {
  for (const { opening, closing, ordinary } of MARKS) {
    const closed = ordinary === "both" ? null : closing.exec(text);
    if (!closed) continue;
    const before = text.slice(0, closed.index);
    if (!opening.test(before) && !MENTION.test(before.slice(-8))) return splitAt(text, closed);
  }
  return undefined;
};

const splitAt = (text: string, closed: RegExpExecArray): Split => ({
  answer: text.slice(closed.index + closed[0].length).trimStart(),
  thought: text.slice(0, closed.index),
  unfinished: false,
});

const unwrapped = (answer: string): string => {
  const text = answer.replace(ANSWER_START, "");
  const end = text.search(ANSWER_END);
  return end === -1 ? text : text.slice(0, end).trimEnd();
};

/** A model may reason in several blocks, one after another. The limit keeps a model that loops from taking long. */
const MOST_BLOCKS = 16;

/** If the text `wasCutOff` by the limit on tokens, an opening mark needs no closing one to count. */
export const splitReasoning = (text: string, wasCutOff: boolean): Split => {
  let split = splitOpened(text, wasCutOff) ?? splitUnopened(text);
  if (!split) return { answer: ANSWER_START.test(text) ? unwrapped(text) : text, thought: "", unfinished: false };
  for (let blocks = 1; blocks < MOST_BLOCKS; blocks++) {
    const next = splitOpened(split.answer, wasCutOff);
    if (!next) break;
    split = { ...next, thought: `${split.thought}\n${next.thought}` };
  }
  return { ...split, answer: unwrapped(split.answer).replace(RESPONSE_TAG, (_, inside: string) => inside.trim()) };
};
