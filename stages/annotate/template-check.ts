// Catches mistakes in a judge's template that would waste every call, such as a misspelt slot.

import * as Effect from "effect/Effect";
import { type InputError, inputError, placeAt, showPlace } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { nearest } from "../../base/wording.ts";
import type { Jury } from "../run-spec.ts";
import { PAIRWISE_SLOTS, REPLY_SLOTS } from "./pairwise.ts";
import { CONTEXT_SLOT, DIMENSION_SLOTS, ITEM_SLOT, JUDGE_SLOTS, TRANSCRIPT_SLOT } from "./rubric.ts";

export const checkJudgeSlots = (
  { template: { text, shown }, annotator, checklist, definitions, compares }: Jury,
  columns: readonly string[],
  hasEpisodes: boolean,
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    if (annotator) return;
    const slots: string[] = [
      ...(compares ? PAIRWISE_SLOTS : JUDGE_SLOTS),
      ...(hasEpisodes ? [TRANSCRIPT_SLOT] : []),
      ...(checklist ? [ITEM_SLOT] : definitions ? DIMENSION_SLOTS : []),
      ...(compares ? [] : [CONTEXT_SLOT]),
    ];
    for (const { 0: braced, 1: name = "", index } of text.matchAll(/\{( *[A-Za-z][\w ]*)\}/g)) {
      if (slots.includes(name) || findColumn(name, columns) !== undefined) continue;
      const place = { file: shown, ...placeAt(text, index) };
      // A name that is close to {CONTEXT} may well be meant as a column, so it only gets the warning below.
      const guess =
        nearest(
          name.trim(),
          slots.filter((slot) => slot !== CONTEXT_SLOT),
        ) ?? (/^gold/i.test(name) ? "GOLD_RESPONSE" : undefined);
      if (guess)
        return yield* inputError(place, `${braced} is not a slot of a judge's prompt.`, `Did you mean {${guess}}?`);
      const similar = nearest(name.trim(), [...slots, ...columns]);
      const advice = similar
        ? `Did you mean {${similar}}?`
        : `The slots are {${slots.join("}, {")}} and the data's columns.`;
      yield* warn(`${showPlace(place)}: ${braced} is sent as typed. ${advice}`);
    }
    const absent = (compares ? REPLY_SLOTS : ["RESPONSE"]).find((slot) => !text.includes(`{${slot}}`));
    if (absent && !(hasEpisodes && text.includes(`{${TRANSCRIPT_SLOT}}`)))
      return yield* inputError(
        { file: shown, line: 1 },
        "the judge would never see the reply.",
        `Add the slot {${absent}}.`,
      );
  });
