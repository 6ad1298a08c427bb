// Checks what a manifest claims: against scores or a manifest that were derived again, and against itself. Each
// mismatch is described in words for the user.

import { isDeepStrictEqual } from "node:util";
import { sumOf } from "../../base/statistics/moments.ts";
import { scoresUnder } from "../../stages/perturbation.ts";
import { citedParticipants, kindOf, nodesOf, participantsOf, repliersOf } from "../cited.ts";
import { runName, statusOf } from "../describe.ts";
import type { CitedModel, Manifest } from "../manifest.ts";

type Scores = Manifest["scores"];

const showScore = (score: Scores[string] | undefined): string =>
  score
    ? `${score.mean} (n ${score.n}, ${score.missing} missing, interval ${score.ci95?.join(" to ") ?? "none"})`
    : "nothing";

/** `source` names what the `derived` scores were computed from, for the message. */
export const scoreMismatches = (claimed: Scores, derived: Scores, source: string): string[] =>
  [...new Set([...Object.keys(claimed), ...Object.keys(derived)])]
    .filter((metric) => !isDeepStrictEqual(claimed[metric], derived[metric]))
    .map(
      (metric) =>
        `${metric}: the manifest says ${showScore(claimed[metric])}, and ${source} give ${showScore(derived[metric])}.`,
    );

/** Names the fields and nodes that differ, ignoring the scores, the release and the format. */
export const otherMismatches = (claimed: Manifest, derived: Manifest): string[] => {
  const partsOf = ({
    nodes,
    scores: _scores,
    titer: _titer,
    format: _format,
    ...fields
  }: Manifest): Map<string, unknown> =>
    new Map<string, unknown>([
      ...Object.entries(fields).map(([field, value]) => [`the field "${field}"`, value] as const),
      ...nodes.map((node) => [`the step "${node.node}"`, node] as const),
      ["the list of steps", nodes.map(({ node }) => node)],
    ]);
  // Format 1 did not record a benchmark's metadata.
  const { about: _about, ...withoutAbout } = derived;
  const [first, second] = [partsOf(claimed), partsOf(claimed.format === 1 ? withoutAbout : derived)];
  return [...new Set([...first.keys(), ...second.keys()])].filter(
    (part) => !isDeepStrictEqual(first.get(part), second.get(part)),
  );
};

/**
 * Names the steps that give another output from the same inputs. A step that calls a model is left out, because a model
 * may reply differently each time. So are the scores, which also read the confusion matrix and have their own check.
 */
export const stepMismatches = (claimed: Manifest, derived: Manifest): string[] => {
  const leftOut = new Set([...repliersOf(claimed).map(({ node }) => node), ...nodesOf(claimed, "scores")]);
  return claimed.nodes.flatMap((step) => {
    const again = derived.nodes.find(({ node }) => node === step.node);
    const isOther = again && isDeepStrictEqual(step.inputs, again.inputs) && !isDeepStrictEqual(step, again);
    return isOther && !leftOut.has(step) ? [`the step "${step.node}"`] : [];
  });
};

export const confusionMatchesAccuracy = ({ confusion, scores: { accuracy }, sample }: Manifest): boolean => {
  if (confusion === undefined || accuracy === undefined) return confusion === accuracy;
  const { labels, counts } = confusion;
  const replies = accuracy.n * sample.trials;
  return (
    counts.length === labels.length &&
    counts.every((row) => row.length === labels.length + 1) &&
    sumOf(counts.flat()) === replies &&
    sumOf(counts.map((row, label) => row[label] ?? 0)) === Math.round((accuracy.mean ?? 0) * replies)
  );
};

const answersFit = ({ answers, scores, sample, model: { outcomes } }: Manifest): boolean => {
  if (answers === undefined) return true;
  const { metric, ...counts } = answers;
  const [score, graded] = [scores[metric], sumOf(Object.values(counts))];
  if (score === undefined || graded > sumOf(Object.values(outcomes))) return false;
  if ((["truncated", "filtered", "refused", "too_long"] as const).some((kind) => counts[kind] > outcomes[kind]))
    return false;
  // A missing instance may have some graded trials, which are in the counts and not in the score.
  const replies = score.n * sample.trials;
  return score.missing > 0 || (graded === replies && counts.right === Math.round((score.mean ?? 0) * replies));
};

/** Most caveats need the text to be derived again. These follow from counts that the manifest itself holds. */
const caveatsFit = (manifest: Manifest): boolean => {
  const has = (words: string): boolean => manifest.caveats.some((caveat) => caveat.includes(words));
  return (
    participantsOf(manifest).every(({ model }) => model.served.length < 2 || has(`of ${model.name} are a mix`)) &&
    (manifest.model.outcomes.too_long === 0 || has("didn't fit the window"))
  );
};

const perturbationsFit = ({ stability, nodes, scores, format }: Manifest): boolean => {
  const { metric = "", perturbations = [] } = stability ?? {};
  return (
    (format > 2 || stability === undefined) &&
    nodes.every(({ under }) => under === undefined || perturbations.some(({ label }) => label === under)) &&
    perturbations.every(({ label, changed }) => {
      const flips = scores[scoresUnder(metric, label).flips];
      return flips !== undefined && flips.n <= changed && changed <= flips.n + flips.missing;
    })
  );
};

/** Lists the ways in which a manifest disagrees with itself. This check needs no other file. */
export const contradictionsIn = (manifest: Manifest): string[] => {
  const { nodes, scores, sample, data } = manifest;
  const outputs = new Set(nodes.map(({ output }) => output.digest));
  const downloads = nodes.filter((node) => kindOf(node) === undefined).map(({ output }) => output.digest);
  const checks: Readonly<Record<string, boolean>> = {
    "its name doesn't fit its benchmark, model and sample": manifest.name === runName(manifest),
    "its status doesn't fit its scores": manifest.status === statusOf(manifest),
    "its list of metrics doesn't fit its scores":
      isDeepStrictEqual(manifest.metrics, Object.keys(scores)) && manifest.metrics[0] === manifest.main_metric,
    "a score's counts don't add up to its instances": Object.values(scores).every(
      ({ n, missing, unavailable = 0, not_applicable = 0 }) =>
        n + missing + unavailable + not_applicable === sample.instances,
    ),
    "its counts of answers don't fit its score and its replies": answersFit(manifest),
    "its servers gave more replies than it counts": participantsOf(manifest).every(
      ({ model }) => sumOf(model.served.map(({ replies }) => replies)) <= sumOf(Object.values(model.outcomes)),
    ),
    "it lacks a caveat that its counts call for": caveatsFit(manifest),
    "its steps don't start from the data that it cites": isDeepStrictEqual(
      downloads,
      data.map(({ digest }) => digest),
    ),
    "a step reads what no step gave": nodes.every(({ inputs }) =>
      Object.values(inputs).every((digest) => outputs.has(digest)),
    ),
    "a step is missing":
      participantsOf(manifest).length === citedParticipants<CitedModel>(manifest).length &&
      nodesOf(manifest, "values").length > 0 &&
      nodesOf(manifest, "scores").length === 1,
    "its perturbations don't fit its steps and scores": perturbationsFit(manifest),
    "its clusters are not one step of that name": nodesOf(manifest, "clusters").every(
      ({ node }, index) => node === "clusters" && index === 0,
    ),
  };
  return Object.keys(checks).flatMap((fault) => (checks[fault] ? [] : [`The manifest contradicts itself: ${fault}.`]));
};
