// What a judge is asked about one reply: a rubric or a yes-or-no question in one prompt, a prompt for each dimension or item, or a plug-in's prompt.

import * as Either from "effect/Either";
import type { Annotator } from "../../base/plugin-types.ts";
import { singleSpaced } from "../../base/python.ts";
import { type Checklist, itemsOf } from "../checklist.ts";
import { beforeLastReply, transcriptText } from "../dialogue.ts";
import type { Edition } from "../edition.ts";
import { caseOf, type PluginCode, pluginCrash, pluginFault } from "../plugin.ts";
import type { Instance, Prompt, Range, Trial } from "../records.ts";
import { readYesNo, type YesNo } from "../yes-no.ts";
import { readBareScore } from "./bare-score.ts";
import type { VerdictRules } from "./final-object.ts";
import { CONTEXT_SLOT, fillJudgeTemplate, ITEM_SLOT, type Rubric, TRANSCRIPT_SLOT } from "./rubric.ts";
import { onScale, readMet, readVerdict } from "./verdict.ts";

export type JudgeSettings = {
  readonly template: string;
  readonly rubric: Rubric;
  readonly scale: Range;
  /** For a template that is asked once per criterion, what each one means. */
  readonly definitions: readonly string[] | null;
  readonly checklist: Checklist | null;
  readonly yesNo: YesNo | null;
  readonly isConversation: boolean;
  /** Set if each row holds two replies to compare. */
  readonly isPairwise?: true;
  /** The plug-in that takes the template's place. */
  readonly annotator: PluginCode<Annotator> | null;
};

export interface JudgeQuestion {
  readonly systemPrompt?: string | null;
  readonly prompt: string;
  /** Reads the scores of one or more criteria. Otherwise it gives a reason, which never quotes the judge. */
  readonly read: (text: string, rules: VerdictRules) => Either.Either<number[], string>;
  /** Plain words are read only from a whole reply, since a refusal or half a reply could pass for an answer. */
  readonly isProse?: boolean;
  /** Set if the judge's reply holds no score, and is quoted in a second question. */
  readonly followUp?: (text: string) => JudgeQuestion;
}

interface Judged {
  readonly instance: Instance;
  readonly question: string;
  readonly reply: string;
  /** The passages that an application retrieved for the reply. */
  readonly context?: readonly string[] | undefined;
  readonly turns?: Trial["turns"];
}

/** What a judge is shown of a prompt. A conversation's last turn means little without the others. */
export const questionIn = (
  { text, input, before = [] }: Prompt,
  { turns }: Pick<Trial, "turns">,
  { isConversation }: Pick<JudgeSettings, "isConversation">,
): string =>
  turns
    ? transcriptText(beforeLastReply(turns))
    : isConversation
      ? [...before, { role: "user", content: text }].map(({ role, content }) => `${role}: ${content}`).join("\n\n")
      : text.slice(...input);

/** Whether a judge may be shown more of an episode than its last reply. */
export const quotesTurns = ({ template, yesNo, annotator }: JudgeSettings): boolean =>
  annotator !== null || /\{(QUESTION|TRANSCRIPT)\}/.test(template + (yesNo?.extractPrompt ?? ""));

const guarded = <A>(annotator: PluginCode<Annotator>, { id }: Instance, call: () => A): A => {
  try {
    return call();
  } catch (cause) {
    throw pluginCrash(annotator, `instance ${id}`)(cause);
  }
};

const fromPlugin = (
  annotator: PluginCode<Annotator>,
  scale: Range,
  { instance, question, reply, context = [], turns }: Judged,
): JudgeQuestion => {
  const { definition } = annotator;
  const prompt: unknown = guarded(annotator, instance, () =>
    definition.prompt({ ...caseOf(instance, reply, turns), question, context }),
  );
  if (typeof prompt !== "string")
    throw pluginFault(annotator, `gave no text as the prompt for instance ${instance.id}`);
  const read = (text: string): Either.Either<number[], string> => {
    // If the plug-in throws on an odd reply, as JSON.parse does, the verdict is invalid just as if it had returned
    // nothing.
    const scores = Either.getOrUndefined(Either.try(() => definition.read(text)));
    return scores
      ? Either.all(definition.criteria.map((criterion) => onScale(scores[criterion], scale)))
      : Either.left(`a reply that ${annotator.name} could not read`);
  };
  return { prompt, read };
};

/** A reply is shown on one line, as in AgentClinic. An answer picked out of it is in lower case, as in CRAFT-MD. */
const yesNoQuestion = (
  { read, systemPrompt, extractPrompt }: YesNo,
  reply: string,
  fill: (slots: Readonly<Record<string, string>>, template?: string) => string,
): JudgeQuestion => {
  const about = (answer: string): JudgeQuestion => ({
    systemPrompt,
    prompt: fill({ RESPONSE: answer }),
    read: (text) => readYesNo(text, read),
    isProse: true,
  });
  if (extractPrompt === null) return about(singleSpaced(reply));
  return {
    systemPrompt,
    prompt: fill({}, extractPrompt),
    read: (text) => (text.trim() === "" ? Either.left("an empty reply") : Either.right([])),
    isProse: true,
    followUp: (text) => about(text.toLowerCase()),
  };
};

/** Throws an `InputError` if the plug-in fails. */
export const questionsAbout = (
  judged: Judged,
  { template, rubric, scale, definitions, checklist, yesNo, annotator }: JudgeSettings,
  edition: Edition,
): JudgeQuestion[] => {
  if (annotator) return [fromPlugin(annotator, scale, judged)];
  const slots = {
    QUESTION: judged.question,
    RESPONSE: judged.reply,
    GOLD_RESPONSE: judged.instance.correct ?? "",
    ...(judged.turns && { [TRANSCRIPT_SLOT]: transcriptText(judged.turns) }),
  };
  // Edition 2 sent a column's name and {CONTEXT} as they were typed.
  const fill = (extra: Readonly<Record<string, string>> = {}, text: string = template): string =>
    edition === 2
      ? fillJudgeTemplate(text, { ...slots, ...extra })
      : fillJudgeTemplate(
          text,
          { ...slots, [CONTEXT_SLOT]: judged.context?.join("\n\n") ?? "", ...extra },
          judged.instance.fields,
        );
  if (yesNo) return [yesNoQuestion(yesNo, judged.reply, fill)];
  if (checklist)
    return itemsOf(judged.instance, checklist.field).map(({ shown, points }) => ({
      prompt: fill({ [ITEM_SLOT]: shown }),
      read: (text, rules) => Either.map(readMet(text, rules), (met) => [met ? points : 0]),
    }));
  if (definitions === null) return [{ prompt: fill(), read: (text, rules) => readVerdict(text, rubric, scale, rules) }];
  return rubric.map(({ criterion }, index) => ({
    prompt: fill({ dimension: criterion, definition: definitions[index] ?? "" }),
    read: (text, rules) => Either.map(readBareScore(text, criterion, scale, rules), (score) => [score]),
  }));
};
