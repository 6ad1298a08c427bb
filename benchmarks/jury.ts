// Builds a jury from its entry under a definition's `metrics`: the judges, what they are asked, and the scale. What
// they are asked comes from a template, a checklist or a plug-in's annotator.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inFile, inputError, type Place, showPlace } from "../base/errors.ts";
import { strip } from "../base/python.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { counted, listed, quoted } from "../base/wording.ts";
import { canonicalJson } from "../cache/digest.ts";
import { targetOf } from "../models/request.ts";
import { ITEM_SLOT, type Rubric, rubricOf } from "../stages/annotate/rubric.ts";
import { JUDGE_SAMPLING } from "../stages/calls.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import type { Range } from "../stages/records.ts";
import type { Jury, Template } from "../stages/run-spec.ts";
import type { YesNo } from "../stages/yes-no.ts";
import { warnOfOtherScale } from "./judge-template.ts";
import { madeTemplate, readTemplate } from "./prompt.ts";
import type { BuildContext } from "./resolver.ts";
import type { MetricEntry } from "./schema/benchmark-file.ts";

const DEFAULT_SCALE: Range = [1, 5];

type PlaceOf = (...path: KeyPath) => Place;
type Questions = Omit<Jury, "checklist" | "yesNo" | "metric" | "scale" | "quorum" | "judges">;

const rubricFor = (criteria: readonly string[]): Rubric =>
  criteria.map((criterion) => ({ criterion, keys: ["score"] }));

const fromAnnotator = (context: BuildContext, name: string, place: Place): Effect.Effect<Questions, InputError> =>
  Effect.map(context.findPlugin("annotator", name, place), (annotator) => ({
    template: madeTemplate(`the annotator ${name}`, name, context, place),
    rubric: rubricFor(annotator.declared.criteria),
    definitions: null,
    dimensions: annotator.declared.criteria,
    annotator,
  }));

const judgesTemplate = (
  context: BuildContext,
  { prompt, prompt_file = "" }: MetricEntry,
  placeOf: PlaceOf,
): Effect.Effect<Template, InputError> =>
  prompt === undefined
    ? readTemplate(context, "judge prompt", prompt_file, placeOf("prompt_file"))
    : Effect.succeed(madeTemplate("the judges' prompt", prompt, context, placeOf("prompt")));

const fromChecklist = (
  context: BuildContext,
  entry: MetricEntry,
  placeOf: PlaceOf,
): Effect.Effect<Questions, InputError, Warnings> =>
  Effect.gen(function* () {
    const conflict = (["annotator", "criteria", "dimensions", "scale"] as const).find(
      (key) => entry[key] !== undefined,
    );
    if (conflict !== undefined)
      return yield* inputError(
        placeOf(conflict),
        `${quoted(conflict)} doesn't go with a checklist, which scores a share of its points.`,
        "Remove one.",
      );
    const written = yield* judgesTemplate(context, entry, placeOf);
    if (!written.text.includes(`{${ITEM_SLOT}}`))
      return yield* inputError(
        placeOf("checklist"),
        `${written.shown} never shows the item.`,
        `Add the slot {${ITEM_SLOT}}.`,
      );
    // HealthBench's grader strips the white space around its template, and the same bytes must be sent here.
    const template = { ...written, text: strip(written.text) };
    return { template, rubric: rubricFor(["checklist"]), definitions: null, dimensions: [], annotator: undefined };
  });

const fromYesNo = (
  context: BuildContext,
  entry: MetricEntry,
  placeOf: PlaceOf,
): Effect.Effect<Questions & { readonly yesNo: YesNo }, InputError> =>
  Effect.gen(function* () {
    const conflict = (["annotator", "checklist", "criteria", "dimensions", "length_penalty", "scale"] as const).find(
      (key) => entry[key] !== undefined,
    );
    if (conflict !== undefined)
      return yield* inputError(
        placeOf(conflict),
        `${quoted(conflict)} doesn't go with "yes_no", which scores 1 or 0.`,
        "Remove one.",
      );
    const { read = "word", system_prompt = null, extract_prompt = null, needs = null } = entry.yes_no ?? {};
    if (extract_prompt?.includes("{RESPONSE}") === false)
      return yield* inputError(
        placeOf("yes_no", "extract_prompt"),
        "the judge would never see the reply.",
        "Add the slot {RESPONSE}.",
      );
    return {
      template: yield* judgesTemplate(context, entry, placeOf),
      rubric: rubricFor(["yes"]),
      definitions: null,
      dimensions: [],
      annotator: undefined,
      yesNo: { read, systemPrompt: system_prompt, extractPrompt: extract_prompt, needs },
    };
  });

