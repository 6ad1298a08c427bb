// Reads a result's replies and verdicts for the page, and computes the flags by which the page filters instances.
import * as Effect from "effect/Effect";
import { strip } from "../../base/python.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { citedJudges, modelUnderTest } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { editionOfFormat } from "../../stages/edition.ts";
import { builtInMetricOf } from "../../stages/metric/registry.ts";
import {
  answersOf,
  type Exchange,
  episodeRecordOf,
  type Instance,
  type Replies,
  type Trial,
  type Verdict,
} from "../../stages/records.ts";
import { type IndexedOutput, openOutput } from "./chunks.ts";
import { FLAGS, type Flag, type ShownTrial, type Templates } from "./data.ts";
import type { QuestionSource } from "./questions.ts";
import { verdictReaderFor } from "./verdicts.ts";

export type TrialText = Omit<ShownTrial, "values">;

interface ReplyText {
  readonly outputs: readonly IndexedOutput<unknown>[];
  readonly flags: readonly number[];
  readonly known: readonly Flag[];
  readonly slice: (from: number, to: number) => TrialText[][];
}

/**
 * Judges disagree if their scores differ by at least this share of the scale. That is one point on a scale from 1 to 5.
 */
const DISAGREEMENT = 0.25 - 1e-9;

const completionsOf = ({ reply }: Trial): ShownTrial["completions"] =>
  (reply ? [reply, ...(reply.others ?? [])] : []).map(({ text, outcome, reasoning, finish_reason: finish }) => ({
    text,
    outcome,
    ...(reasoning && { reasoning }),
    ...(reply?.context && { context: reply.context }),
    ...(outcome !== "answered" && finish && { finish }),
  }));

/** No output records which replies could not be parsed, so the result's metric parses each reply again. */
const unparsedTest = (
  { answers, confusion, format }: Manifest,
  instances: IndexedOutput<Instance>,
): ((replies: Replies, position: number) => boolean) => {
  const grader = answers && builtInMetricOf(answers.metric);
  if (!(answers?.unparsed && grader?.kind === "graded")) return () => false;
  const settings = {
    labels: confusion?.labels ?? null,
    tolerance: { absolute: 0, relative: 0 },
    edition: editionOfFormat(format),
  };
  return ({ trials }, position) => {
    const [instance] = instances.slice(position, position + 1);
    if (instance === undefined || instance.correct === null) return false;
    return trials.some(
      (trial) =>
        trial.reply?.outcome === "answered" && !grader.grade(strip(answersOf(trial)[0] ?? ""), instance, settings),
    );
  };
};

const NOT_READ: IndexedOutput<never> = { bytesAt: () => 0, slice: () => [] };

/** Gives undefined if the store lacks any of the text. */
export const replyTextOf = (
  manifest: Manifest,
  source: QuestionSource,
  templates: Templates,
  failures: ReadonlyMap<string, string> | undefined,
): Effect.Effect<ReplyText | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { sample, jury, answers } = manifest;
    const tested = modelUnderTest(manifest);
    const judgeParticipants = citedJudges(manifest);
    if (tested === undefined) return undefined;
    const nodes = [source.instances, source.prompts, tested.node, ...judgeParticipants.map(({ node }) => node)];
    if (!(yield* allSound(nodes.map(({ output }) => output)))) return undefined;

    const flags = Array<number>(sample.instances).fill(0);
    const setFlag = (position: number, flag: Flag): void => {
      flags[position] = (flags[position] ?? 0) | FLAGS[flag];
    };
    const needsInstances = answers?.unparsed || jury?.checklist;
    const instances = needsInstances ? yield* openOutput(manifest, source.instances, "instances") : NOT_READ;
    const isUnparsed = unparsedTest(manifest, instances);
    const replies = yield* openOutput(manifest, tested.node, "replies", (record, position) => {
      if (record.trials.some(({ reply }) => reply && reply.outcome !== "answered")) setFlag(position, "cut_short");
      if (isUnparsed(record, position)) setFlag(position, "unparsed");
    });

    const [lowest, highest] = jury?.scale ?? [0, 1];
    const earlierScores = new Map<number, number[]>();
    const flagVerdict = (verdict: Verdict, position: number, trial: number): void => {
      if (verdict.state === "invalid" || verdict.state === "unanswered") setFlag(position, "no_verdict");
      if (verdict.state !== "valid") return;
      const score = meanOf(verdict.scores);
      const key = position * sample.trials + trial;
      const others = earlierScores.get(key) ?? [];
      if (others.some((other) => Math.abs(other - score) >= DISAGREEMENT * (highest - lowest)))
        setFlag(position, "judges_disagree");
      earlierScores.set(key, [...others, score]);
    };
    const judges = yield* Effect.forEach(judgeParticipants, ({ node }) =>
      openOutput(manifest, node, "verdicts", ({ trials }, position) => {
        for (const [trial, verdict] of trials.entries()) flagVerdict(verdict, position, trial);
      }),
    );
    earlierScores.clear();

    const verdictOf = yield* verdictReaderFor(manifest, templates);
    const failureOf = (exchanges: readonly Partial<Exchange>[]): { failure?: string } => {
      const [failure] = exchanges.flatMap(
        ({ request, reply }) => (reply === null && request && failures?.get(request)) || [],
      );
      return failure === undefined ? {} : { failure };
    };
    const slice = (from: number, to: number): TrialText[][] => {
      const verdicts = judges.map((judge) => judge.slice(from, to));
      const rows = jury?.checklist ? instances.slice(from, to) : [];
      return replies.slice(from, to).map(({ trials }, index) =>
        trials.map((trial, number) => ({
          ...episodeRecordOf(trial),
          completions: completionsOf(trial),
          scored: trial.answers ?? [],
          verdicts: judgeParticipants.flatMap(({ model }, judge) => {
            const verdict = verdicts[judge]?.[index]?.trials[number];
            if (verdict === undefined) return [];
            return {
              ...verdictOf(model.name, verdict, rows[index]),
              ...("attempts" in verdict && failureOf(verdict.attempts)),
            };
          }),
          ...failureOf(trial.turns ?? [trial]),
        })),
      );
    };
    const known: Flag[] = [
      ...(answers ? (["unparsed"] as const) : []),
      "cut_short",
      ...(judges.length > 1 ? (["judges_disagree"] as const) : []),
      ...(judges.length > 0 ? (["no_verdict"] as const) : []),
    ];
    return { outputs: [replies, ...judges], flags, known, slice };
  });
