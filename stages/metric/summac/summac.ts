// SummaC, which HELM's own code computes in Python. It is not among the built-in metrics, because a benchmark file
// that only lists it must still run without Python. A run computes it only if it has a `Summac`.
import { inputError } from "../../../base/errors.ts";
import type { Environment } from "../../../base/http/client.ts";
import { defineMetric, type InstanceMetric, type OpenMetric } from "../metric.ts";

export const SUMMAC = "summac";

/** The NLI model that HELM uses. */
export const SUMMAC_MODEL = "tals/albert-xlarge-vitaminc-mnli";

/** Says how the scorer is started, and never which values it gives. So no key needs to cover it. */
export interface SummacRunner {
  readonly interpreter: string;
  /** A name on the Hugging Face Hub, or the path of a folder. */
  readonly model: string;
  readonly cwd: string;
  readonly env: Environment;
}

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
      return (await import("./scorer.ts")).openScorer(runner);
    },
  });

/** For code that needs only its name, its range and its description. */
export const summac: InstanceMetric = summacMetric({ model: SUMMAC_MODEL });
