// A head-to-head comparison is a run like any other, so the same code records, prices and replays it. Its data is a row
// for each pair of replies, its model is the column of the first result's replies, and its jury compares the two.
// This file makes that run's files from two results.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { stringify } from "yaml";
import type { Access } from "../base/access.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { CORRECT_ANSWER } from "../base/formats/columns.ts";
import { mergedClusters } from "../base/statistics/clusters.ts";
import { counted } from "../base/wording.ts";
import { allSound, type Blob, type Blobs } from "../cache/blobs.ts";
import { shortId } from "../cache/digest.ts";
import type { Model } from "../models/model.ts";
import { ORDERS, PAIR_COLUMNS, PAIRWISE_SLOTS } from "../stages/annotate/pairwise.ts";
import { questionIn } from "../stages/annotate/questions.ts";
import { columnsNamedIn } from "../stages/annotate/rubric.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import { answersOf, type Trial } from "../stages/records.ts";
import { PAIRING_CAVEATS, smallRemnant } from "./audit/compare.ts";
import { type AuditError, columnNamesIn, mapOutput } from "./audit/outputs.ts";
import { sharedInstances } from "./audit/shared-instances.ts";
import { clustersOf, summaryInputsOf } from "./audit/values.ts";
import { modelUnderTest, nodesOf, sampleNodeOf } from "./cited.ts";
import type { CitedNode, Manifest } from "./manifest.ts";
import type { ManifestFile } from "./manifest-file.ts";

export type Compared = readonly [first: ManifestFile, second: ManifestFile];

export const PAIRS_FILE = "pairs.jsonl";

/** One instance of one result. */
interface Side {
  readonly id: string;
  readonly cluster: number;
  readonly question: string;
  readonly correct: string | null;
  readonly options: readonly string[] | undefined;
  /** The cells that the judges' template names. */
  readonly cells: Readonly<Record<string, string>>;
  /** It is `undefined` if the call failed. */
  readonly reply: string | undefined;
}

const textNodesOf = (manifest: Manifest): (CitedNode | undefined)[] => [
  sampleNodeOf(manifest),
  nodesOf(manifest, "prompts")[0],
  modelUnderTest(manifest)?.node,
];

/** The outputs that the pairs are made from. */
export const pairedOutputsOf = (manifest: Manifest): Blob[] => [
  ...textNodesOf(manifest).flatMap((node) => node?.output ?? []),
  ...Object.values(summaryInputsOf(manifest)),
];

/** A reply that the provider refused or filtered counts as empty, whatever words came with it. */
const replyIn = (trial: Trial | undefined): string | undefined =>
  trial?.reply ? (["refused", "filtered"].includes(trial.reply.outcome) ? "" : answersOf(trial)[0]) : undefined;

const sidesOf = ({ manifest }: ManifestFile, template: string): Effect.Effect<Side[], InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const [instances, prompts, replies] = textNodesOf(manifest);
    if (manifest.jury?.compares)
      return yield* inputError({}, `${manifest.name} is itself a comparison.`, "Give the results of two runs.");
    if (!instances || !prompts || !replies || !(yield* allSound(pairedOutputsOf(manifest))))
      return yield* inputError(
        {},
        `this store lacks the text of ${manifest.name}, so no judge can read it.`,
        "Point TITER_STORE at the store that made it, or import a bundle that has its text.",
      );
    const trials = yield* mapOutput(manifest, replies, "replies", ({ trials: [trial] }) => ({
      reply: replyIn(trial),
      isEpisode: trial?.turns !== undefined,
    }));
    if (trials.some(({ isEpisode }) => isEpisode))
      return yield* inputError(
        {},
        `${manifest.name} is a dialogue, so two models' last replies don't answer the same question.`,
        "Give the benchmark a jury, and compare the scores without --judge.",
      );
    const clusters = yield* clustersOf(manifest);
    const named = columnsNamedIn(template, yield* columnNamesIn(manifest, instances), PAIRWISE_SLOTS);
    const rows = yield* mapOutput(manifest, instances, "instances", ({ id, correct, options, fields }) => ({
      id,
      correct,
      options,
      cells: Object.fromEntries(named.map((column) => [column, fields[column] ?? ""])),
    }));
    // A reply may be an option's letter, which means something only beside the whole prompt.
    const hasOptions = rows.some(({ options }) => options);
    const questions = yield* mapOutput(manifest, prompts, "prompts", (prompt) => {
      const isConversation = prompt.before?.some(({ role }) => role !== "system") ?? false;
      return hasOptions ? prompt.text : questionIn(prompt, {}, { isConversation });
    });
    return rows.map((row, at) => ({
      ...row,
      cluster: clusters.get(row.id) ?? at,
      question: questions[at] ?? "",
      reply: trials[at]?.reply,
    }));
  });

