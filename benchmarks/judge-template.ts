// Notices a judge's template that asks for scores on another scale than the jury's.
import * as Effect from "effect/Effect";
import { placeAt, showPlace } from "../base/errors.ts";
import type { TextFile } from "../base/text-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";

/**
 * Finds a scale that the template states, like "from 0 to 5". MedHELM's guide has judges score from 0 while its own
 * benchmarks start at 1, so the template and the metric's `scale` can easily disagree.
 */
const STATED_SCALE =
  /\b(?:from|between|scale(?: of)?|scores?(?: of)?)\s+\(?(\d+)\s*(?:to|and|-|–)\s*(\d+)\b|\((\d+)\s*(?:to|-|–)\s*(\d+)\)/i;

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
