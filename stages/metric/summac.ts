// SummaC, which HELM's own code computes in Python. It is not among the built-in metrics, because a benchmark file
// that only lists it must still run without Python. A run computes it only if it has a `Summac`.
import { inputError } from "../../base/errors.ts";
import type { SummacRunner } from "../../models/local/summac.ts";
import { unbraced } from "./built-in/extractiveness.ts";
import { defineMetric, type InstanceMetric, type OpenMetric } from "./metric.ts";

export const SUMMAC = "summac";

/** The NLI model that HELM uses. */
export const SUMMAC_MODEL = "tals/albert-xlarge-vitaminc-mnli";

export interface Summac {
  /** The NLI model as manifests cite it: its name, or a folder's name with the digest of its files. */
  readonly model: string;
  /** A replay has none, and neither has a command that only shows results. */
  readonly runner?: SummacRunner | undefined;
}

export const summacMetric = ({ model, runner }: Summac): InstanceMetric =>
  defineMetric<InstanceMetric>({
    kind: "instance",
    name: SUMMAC,
    group: "faithfulness",
    direction: "higher",
    range: [-1, 1],
    scores: { [SUMMAC]: "How far the input entails the reply's sentences, less how far it contradicts them." },
    needsEncoder: true,
    ownModel: model,
    open: async (): Promise<OpenMetric> => {
      if (runner === undefined) throw inputError({}, "summac needs Python.", "Pass --python.");
      const { score, close } = await (await import("../../models/local/summac.ts")).openScorer(runner);
      return {
        score: async ({ input, reply }): Promise<Record<string, number>> => ({
          [SUMMAC]: await score(unbraced(input), unbraced(reply)),
        }),
        close,
      };
    },
  });

/** For code that needs only its name, its range and its description. */
export const summac: InstanceMetric = summacMetric({ model: SUMMAC_MODEL });
