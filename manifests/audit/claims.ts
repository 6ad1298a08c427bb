// Checks what a manifest claims: against scores or a manifest that were derived again, and against itself. Each
// mismatch is described in words for the user.
import { isDeepStrictEqual } from "node:util";
import { sumOf } from "../../base/statistics/moments.ts";
import { citedParticipants, kindOf, nodesOf, participantsOf } from "../cited.ts";
import { runName, statusOf } from "../describe.ts";
import type { CitedModel, Manifest } from "../manifest.ts";

type Scores = Manifest["scores"];

const showScore = (score: Scores[string] | undefined): string =>
  score
    ? `${score.mean} (n ${score.n}, ${score.missing} missing, interval ${score.ci95?.join(" to ") ?? "none"})`
    : "nothing";

interface ScoreMismatch {
  readonly text: string;
  /**
   * True if the mean and the counts agree. Those are plain arithmetic that every release does alike, so only a
   * difference in the interval can be explained by a change of release.
   */
  readonly onlyInterval: boolean;
}

/** `source` names what the `derived` scores were computed from, for the message. */
export const scoreMismatches = (claimed: Scores, derived: Scores, source: string): ScoreMismatch[] =>
  [...new Set([...Object.keys(claimed), ...Object.keys(derived)])]
    .filter((metric) => !isDeepStrictEqual(claimed[metric], derived[metric]))
    .map((metric) => ({
      text: `${metric}: the manifest says ${showScore(claimed[metric])}, and ${source} give ${showScore(derived[metric])}.`,
      onlyInterval: (["mean", "n", "missing"] as const).every(
        (field) => claimed[metric]?.[field] === derived[metric]?.[field],
      ),
    }));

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
  const [first, second] = [partsOf(claimed), partsOf(derived)];
  // An earlier format has fewer fields, so only the fields that the claimed manifest has are compared.
  const parts = claimed.format === derived.format ? new Set([...first.keys(), ...second.keys()]) : first.keys();
  return [...parts].filter((part) => !isDeepStrictEqual(first.get(part), second.get(part)));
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
      ({ n, missing, unavailable = 0 }) => n + missing + unavailable === sample.instances,
    ),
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
    "its clusters are not one step of that name": nodesOf(manifest, "clusters").every(
      ({ node }, index) => node === "clusters" && index === 0,
    ),
  };
  return Object.keys(checks).flatMap((fault) => (checks[fault] ? [] : [`The manifest contradicts itself: ${fault}.`]));
};
