// The replies that people can rate, to be compared with a jury. Each has a code that reveals nothing to the rater.
import { isDeepStrictEqual } from "node:util";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { getOrCreate } from "../../../base/collections.ts";
import { allSound, type Blobs } from "../../../cache/blobs.ts";
import { digestOf, digestOfJson, hexOf } from "../../../cache/digest.ts";
import { type AuditError, visitOutput } from "../../../manifests/audit/outputs.ts";
import { valuesOf } from "../../../manifests/audit/values.ts";
import { citedJudges, nodesOf, sampleNodeOf } from "../../../manifests/cited.ts";
import type { Manifest } from "../../../manifests/manifest.ts";
import { JURY_SCORE } from "../../../stages/metric/jury.ts";
import { answersOf } from "../../../stages/records.ts";

export type JudgedManifest = Manifest & { readonly jury: NonNullable<Manifest["jury"]> };

export const isJudged = (manifest: Manifest): manifest is JudgedManifest => manifest.jury !== null;

export const juryMetricOf = ({ jury }: JudgedManifest): string => jury.metric ?? JURY_SCORE;

/** Whether two results are rated on the same criteria and the same scale. */
export const haveSameRubric = ({ jury: one }: JudgedManifest, { jury: other }: JudgedManifest): boolean =>
  isDeepStrictEqual([one.criteria.toSorted(), one.scale], [other.criteria.toSorted(), other.scale]);

/** The reply to one instance in its first trial. */
export interface RatingItem {
  readonly code: string;
  readonly result: JudgedManifest;
  readonly instance: string;
  /** Undefined if too few judges gave a valid verdict. */
  readonly juryScore: number | undefined;
}

/** The headings of the rating sheet's columns for the item's code and the rater's name. */
export const ITEM = "item";
export const RATER = "rater";
/** Fills a cell of the rating sheet whose criterion belongs only to other benchmarks. */
export const NOT_ASKED = "n/a";

export const headingOf = (criterion: string, { jury }: JudgedManifest): string =>
  `${criterion} (${jury.scale.join(" to ")})`;

/**
 * The code is a hash of the instance's id and the digest of all of the run's replies. So it needs no lookup file,
 * cannot be guessed from one reply, and stays the same when the jury or Titer's version changes. The prefix stops a
 * spreadsheet from reading it as a number.
 */
export const codeOf = (result: JudgedManifest, instance: string): string =>
  `${ITEM}-${hexOf(digestOfJson([nodesOf(result, "replies")[0]?.output.digest ?? "", instance])).slice(0, 16)}`;

export const itemsOf = (result: JudgedManifest): Effect.Effect<RatingItem[], AuditError, Blobs> =>
  Effect.map(valuesOf(result), (table) =>
    [...table].map(([instance, [values]]) => ({
      code: codeOf(result, instance),
      result,
      instance,
      juryScore: values?.[juryMetricOf(result)] ?? undefined,
    })),
  );

/** A score for each criterion. */
export type Scores = ReadonlyMap<string, number>;

/** The valid verdicts on each item, by instance and then by judge. It is empty if the store lacks them. */
export const verdictsOf = (
  result: JudgedManifest,
): Effect.Effect<ReadonlyMap<string, ReadonlyMap<string, Scores>>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const verdicts = new Map<string, Map<string, Scores>>();
    const judges = citedJudges(result);
    if (!(yield* allSound(judges.flatMap(({ node }) => node?.output ?? [])))) return verdicts;
    for (const { model, node } of judges)
      if (node)
        yield* visitOutput(result, node, "verdicts", ({ id, trials: [verdict] }) => {
          if (verdict?.state !== "valid") return;
          const scores = new Map(Arr.zip(result.jury.criteria, verdict.scores));
          getOrCreate(verdicts, id, () => new Map()).set(model.name, scores);
        });
    return verdicts;
  });

/** The instances whose first reply is empty. None is known if the store lacks the replies. */
export const emptyRepliesOf = (result: JudgedManifest): Effect.Effect<ReadonlySet<string>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const empty = new Set<string>();
    const [node] = nodesOf(result, "replies");
    if (node && (yield* allSound([node.output])))
      yield* visitOutput(result, node, "replies", ({ id, trials: [trial] }) => {
        if (trial && !answersOf(trial)[0]?.trim()) empty.add(id);
      });
    return empty;
  });

/**
 * For each instance, a digest of its row and its first reply. Where two results have the same one, a rating of either
 * holds for both. These digests are never stored. The map is empty if the store lacks the text.
 */
export const contentsOf = (result: JudgedManifest): Effect.Effect<ReadonlyMap<string, string>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const contents = new Map<string, string>();
    const [instances, [replies]] = [sampleNodeOf(result), nodesOf(result, "replies")];
    if (!(instances && replies && (yield* allSound([instances.output, replies.output])))) return contents;
    yield* visitOutput(result, instances, "instances", (instance) =>
      contents.set(instance.id, digestOf(JSON.stringify(instance))),
    );
    yield* visitOutput(result, replies, "replies", ({ id, trials: [trial] }) => {
      const said = trial && [answersOf(trial), trial.reply?.context, trial.turns?.map(({ text }) => text)];
      contents.set(id, digestOf(JSON.stringify([contents.get(id), said])));
    });
    return contents;
  });
