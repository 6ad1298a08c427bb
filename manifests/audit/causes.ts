// Says in a few words why one result of a run differs from another. It reads only the two manifests.
import { correctionBetween } from "../corrections.ts";
import { differingNames } from "../inputs.ts";
import type { Manifest } from "../manifest.ts";
import { changedSteps, comparedInputs } from "./diff.ts";

/**
 * The names of the inputs that differ. The release is named only if nothing else explains the new result, since every
 * upgrade changes it.
 */
export const causesBetween = (first: Manifest, second: Manifest): string[] => {
  const inputs = differingNames(comparedInputs(first), comparedInputs(second));
  const edits = inputs.filter((name) => name !== "release");
  if (correctionBetween(first, second, false) ?? correctionBetween(second, first, false))
    return [...edits, "a correction in Titer"];
  if (edits.length > 0) return edits;
  const steps = changedSteps(first, second);
  if (steps.includes("replies")) return ["replies"];
  return inputs.length > 0 ? inputs : steps.slice(0, 1);
};
