// A judge's template: its slots, and the rubric that its verdicts must follow.
import * as Either from "effect/Either";
import { type InputError, inputError, placeAt } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { quoted } from "../../base/wording.ts";

export const JUDGE_SLOTS = ["QUESTION", "RESPONSE", "GOLD_RESPONSE"] as const;
/** The extra slots of a template that is sent once for each dimension. */
export const DIMENSION_SLOTS = ["dimension", "definition"] as const;
/** The extra slot of a template that is sent once for each item of a checklist. */
export const ITEM_SLOT = "item";
/** The passages that an application retrieved for its reply. */
export const CONTEXT_SLOT = "CONTEXT";
/** The extra slot of a benchmark with episodes. */
export const TRANSCRIPT_SLOT = "TRANSCRIPT";

type Texts = Readonly<Record<string, string>>;

const BRACED_NAME = /\{( *[^{}\s][^{}\n]*)\}/g;

/**
 * A name in braces is one of `slots`, or else a column of the row, or else stays as typed. Slots are filled in one pass,
 * so "{GOLD_RESPONSE}" inside a model's reply is not replaced with the answer.
 */
export const fillJudgeTemplate = (template: string, slots: Texts, row: Texts = {}): string =>
  template.replace(BRACED_NAME, (typed, name: string) => {
    if (Object.hasOwn(slots, name)) return slots[name] ?? typed;
    const column = findColumn(name, Object.keys(row));
    return column === undefined ? typed : (row[column] ?? typed);
  });

/** The columns that a template names, apart from any that is named like one of `slots`. */
export const columnsNamedIn = (template: string, columns: readonly string[], slots: readonly string[]): string[] => {
  const names = [...template.matchAll(BRACED_NAME)]
    .map(([, name = ""]) => name)
    .filter((name) => !slots.includes(name));
  return columns.filter((column) => names.some((name) => findColumn(name, columns) === column));
};

/** Each criterion, with the keys that a verdict must give for it. */
export type Rubric = readonly { readonly criterion: string; readonly keys: readonly string[] }[];

const EXAMPLE = '<rubric_criteria>{"accuracy": {"score": 0, "explanation": "…"}}</rubric_criteria>';

export const rubricOf = (template: string): Either.Either<Rubric, InputError> => {
  const block = /<rubric_criteria>\s*(\{.*?\})\s*<\/rubric_criteria>/s.exec(template);
  const place = placeAt(template, block?.index ?? Math.max(0, template.lastIndexOf("<rubric_criteria>")));
  const fail = (problem: string): Either.Either<never, InputError> =>
    Either.left(inputError(place, problem, `Write it like ${EXAMPLE}`));
  if (block === null) return fail("there is no <rubric_criteria> block with a JSON object in it.");
  const criteria = parseJson(block[1] ?? "");
  if (!isObject(criteria)) return fail("the rubric is not valid JSON.");
  const rubric = Object.entries(criteria).map(([criterion, shape]) => ({
    criterion,
    keys: Array.isArray(shape) ? shape.map(String) : isObject(shape) ? Object.keys(shape) : [],
  }));
  const unscored = rubric.find(({ keys }) => !keys.includes("score"));
  if (unscored) return fail(`the rubric's ${quoted(unscored.criterion)} has no "score".`);
  return rubric.length === 0 ? fail("the rubric has no criteria.") : Either.right(rubric);
};
