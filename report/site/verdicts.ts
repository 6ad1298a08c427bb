// Turns a judge's verdict into what the page shows: its scores, and the judge's explanation of each.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { isObject } from "../../base/json.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { readBareScore } from "../../stages/annotate/bare-score.ts";
import { finalObject, type VerdictRules } from "../../stages/annotate/final-object.ts";
import { readMet } from "../../stages/annotate/verdict.ts";
import { itemsOf } from "../../stages/checklist.ts";
import { editionOfFormat } from "../../stages/edition.ts";
import type { Instance, Verdict } from "../../stages/records.ts";
import type { ShownItem, ShownVerdict, Templates } from "./data.ts";

type Jury = NonNullable<Manifest["jury"]>;

/** Applies one of the annotate stage's readers to a reply, as that stage did. It gives undefined if it can't be read. */
type Read = <A>(reader: (text: string, rules: VerdictRules) => Either.Either<A, string>) => A | undefined;

interface JudgeReply {
  readonly text: string;
  readonly read: Read;
}

/** A rubric may call its explanation anything, so this takes all the text apart from the score. */
const wordsIn = (fields: unknown): string =>
  Object.entries(isObject(fields) ? fields : {})
    .flatMap(([key, value]) => (key === "score" ? [] : [value].flat().filter((each) => typeof each === "string")))
    .join("\n");

const rubricExplanations = (reply: JudgeReply | undefined, criteria: readonly string[]): string[] => {
  const verdict = reply?.read((text, rules) => finalObject(text, criteria, rules));
  return criteria.map((criterion) => wordsIn(verdict?.[criterion]));
};

/** The judge was asked about each dimension in turn, until it gave a reply that could be read. */
const dimensionExplanations = (replies: readonly JudgeReply[], { criteria, scale }: Jury): string[] => {
  const remaining = [...replies];
  return criteria.map((criterion) => {
    const index = remaining.findIndex(
      ({ read }) => read((text, rules) => readBareScore(text, criterion, scale, rules)) !== undefined,
    );
    const reply = remaining.splice(0, index + 1).at(-1);
    const verdict = reply?.read((text, rules) => finalObject(text, [criterion, "score"], rules));
    return wordsIn(verdict?.[criterion]) || wordsIn(verdict) || (reply?.text ?? "");
  });
};

/** Each item has exactly one reply that can be read, and they are in the checklist's order. */
const checklistItems = (replies: readonly JudgeReply[], instance: Instance, field: string): ShownItem[] => {
  const items = Either.getOrElse(
    Either.try(() => itemsOf(instance, field)),
    () => [],
  );
  const answers = replies.flatMap(({ read }) => {
    const met = read(readMet);
    const explanation = wordsIn(read((text, rules) => finalObject(text, ["criteria_met"], rules)));
    return met === undefined ? [] : [{ met, explanation }];
  });
  return items.flatMap(({ shown, points }, index) => {
    const answer = answers.length === items.length ? answers[index] : undefined;
    return answer ? [{ item: shown, points, ...answer }] : [];
  });
};

/** `instance` is needed only for a checklist. */
type VerdictReader = (judge: string, verdict: Verdict, instance: Instance | undefined) => ShownVerdict;

export const verdictReaderFor = ({ jury, format }: Manifest, templates: Templates): Effect.Effect<VerdictReader> =>
  Effect.gen(function* () {
    const edition = editionOfFormat(format);
    const repair = jury && edition !== 2 ? (yield* Effect.promise(() => import("jsonrepair"))).jsonrepair : undefined;
    const repliesIn = (verdict: Verdict): JudgeReply[] =>
      ("attempts" in verdict ? verdict.attempts : []).flatMap(({ reply }) => {
        if (reply === null) return [];
        const { text, outcome } = reply;
        const read: Read = (reader) =>
          Either.getOrUndefined(reader(text, { edition })) ??
          (repair && outcome === "answered" ? Either.getOrUndefined(reader(text, { edition, repair })) : undefined);
        return [{ text, read }];
      });

    const reasonsFor = (replies: JudgeReply[], instance?: Instance): Pick<ShownVerdict, "explanations" | "items"> => {
      if (jury === null) return {};
      if (jury.yes_no) return { explanations: [replies.map(({ text }) => text).join("\n")] };
      if (templates.checklist !== null)
        return instance ? { items: checklistItems(replies, instance, templates.checklist) } : {};
      return jury.dimensions && templates.judges?.includes("{dimension}")
        ? { explanations: dimensionExplanations(replies, jury) }
        : { explanations: rubricExplanations(replies.at(-1), jury.criteria) };
    };

    return (judge, verdict, instance) => {
      const replies = repliesIn(verdict);
      return {
        judge,
        state: verdict.state,
        scores: "scores" in verdict ? verdict.scores : [],
        fault: "fault" in verdict ? verdict.fault : null,
        replies: replies.map(({ text }) => text),
        ...(verdict.state === "valid" && reasonsFor(replies, instance)),
      };
    };
  });
