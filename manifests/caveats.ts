// Writes a result's caveats: what a reader should know before trusting its scores. These sentences are stored in the
// manifest, so rewording one changes the ids of the results that have it.

import { counted, shortened } from "../base/wording.ts";
import type { Model } from "../models/model.ts";
import { transportOf } from "../models/transport.ts";
import { CONTEXT_SLOT } from "../stages/annotate/rubric.ts";
import { calledIn, type ReplyCounts } from "../stages/calls.ts";
import type { Edition } from "../stages/edition.ts";
import type { Evaluated } from "../stages/graph.ts";
import { sexOrRaceNote } from "../stages/metric/stability.ts";
import type { RunSpec } from "../stages/run-spec.ts";
import type { Manifest } from "./manifest.ts";
import { attachedCaveats, classCaveats, metricCaveats } from "./metric-caveats.ts";

const replies = (count: number): string => counted(count, "reply", "replies");

/** Gemini 3.6 and later accept a temperature, and ignore it. */
const IGNORES_TEMPERATURE = /gemini-(3\.([6-9]|\d\d)|[4-9])/i;

const replyCaveats = (
  { name, api, wireName, reasoning }: Model,
  counts: ReplyCounts,
  edition: Edition,
  hasTools: boolean,
): (string | false)[] => {
  const servedModels = counts.served
    .slice(0, 5)
    .map((each) => `${shortened(each.model, 80)} (${replies(each.replies)})`);
  const fix = reasoning ? 'Raise "tokens" under its "reasoning"' : 'If it reasons first, set "reasoning: true" for it';
  return [
    counts.served.length > 1 &&
      `The replies of ${name} are a mix: its server reported ${counts.served.length} models, ${servedModels.join(", ")}.`,
    counts.starved > 0 &&
      `${name} was stopped before it answered, in ${replies(counts.starved)}. ${fix} in titer.yaml.`,
    // Some chat templates open the <think> block themselves. Then only the closing tag separates the reasoning from the
    // answer, and a truncated reply may not have that tag.
    reasoning?.strict === false &&
      ["openai-chat", "openai-completions", "huggingface"].includes(api) &&
      counts.unparted > 0 &&
      `${name} ran out of tokens with no sign that its reasoning had ended, so reasoning may be scored as the answer in ${replies(counts.unparted)}. ${fix} in titer.yaml.`,
    counts.clipped > 0 &&
      `The server of ${name} seems to have cut ${counted(counts.clipped, "prompt")}: it read fewer tokens than they have words.`,
    reasoning?.strict === true && `${name} takes no temperature, so its replies are sampled as its provider chooses.`,
    edition >= 3 &&
      !reasoning?.strict &&
      IGNORES_TEMPERATURE.test(wireName) &&
      `${name} ignores the temperature, so its replies are sampled as its provider chooses.`,
    counts.unreadCalls > 0 &&
      `${name} made a tool call and gave no answer in ${replies(counts.unreadCalls)}. No tool was run, so the scores may understate it. ${hasTools ? "Either the call was malformed, or the server's tool calling is off" : 'Check whether its "extra_body" or its server offers it tools'}.`,
    counts.miscounted > 0 &&
      `The server of ${name} reported token usage that can't be true for ${replies(counts.miscounted)}, so those tokens and their cost are estimates.`,
  ];
};

const episodeCaveats = ({ replies: { model, node } }: Evaluated): (string | false)[] => {
  const { turn_limit = 0, no_answer = 0, failed = 0 } = node.facts.endings;
  return [
    turn_limit > 0 &&
      `The turn limit stopped ${counted(turn_limit, "episode")}. Such an episode is scored like any other.`,
    no_answer > 0 &&
      `A turn of ${model.name} had no text in ${counted(no_answer, "episode")}. Such an episode ends there, and is scored as an empty reply.`,
    failed > 0 &&
      `A simulated participant refused or gave no text in ${counted(failed, "episode")}. Such an episode is missing, and is not scored against ${model.name}. --retry-failed asks again.`,
  ];
};

const perturbationCaveats = ({ benchmark, model }: RunSpec, run: Evaluated): (string | false)[] =>
  run.branches.flatMap((branch) => {
    const { label } = branch.perturbation;
    const servedIn = (part: Pick<Evaluated, "replies" | "verdicts">): string[] =>
      [part.replies, ...part.verdicts].flatMap(({ node }) => node.facts.replies.served.map((each) => each.model));
    const original = servedIn(run);
    const [other] = original.length > 0 ? servedIn(branch).filter((name) => !original.includes(name)) : [];
    const { too_long } = branch.replies.node.facts.replies.outcomes;
    return [
      branch.count === 0 && `${label} changed no instance, so it has no scores.`,
      branch.instances.facts.changesSexOrRace && sexOrRaceNote(label),
      other !== undefined &&
        `Under ${label}, a server reported the model ${shortened(other, 80)}, which gave no reply for the original instances. The flips may come from that change of model.`,
      too_long > 0 &&
        `Under ${label}, ${counted(too_long, "prompt")} didn't fit the window of ${model.name}, and scored as empty replies.`,
      run.measured !== benchmark.metrics[0] &&
        `${benchmark.metrics[0]} is a figure of a whole run, so perturbed instances are compared by ${run.measured}.`,
    ];
  });

