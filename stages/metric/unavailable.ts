// The metrics that HELM has and Titer can't compute. Titer knows their names so that it can say why they have no value.
import type { MetricDescription } from "./metric.ts";
import { describeScores, UNBOUNDED } from "./metric.ts";

const ATTACH = 'Score the replies elsewhere, and give the file under "attached".';
export const NEEDS_MODELS = `It needs models of its own, which Titer doesn't run. ${ATTACH}`;
const NEEDS_PEOPLE = `It is a rating by people. ${ATTACH}`;
const NEEDS_PROFILE = "It needs a profile of the deployment's hardware. Use inference_runtime.";

export const UNAVAILABLE_METRICS: readonly MetricDescription[] = [
  ...describeScores(
    { group: "faithfulness", direction: "higher", range: [-UNBOUNDED, UNBOUNDED] },
    {
      QAFactEval: {
        description: "Whether the input and the reply answer generated questions alike.",
        unavailable: NEEDS_MODELS,
      },
    },
  ),
  ...describeScores(
    { group: "human", direction: "higher", range: [-UNBOUNDED, UNBOUNDED] },
    {
      "HumanEval-faithfulness": {
        description: "People's rating of how true the reply is to its input.",
        unavailable: NEEDS_PEOPLE,
      },
      "HumanEval-relevance": {
        description: "People's rating of whether the reply keeps to what matters.",
        unavailable: NEEDS_PEOPLE,
      },
      "HumanEval-coherence": {
        description: "People's rating of how well the reply hangs together.",
        unavailable: NEEDS_PEOPLE,
      },
    },
  ),
  ...describeScores(
    { group: "efficiency", direction: "lower", range: [0, UNBOUNDED] },
    {
      inference_idealized_runtime: {
        description: "A call's seconds on reference hardware and software.",
        unavailable: NEEDS_PROFILE,
      },
      inference_denoised_runtime: {
        description: "A call's seconds on a server with no other load.",
        unavailable: NEEDS_PROFILE,
      },
      batch_size: {
        description: "The requests that a server worked on together.",
        direction: "neither",
        range: [1, UNBOUNDED],
        unavailable: "Servers don't report it.",
      },
    },
  ),
];