interface Pairs {
  /** A line of JSON for each pair. */
  readonly rows: Buffer;
  readonly hasAnswers: boolean;
  readonly caveats: readonly string[];
}

const leftOutCaveat = (side: string, instances: number, paired: number): string | false =>
  instances > paired &&
  `Left out of the ${side}: ${counted(instances - paired, "instance")} that the other lacks, or that either has no reply for.`;

/** Instances are paired as `titer compare` pairs them. */
export const pairsOf = (compared: Compared, template: string): Effect.Effect<Pairs, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const [{ manifest: a }, { manifest: b }] = compared;
    const [ones, others] = [yield* sidesOf(compared[0], template), yield* sidesOf(compared[1], template)];
    const shared = yield* sharedInstances(a, b);
    const othersById = new Map<string | undefined, Side>(others.map((side) => [side.id, side]));
    const pairs = ones.flatMap((one) => {
      const other = othersById.get(shared.pairs ? shared.pairs.get(one.id) : one.id);
      return one.reply !== undefined && other?.reply !== undefined ? [{ one, other }] : [];
    });
    if (pairs.length === 0)
      return yield* inputError(
        {},
        `${a.name} and ${b.name} share no instance that has a reply in both.`,
        'Compare results on the same data and sample, or set "id_field" to pair edited rows.',
      );
    if (pairs.some(({ one, other }) => !isDeepStrictEqual(one.options, other.options)))
      return yield* inputError(
        {},
        `${a.name} and ${b.name} show different options, or show them in another order, so a letter may not mean the same in both.`,
        "Compare their scores, without --judge.",
      );
    const remnant = smallRemnant(a, b, shared);
    if (remnant) return yield* remnant;

    const clusters = mergedClusters(pairs.map(({ one, other }) => [one.cluster, other.cluster]));
    const hasAnswers = pairs.some(({ one }) => one.correct);
    const rows = pairs.map(({ one, other }, at) => ({
      ...one.cells,
      [PAIR_COLUMNS.instance]: one.id,
      [PAIR_COLUMNS.cluster]: String(clusters[at]),
      [PAIR_COLUMNS.question]: one.question,
      [PAIR_COLUMNS.first]: one.reply,
      [PAIR_COLUMNS.second]: other.reply,
      ...(hasAnswers && { [CORRECT_ANSWER]: one.correct ?? "" }),
    }));
    const reworded = pairs.filter(({ one, other }) => one.question !== other.question).length;
    const caveats = [
      PAIRING_CAVEATS[shared.by],
      leftOutCaveat("first", ones.length, pairs.length),
      leftOutCaveat("second", others.length, pairs.length),
      reworded > 0 &&
        template.includes("{QUESTION}") &&
        `The prompts differ in ${counted(reworded, "pair")}, and the judges saw the first result's, which may favour it. A judge's template can show the row's columns instead.`,
      [a, b].some(({ sample }) => sample.trials * sample.completions > 1) &&
        "Only the first reply to each instance was compared.",
      (a.media ?? b.media) !== undefined && "The judges were not shown the instances' images, audio or video.",
    ];
    return {
      rows: Buffer.concat(rows.map((row) => Buffer.from(`${JSON.stringify(row)}\n`))),
      hasAnswers,
      caveats: caveats.filter((caveat) => caveat !== false),
    };
  });

interface Definition {
  /** The benchmark that the judges' replies are recorded under, so that purging it deletes them. */
  readonly name: string;
  readonly access: Access | null;
  readonly judges: readonly string[];
}

/** The comparison's benchmark file. */
export const definitionOf = ({ name, access, judges }: Definition, { caveats }: Pairs): Buffer => {
  const jury = { name: JURY_SCORE, prompt_file: "judge.txt", criteria: ORDERS, scale: [0, 1] };
  const definition = {
    name,
    description: "The replies of two results, compared by judges in both orders.",
    ...(access && { access }),
    dataset_file: PAIRS_FILE,
    prompt: `{${PAIR_COLUMNS.question}}`,
    cluster_by: PAIR_COLUMNS.cluster,
    metrics: [{ ...jury, judges: judges.map((judge) => ({ name: judge })) }],
    caveats,
  };
  return Buffer.from(stringify(definition, { lineWidth: 0 }));
};

/** The comparison's model under test, whose replies are those of the first result. */
export const firstRepliesOf = ([first, second]: Compared): Model => ({
  name: `head-to-head/${shortId(first.id)}-vs-${shortId(second.id)}`,
  api: "column",
  wireName: PAIR_COLUMNS.first,
  endpoint: { column: PAIR_COLUMNS.first },
  extraBody: {},
  allowPrivate: true,
});
