// Fills a dialogue's templates from one row.
import * as Schema from "effect/Schema";
import { inputError } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import { type DialogueTexts, mapTexts } from "../dialogue.ts";

export type DialogueSettings = DialogueTexts & {
  /** A template of one slot, whose cell holds the row's script. */
  readonly scriptCell: string | null;
};

const isScript = Schema.is(Schema.NonEmptyArray(Schema.String.pipe(Schema.pattern(/\S/))));

/** It throws an `InputError` if the row's script is malformed. */
export const fillDialogue = (
  { scriptCell, ...templates }: DialogueSettings,
  id: string,
  fill: (template: string) => string,
): DialogueTexts => {
  const texts = mapTexts(templates, fill);
  const script = scriptCell === null ? texts.script : parseJson(fill(scriptCell));
  if (isScript(script)) return { ...texts, script };
  if (scriptCell === null && texts.script.length === 0) return texts;
  throw inputError(
    { file: "data" },
    `the script of instance ${id} ${scriptCell === null ? "has an empty turn" : "is not a JSON list of the user's turns"}.`,
    `${scriptCell === null ? "Fill in its cell" : 'Write it like ["…", "…"], with no empty turn'}, or leave the row out with "filter".`,
  );
};
