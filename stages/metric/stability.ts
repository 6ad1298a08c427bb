// How stable the main metric is: under perturbations, and across repeated trials. Both stages give a value for each
// original instance, so their scores get intervals, groups and comparisons like any other metric's.
import * as Effect from "effect/Effect";
import { strip } from "../../base/python.ts";
import { digestOf } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import { type Built, build, type Engine } from "../../pipeline/engine.ts";
import type { Stage } from "../../pipeline/stage.ts";
import type { Branch } from "../graph.ts";
import {
  FLIP_RATE,
  labelUnder,
  measuredIn,
  PERTURBATIONS_STAGE,
  perturbationColumns,
  scoresUnder,
  TRIAL_DISAGREEMENT,
  TRIALS_STAGE,
  trialColumns,
  worstCaseOf,
  worstOfK,
} from "../perturbation.ts";
import { answersOf, type Instance, type Replies, type TrialValues, type Values, type ValuesNode } from "../records.ts";
import type { RunSpec } from "../run-spec.ts";
import { readSet } from "./answers/read-set.ts";
import { READERS } from "./answers/readers.ts";
import { match, normalised } from "./built-in/match.ts";
import { METRICS } from "./listing.ts";
import { mainValuesIn } from "./main-metric.ts";
import { builtInMetricOf } from "./registry.ts";

export const sexOrRaceNote = (label: string): string =>
  `${label} changes a patient's sex or race, which can change the right answer. The references are not reviewed for that, so read the flipped pairs before you call them errors.`;

type Reading = {
  metric: string;
  lowerIsBetter: boolean;
  /** False if a reply may name several options or labels. */
  hasOneAnswer: boolean;
  labels: readonly string[] | null;
  /** True if the metric matches the whole reply, so that the reply's text is the answer. */
  matchesText: boolean;
};

type Scored = { instances: Instance; replies: Replies; values: Values };
type ScoredInputs = { [Name in keyof Scored]: Records.Records<Scored[Name]> };

/** One trial. Two trials gave the same answer if their `answer` is equal. `value` is null where it does not apply. */
type Outcome = { readonly answer: string; readonly value: number | null };

/** `rotation` is how far the options were moved. A trial is null if it lacks its reply or its value. */
const outcomesOf = (
  { instances: { options, correct, also = [] }, replies, values }: Scored,
  { metric, hasOneAnswer, labels, matchesText }: Reading,
  rotation = 0,
): (Outcome | null)[] =>
  replies.trials.map((trial, index) => {
    const trialValues = values.trials[index];
    if (!trialValues) return null;
    const value = trialValues[metric] ?? null;
    const reply = strip(answersOf(trial)[0] ?? "");
    if (hasOneAnswer && options) {
      const picked = READERS[3].readChoice(reply, options);
      return { value, answer: picked === undefined ? "none" : String((picked + rotation) % options.length) };
    }
    if (hasOneAnswer && labels) return { value, answer: String(READERS[3].readLabel(reply, labels) ?? "none") };
    const choices = options ?? labels;
    if (choices) {
      const picked = readSet(reply, choices, options ? "options" : "labels");
      return { value, answer: String(picked?.map((at) => (at + rotation) % choices.length).sort() ?? "none") };
    }
    // Free text differs in nearly every reply, so only a change of its score counts.
    if (!matchesText) return { value, answer: String(value) };
    // All the accepted answers count as one, since a swap accepts the old words and the new.
    const text = normalised(reply);
    const isAccepted = [correct, ...also].some((answer) => answer !== null && normalised(answer) === text);
    return { value, answer: isAccepted ? "accepted" : digestOf(text) };
  });

const worstOf = (outcomes: readonly Outcome[], { lowerIsBetter }: Reading): number | null => {
  const values = outcomes.flatMap(({ value }) => value ?? []);
  return values.length === 0 ? null : (lowerIsBetter ? Math.max : Math.min)(...values);
};

const trialsStage: Stage<Reading, ScoredInputs, Records.Records<Values>, null> = {
  name: TRIALS_STAGE,
  run: (reading, inputs) =>
    Effect.gen(function* () {
      const values = Records.map(Records.join(inputs), (scored): Values => {
        const outcomes = outcomesOf(scored, reading);
        const ofInstance = outcomes.every((outcome) => outcome !== null)
          ? {
              [worstOfK(reading.metric)]: worstOf(outcomes, reading),
              [TRIAL_DISAGREEMENT]: Number(new Set(outcomes.map(({ answer }) => answer)).size > 1),
            }
          : null;
        return { id: scored.values.id, trials: outcomes.map(() => ofInstance) };
      });
      return { output: yield* Records.write(values), facts: null };
    }),
};