const fromTemplate = (
  context: BuildContext,
  entry: MetricEntry,
  placeOf: PlaceOf,
): Effect.Effect<Questions, InputError, Warnings> =>
  Effect.gen(function* () {
    const { dimensions, criteria: listedCriteria } = entry;
    const template = yield* judgesTemplate(context, entry, placeOf);
    const named: [string, string][] = Array.isArray(dimensions)
      ? dimensions.map((name) => [name, ""])
      : Object.entries(dimensions ?? {});
    const names = named.map(([name]) => name);
    const fail = (problem: string, fix: string): InputError => inputError(placeOf("dimensions"), problem, fix);
    if (new Set(names).size < names.length) return yield* fail("a dimension is listed twice.", "Remove one.");

    const hasSlot = template.text.includes("{dimension}");
    const oneByOne = hasSlot && names.length > 0;
    // A MedHELM file has no task and has a rubric in its template. HELM sends its {dimension} as typed, so that is
    // not an error.
    if (hasSlot && !oneByOne && (context.value.task || Either.isLeft(rubricOf(template.text))))
      return yield* fail(
        `${template.shown} has a {dimension} slot, and no dimension is named.`,
        'Add "dimensions: [accuracy, clarity]" or the like.',
      );
    if (oneByOne) {
      if (template.text.includes("{definition}") !== !Array.isArray(dimensions))
        return yield* fail(
          `the dimensions' definitions and a {definition} slot in ${template.shown} go together.`,
          "Give both, like { accuracy: No claim is false }, or neither.",
        );
      const definitions = named.map(([, definition]) => definition);
      return { template, rubric: rubricFor(names), definitions, dimensions: names, annotator: undefined };
    }

    const given = listedCriteria?.map((criterion) => ({ criterion, keys: ["score", "explanation"] }));
    const rubric = yield* Effect.mapError(given ? Either.right(given) : rubricOf(template.text), (error) =>
      names.length > 0
        ? fail(`${template.shown} never names the dimension.`, "Add the slot {dimension}, or a rubric.")
        : inFile(template.shown)(error),
    );
    const criteria = rubric.map(({ criterion }) => criterion);
    if (names.length > 0 && !isDeepStrictEqual(names.toSorted(), criteria.toSorted()))
      return yield* fail(`the rubric in ${template.shown} has ${listed(criteria)}.`, "List the same ones.");
    const reported = names.length > 0 || context.value.task !== undefined;
    return { template, rubric, definitions: null, dimensions: reported ? criteria : [], annotator: undefined };
  });

export const loadJury = (
  context: BuildContext,
  entry: MetricEntry,
  placeOf: PlaceOf,
): Effect.Effect<Jury, InputError, Warnings> =>
  Effect.gen(function* () {
    if ([entry.prompt_file, entry.prompt, entry.annotator].filter((each) => each !== undefined).length > 1)
      return yield* inputError(
        placeOf(),
        "the judges are given two prompts.",
        'Keep one of "prompt_file", "prompt" and "annotator".',
      );
    if ((entry.prompt_file ?? entry.prompt ?? entry.annotator) === undefined)
      return yield* inputError(placeOf(), 'jury_score has no "prompt_file".', "Add it.");
    const names = entry.judges?.map(({ name }) => name) ?? (yield* context.defaultJudges(placeOf()));
    if (entry.annotator !== undefined && (entry.prompt_file ?? entry.dimensions) !== undefined)
      return yield* inputError(
        placeOf("annotator"),
        "an annotator has its own prompt and criteria.",
        'Remove "prompt_file" and "dimensions".',
      );
    const { scale = DEFAULT_SCALE, quorum = names.length } = entry;
    if (scale[0] >= scale[1])
      return yield* inputError(placeOf("scale"), "the scale doesn't rise.", "Put the lowest score first, like [1, 5].");
    if (quorum > names.length) {
      return yield* inputError(
        placeOf("quorum"),
        `${counted(names.length, "judge")} can't make a quorum of ${quorum}.`,
        "Lower it, or add judges.",
      );
    }

    const judges = yield* Effect.forEach(names, (name, index) =>
      context.findJudge(name, placeOf("judges", index, "name")),
    );
    const judgeByTarget = new Map<string, string>();
    for (const [index, judge] of judges.entries()) {
      const target = canonicalJson(targetOf(judge, JUDGE_SAMPLING));
      const sameModel = judgeByTarget.get(target);
      const place = placeOf("judges", index);
      if (judges.findIndex(({ name }) => name === judge.name) < index)
        return yield* inputError(place, `${quoted(judge.name)} is on the jury twice.`, "Remove one.");
      if (sameModel)
        yield* warn(`${showPlace(place)}: ${judge.name} and ${sameModel} are one model, so its verdict counts twice.`);
      judgeByTarget.set(target, judge.name);
    }

    const common = { metric: entry.reported_as ?? JURY_SCORE, checklist: null, yesNo: null, quorum, judges };
    if (entry.yes_no !== undefined) return { ...common, ...(yield* fromYesNo(context, entry, placeOf)), scale: [0, 1] };
    if (entry.checklist !== undefined) {
      const checklist = { field: entry.checklist, lengthPenalty: entry.length_penalty ?? null };
      return { ...common, ...(yield* fromChecklist(context, entry, placeOf)), checklist, scale: [0, 1] };
    }
    if (entry.length_penalty !== undefined)
      return yield* inputError(placeOf("length_penalty"), "only a checklist's score takes a penalty.", "Remove it.");
    const questions = yield* entry.annotator === undefined
      ? fromTemplate(context, entry, placeOf)
      : fromAnnotator(context, entry.annotator, placeOf("annotator"));
    if (entry.scale === undefined) yield* warnOfOtherScale(questions.template, scale);
    return { ...common, ...questions, scale };
  });
