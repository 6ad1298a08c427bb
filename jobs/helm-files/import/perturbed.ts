// Finds the perturbed instances of a HELM run that an import can keep. Their text goes in columns beside the original
// instance's, and the perturbation `replace` puts it into the prompt.
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../base/json.ts";
import type { InstanceTrials, RunPart } from "./parts.ts";

export interface RecordedPerturbation {
  readonly label: string;
  /** The column that holds its text. */
  readonly column: string;
  /** By the position of the original instance. It is undefined where HELM left an instance unchanged. */
  readonly byInstance: readonly (InstanceTrials | undefined)[];
}

/**
 * A perturbed instance is scored against its original's references. Options are compared by letter, so their words may
 * differ.
 */
const isComparable = ([original, ...others]: InstanceTrials, changed: InstanceTrials): boolean =>
  changed.length === others.length + 1 &&
  changed[0].prompt !== original.prompt &&
  changed[0].prompt.trim() !== "" &&
  changed[0].state.instance.input.text?.trim() !== "" &&
  (original.state.output_mapping !== undefined ||
    isDeepStrictEqual(changed[0].state.instance.references, original.state.instance.references));

export const perturbationsOf = ({ byInstance, perturbed }: RunPart): RecordedPerturbation[] => {
  const names: string[] = [];
  return perturbed.flatMap((instances) => {
    const { perturbation } = instances[0][0].state.instance;
    const name =
      (isObject(perturbation) ? String(perturbation.name) : "").replace(/\W+/g, "_").slice(0, 50) || "perturbed";
    const earlier = names.filter((other) => other === name).length;
    names.push(name);
    const label = earlier === 0 ? name : `${name}_${earlier + 1}`;
    const byId = new Map(instances.map((trials) => [trials[0].state.instance.id, trials]));
    const kept = byInstance.map((original) => {
      const changed = byId.get(original[0].state.instance.id);
      return changed && isComparable(original, changed) ? changed : undefined;
    });
    return kept.some(Boolean) ? [{ label, column: `text_under_${label}`, byInstance: kept }] : [];
  });
};

/** The perturbed instances that exist, in the order of their originals. */
export const perturbedIn = ({ byInstance }: RecordedPerturbation): InstanceTrials[] =>
  byInstance.filter((trials) => trials !== undefined);
