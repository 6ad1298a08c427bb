// Says when a score moved because a later release of Titer corrected how it reads something, and not because of an edit.
import { isDeepStrictEqual } from "node:util";
import { counted, listed } from "../base/wording.ts";
import { editionOfFormat } from "../stages/edition.ts";
import { kindOf, type OutputKind } from "./cited.ts";
import { differences, namedInputs } from "./inputs.ts";
import type { Manifest } from "./manifest.ts";

const READINGS: Partial<Record<OutputKind, string>> = {
  instances: "the data",
  replies: "the model's replies",
  verdicts: "judges' verdicts",
  values: "the answer in a reply",
};

const MOST_SCORES = 4;

/** The kinds of output that differ although they were made from the same inputs. */
const firstDifferences = (earlier: Manifest, later: Manifest): OutputKind[] =>
  later.nodes.flatMap((node) => {
    const before = earlier.nodes.find((each) => each.node === node.node);
    const differs =
      before && isDeepStrictEqual(before.inputs, node.inputs) && before.output.digest !== node.output.digest;
    return (differs && kindOf(node)) || [];
  });

const movedScores = (earlier: Manifest, later: Manifest): string[] =>
  Object.entries(earlier.scores).flatMap(([metric, { mean }]) => {
    const now = later.scores[metric]?.mean;
    const [from, to] = [mean, now].map((value) => value?.toFixed(3) ?? "none");
    return now === undefined || now === mean ? [] : `${metric} from ${from} to ${to}`;
  });

/**
 * A sentence with no full stop, or undefined if no score moved or another edit explains it. Two stores may hold
 * different replies to one request, so `isSameStore` says whether that cause can be ruled out.
 */
export const correctionBetween = (earlier: Manifest, later: Manifest, isSameStore: boolean): string | undefined => {
  if (editionOfFormat(earlier.format) >= editionOfFormat(later.format)) return undefined;
  const edits = differences(namedInputs(earlier), namedInputs({ ...later, metrics: earlier.metrics }));
  // An edit to the benchmark file may be to its description alone, so it leaves the cause open.
  if (edits.some(({ name }) => name !== "benchmark file") || earlier.model.salt !== later.model.salt) return undefined;

  const kinds = [...new Set(firstDifferences(earlier, later))];
  const readings = kinds.flatMap((kind) => READINGS[kind] ?? []);
  const lost = (later.scores[earlier.main_metric]?.missing ?? 0) - (earlier.scores[earlier.main_metric]?.missing ?? 0);
  const moved = movedScores(earlier, later);
  const effects = [
    ...(moved.length > 0 ? [`moves ${listed(moved, MOST_SCORES)}`] : []),
    ...(lost > 0 ? [`leaves ${counted(lost, "instance")} with no score until new calls are made`] : []),
  ];
  if (readings.length === 0 || effects.length === 0) return undefined;
  const mayBeReplies = !isSameStore && kinds.some((kind) => kind === "replies" || kind === "verdicts");
  const others = [
    ...(mayBeReplies ? ["the two results rest on different replies"] : []),
    ...(edits.length > 0 ? ["the edit to the benchmark file is the cause"] : []),
  ];
  const doubt = others.length > 0 ? `, unless ${others.join(" or ")}` : "";
  return `Titer has corrected how it reads ${listed(readings)}, which ${effects.join(" and ")}${doubt}`;
};
