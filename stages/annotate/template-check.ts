// Catches mistakes in a judge's template that would waste every call, such as a misspelt slot.
import * as Effect from "effect/Effect";
import { type InputError, inputError, placeAt, showPlace } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { nearest } from "../../base/wording.ts";
import type { Jury } from "../run-spec.ts";
import { CONTEXT_SLOT, DIMENSION_SLOTS, ITEM_SLOT, JUDGE_SLOTS, TRANSCRIPT_SLOT } from "./rubric.ts";

export const checkJudgeSlots = (
  { template: { text, shown }, annotator, checklist, definitions }: Jury,
  columns: readonly string[],
  hasEpisodes: boolean,
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    if (annotator) return;
    const slots: string[] = [
      ...JUDGE_SLOTS,
      ...(hasEpisodes ? [TRANSCRIPT_SLOT] : []),
      ...(checklist ? [ITEM_SLOT] : definitions ? DIMENSION_SLOTS : []),
    ];
    for (const { 0: braced, 1: name = "", index } of text.matchAll(/\{( *[A-Za-z][\w ]*)\}/g)) {
      if ([...slots, CONTEXT_SLOT].includes(name) || findColumn(name, columns) !== undefined) continue;
      const place = { file: shown, ...placeAt(text, index) };
      const guess = nearest(name.trim(), slots) ?? (/^gold/i.test(name) ? "GOLD_RESPONSE" : undefined);
      if (guess)
        return yield* inputError(place, `${braced} is not a slot of a judge's prompt.`, `Did you mean {${guess}}?`);
      const similar = nearest(name.trim(), [CONTEXT_SLOT, ...columns]);
      const advice = similar
        ? `Did you mean {${similar}}?`
        : `The slots are {${[...slots, CONTEXT_SLOT].join("}, {")}} and the data's columns.`;
      yield* warn(`${showPlace(place)}: ${braced} is sent as typed. ${advice}`);
    }
    if (!text.includes("{RESPONSE}") && !(hasEpisodes && text.includes(`{${TRANSCRIPT_SLOT}}`)))
      return yield* inputError(
        { file: shown, line: 1 },
        "the judge would never see the reply.",
        "Add the slot {RESPONSE}.",
      );
  });
