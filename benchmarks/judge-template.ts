// Catches mistakes in a judge's template that would waste every call, such as a misspelt slot.
import * as Effect from "effect/Effect";
import { type InputError, inputError, placeAt, showPlace } from "../base/errors.ts";
import type { TextFile } from "../base/text-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { nearest } from "../base/wording.ts";
import { JUDGE_SLOTS } from "../stages/annotate/rubric.ts";

/**
 * Finds a scale that the template states, like "from 0 to 5". MedHELM's guide has judges score from 0 while its own
 * benchmarks start at 1, so the template and the metric's `scale` can easily disagree.
 */
const STATED_SCALE =
  /\b(?:from|between|scale(?: of)?|scores?(?: of)?)\s+\(?(\d+)\s*(?:to|and|-|–)\s*(\d+)\b|\((\d+)\s*(?:to|-|–)\s*(\d+)\)/i;

export const checkJudgeSlots = (
  { text, shown }: TextFile,
  extraSlots: readonly string[],
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const slots: string[] = [...JUDGE_SLOTS, ...extraSlots];
    for (const { 0: braced, 1: name = "", index } of text.matchAll(/\{( *[A-Za-z][\w ]*)\}/g)) {
      if (slots.includes(name)) continue;
      const place = { file: shown, ...placeAt(text, index) };
      const guess = nearest(name.trim(), slots) ?? (/^gold/i.test(name) ? "GOLD_RESPONSE" : undefined);
      if (guess)
        return yield* inputError(place, `${braced} is not a slot of a judge's prompt.`, `Did you mean {${guess}}?`);
      yield* warn(`${showPlace(place)}: ${braced} is sent as typed. The slots are {${slots.join("}, {")}}.`);
    }
    if (!text.includes("{RESPONSE}")) {
      return yield* inputError(
        { file: shown, line: 1 },
        "the judge would never see the reply.",
        "Add the slot {RESPONSE}.",
      );
    }
  });

export const warnOfOtherScale = (
  { text, shown }: TextFile,
  [lowest, highest]: readonly number[],
): Effect.Effect<void, never, Warnings> =>
  Effect.gen(function* () {
    const stated = STATED_SCALE.exec(text);
    const [from, to] = [stated?.[1] ?? stated?.[3], stated?.[2] ?? stated?.[4]].map(Number);
    if (stated === null || (from === lowest && to === highest)) return;
    const place = showPlace({ file: shown, line: placeAt(text, stated.index).line });
    yield* warn(
      `${place} seems to ask for scores from ${from} to ${to}, but only ${lowest} to ${highest} are valid. If so, add "scale: [${from}, ${to}]" to the jury_score metric.`,
    );
  });