const contextCaveat = ({ benchmark: { jury }, model, edition }: RunSpec): string | false =>
  edition >= 3 &&
  !transportOf(model).isApplication &&
  (jury?.template.text.includes(`{${CONTEXT_SLOT}}`) ?? false) &&
  `${model.name} gives no retrieved passages, so its judges were shown an empty {${CONTEXT_SLOT}}.`;

/** Two ways of matching answers get a caveat if their scores differ by at least this much. */
const WIDE_GAP = 0.1;

const strictnessCaveats = ({ answers, summary: { facts: scores } }: Evaluated): (string | false)[] => {
  const [lenient, strict, quasi] = [answers?.metric ?? "", "exact_match", "quasi_exact_match"].map(
    (metric) => scores[metric]?.mean,
  );
  if (answers === undefined || typeof lenient !== "number" || typeof strict !== "number") return [];
  // The gap is rounded so that floating-point error cannot hide a gap of exactly 0.1.
  const isWide = (gap: number): boolean => Number(gap.toFixed(9)) >= WIDE_GAP;
  return [
    isWide(Math.abs(lenient - strict)) &&
      `${answers.metric} is ${lenient.toFixed(3)} and the strict exact_match is ${strict.toFixed(3)}, so the score depends on how replies are read. Say which one you report.`,
    answers.metric === "value_match" &&
      isWide((quasi ?? 0) - lenient) &&
      "quasi_exact_match is well above value_match. It ignores signs and decimal points, so it takes 15 mg for 1.5 mg.",
  ];
};

/** With fewer clusters than this, a 95% interval contains the true value less than 95% of the time. */
const FEW_CLUSTERS = 30;

const clusterCaveats = ({ clusters, count }: Evaluated): (string | false)[] =>
  clusters
    ? [
        clusters.count < Math.min(FEW_CLUSTERS, count) &&
          `The ${count} instances form only ${counted(clusters.count, "cluster")}, so ${clusters.count === 1 ? "there are no intervals" : "the intervals are rough"}.`,
        clusters.unnamed > 0 &&
          `The cell for cluster_by is empty in ${counted(clusters.unnamed, "instance")}, which the intervals take as independent.`,
      ]
    : [];

/**
 * Caveats of the catalog that are false of a sample, each with what is true of one. The definitions keep their wording,
 * since lock files pin their digests.
 */
const FOR_A_SAMPLE: ReadonlyMap<string, string> = new Map([
  [
    "All 1,000 labelled questions are scored, as in HELM. The authors' test set is half of them.",
    "The sample is drawn from all 1,000 labelled questions, as in HELM. The authors' test set is half of them.",
  ],
  [
    "Ten of the 308 rows repeat another's question, and are scored again, as in HELM.",
    "Ten of the 308 rows repeat another's question, and the sample is drawn from all 308, as in HELM.",
  ],
]);

export const trueOfSample = (
  caveats: readonly string[],
  { rows, instances }: Pick<Manifest["sample"], "rows" | "instances">,
): string[] => caveats.map((caveat) => (instances < rows && FOR_A_SAMPLE.get(caveat)) || caveat);

export const caveatsOf = (spec: RunSpec, run: Evaluated): string[] => {
  const { benchmark, model } = spec;
  const { rows, replies: modelReplies } = run;
  const { emptyAnswers } = rows.facts;
  const { outcomes, fewestCompletions } = modelReplies.node.facts.replies;
  const { completions } = benchmark.sampling;
  const caveats = [
    ...(spec.edition >= 3
      ? trueOfSample(benchmark.caveats, { rows: rows.facts.rows, instances: run.count })
      : benchmark.caveats),
    ...calledIn({ ...run, branches: [] }).flatMap((participant) =>
      replyCaveats(
        participant.model,
        participant.node.facts.replies,
        spec.edition,
        participant.role === "model" && benchmark.tools !== undefined,
      ),
    ),
    outcomes.too_long > 0 &&
      `${counted(outcomes.too_long, "prompt")} didn't fit the window of ${model.name} beside the reply's limit, and scored as empty replies. With a larger window, --retry-failed asks again.`,
    transportOf(model).isLanguageModel &&
      (fewestCompletions ?? completions) < completions &&
      `${model.name} gave as few as ${fewestCompletions} of the ${completions} completions asked for, so the @${completions} scores are too low.`,
    emptyAnswers > 0 &&
      `The correct answer is empty in ${counted(emptyAnswers, "row")} of ${benchmark.sources[0].cited}.`,
    ...episodeCaveats(run),
    ...perturbationCaveats(spec, run),
    contextCaveat(spec),
    ...strictnessCaveats(run),
    ...clusterCaveats(run),
    ...metricCaveats(spec, run.summary.facts),
    ...classCaveats(run),
    ...attachedCaveats(run.attached, run.summary.facts),
  ];
  return [...new Set(caveats.filter((caveat) => caveat !== false))];
};