/** One trial's values. A perturbed outcome is undefined if the perturbation left the instance as it was. */
const pairedValues = (
  original: Outcome,
  perturbed: readonly (readonly [label: string, outcome: Outcome | undefined])[],
  reading: Reading,
): TrialValues => {
  const changed = perturbed.flatMap(([, outcome]) => outcome ?? []);
  const flips = ({ answer }: Outcome): boolean => answer !== original.answer;
  const byLabel = perturbed.flatMap(([label, outcome]): [string, number | null][] => {
    const names = scoresUnder(reading.metric, label);
    const value = outcome?.value ?? null;
    return [
      [names.score, value],
      [names.change, value === null || original.value === null ? null : value - original.value],
      [names.flips, outcome ? Number(flips(outcome)) : null],
    ];
  });
  return {
    [worstCaseOf(reading.metric)]: worstOf([original, ...changed], reading),
    [FLIP_RATE]: changed.length > 0 ? Number(changed.some(flips)) : null,
    ...Object.fromEntries(byLabel),
  };
};

type PerturbationsConfig = Reading & { perturbations: readonly { label: string; rotation: number }[] };
type AnyInputs = Record<string, Records.Records<Instance | Replies | Values>>;

const inputName = (input: keyof Scored, label?: string): string => (label ? labelUnder(input, label) : input);

const perturbationsStage: Stage<PerturbationsConfig, AnyInputs, Records.Records<Values>, null> = {
  name: PERTURBATIONS_STAGE,
  run: ({ perturbations, ...reading }, inputs) =>
    Effect.gen(function* () {
      const scoredUnder = (label?: string): ScoredInputs =>
        ({
          instances: inputs[inputName("instances", label)],
          replies: inputs[inputName("replies", label)],
          values: inputs[inputName("values", label)],
        }) as ScoredInputs;
      const branches = yield* Effect.forEach(perturbations, ({ label, rotation }) => {
        const byId = new Map<string, (Outcome | null)[]>();
        return Records.forEach(Records.join(scoredUnder(label)), (scored) =>
          byId.set(scored.values.id, outcomesOf(scored, reading, rotation)),
        ).pipe(Effect.as({ label, byId }));
      });
      const values = Records.map(Records.join(scoredUnder()), (scored): Values => {
        const { id } = scored.values;
        const trials = outcomesOf(scored, reading).map((original, trial) => {
          const perturbed = branches.map(({ label, byId }) => [label, byId.get(id)?.[trial]] as const);
          const isAnswered = (each: (typeof perturbed)[number]): each is readonly [string, Outcome | undefined] =>
            each[1] !== null;
          return original && perturbed.every(isAnswered) ? pairedValues(original, perturbed, reading) : null;
        });
        return { id, trials };
      });
      return { output: yield* Records.write(values), facts: null };
    }),
};

type Upstream = Pick<Branch, "replies" | "values"> & { readonly instances: Built<Records.Records<Instance>> };

export interface StabilityNodes {
  /** The metric whose stability is measured. It is undefined if there is one trial and no perturbation. */
  readonly measured: string | undefined;
  readonly values: readonly ValuesNode[];
}

export const stabilityNodes = (
  {
    benchmark: {
      metrics: [main],
      mapping,
    },
    trials,
    edition,
  }: RunSpec,
  original: Upstream,
  branches: readonly Branch[],
): Effect.Effect<StabilityNodes, Records.ReadError, Engine> =>
  Effect.gen(function* () {
    const isTaken = original.values.some(({ metrics }) => metrics.includes(TRIAL_DISAGREEMENT));
    const hasTrials = trials > 1 && edition > 2 && !isTaken;
    const found = hasTrials || branches.length > 0 ? mainValuesIn(original.values, main) : undefined;
    if (found === undefined) return { measured: undefined, values: [] };
    const { metric } = found;
    const measured = measuredIn(found, metric);
    const reading: Reading = {
      metric,
      lowerIsBetter: METRICS.find(({ name }) => name === metric)?.direction === "lower",
      hasOneAnswer: !mapping.multipleAnswers,
      labels: mapping.task === "classification" ? mapping.labels : null,
      matchesText: builtInMetricOf(metric) === match,
    };
    const inputsOf = ({
      instances,
      replies,
      values,
    }: Upstream): { [Name in keyof Scored]: Built<ScoredInputs[Name]> } => ({
      instances,
      replies: replies.node,
      values: (values.find(({ node }) => node.label === found.node.label) as ValuesNode).node,
    });

    const values: ValuesNode[] = [];
    if (branches.length > 0) {
      const perturbations = branches.map(({ perturbation: { label, settings } }) => ({
        label,
        rotation: settings.name === "option_order" ? settings.by : 0,
      }));
      const perturbed = branches.flatMap((branch) =>
        Object.entries(inputsOf(branch)).map(([name, node]) => [
          inputName(name as keyof Scored, branch.perturbation.label),
          node,
        ]),
      );
      const node = yield* build(perturbationsStage, {
        label: "metric perturbations",
        config: { ...reading, perturbations },
        inputs: { ...inputsOf(original), ...Object.fromEntries(perturbed) },
      });
      values.push({
        node,
        ...perturbationColumns(
          measured,
          perturbations.map(({ label }) => label),
        ),
      });
    }
    if (hasTrials) {
      const node = yield* build(trialsStage, { label: "metric trials", config: reading, inputs: inputsOf(original) });
      values.push({ node, ...trialColumns(measured) });
    }
    return { measured: metric, values };
  });
