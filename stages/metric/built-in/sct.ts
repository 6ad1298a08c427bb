// A script concordance test: a rating from -2 to +2 earns the weight that a panel of experts gave it.
import { inputError } from "../../../base/errors.ts";
import { parseJson } from "../../../base/json.ts";
import { correctedFormOf, defineMetric, type InstanceMetric, type OpenMetric } from "../metric.ts";

const WEIGHTS = "expert_distribution";
const LABEL = "Rating: ";

/**
 * Reads the rating as Pacific AI's fork of MedHELM does. It joins the signed ratings and zeros in the five characters
 * after the label.
 */
const strictRating = (reply: string): number | undefined => {
  const start = [...(reply.split(LABEL)[1] ?? "")].slice(0, 5).join("");
  const joined = (start.match(/[+-][12]|0/g) ?? []).join("");
  return /^(?:0+|[+-][12])$/.test(joined) ? Number(joined) : undefined;
};

const lenientRating = (reply: string): number | undefined => {
  const bare = reply.replace(/[*_`"]/g, "").replace(/[−–]/g, "-");
  const found = /\brating\s*:\s*([+-]?[012])(?:\.0+)?(?!\.?\d)/i.exec(bare) ?? /^([+-]?[012])\.?(?:$|\n)/.exec(bare);
  return found ? Number(found[1]) : undefined;
};

const isWeights = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length === 5 && value.every((weight) => Number.isFinite(weight) && weight >= 0);

const score: OpenMetric["score"] = ({ instance, reply }) => {
  const weights = parseJson(instance.fields[WEIGHTS] ?? "");
  if (!isWeights(weights))
    throw inputError({}, `${WEIGHTS} of instance ${instance.id} is not five weights.`, "Write it like [0,1,3,6,0].");
  const shareOf = (rating: number | undefined): number => {
    const weight = rating === undefined ? 0 : (weights[rating + 2] ?? 0);
    return weight && weight / Math.max(...weights);
  };
  const [strict, lenient] = [shareOf(strictRating(reply)), shareOf(lenientRating(reply))];
  return {
    sct_score: strict,
    sct_expert_set_membership: Number(strict > 0),
    sct_score_corrected: lenient,
    sct_expert_set_membership_corrected: Number(lenient > 0),
  };
};

export const sct: InstanceMetric = defineMetric({
  kind: "instance",
  name: "sct",
  group: "benchmark",
  direction: "higher",
  range: [0, 1],
  scores: {
    sct_score: "The experts' weight for the reply's rating, over their largest weight.",
    sct_expert_set_membership: "At least one expert gave the reply's rating.",
    sct_score_corrected: correctedFormOf("sct_score"),
    sct_expert_set_membership_corrected: correctedFormOf("sct_expert_set_membership"),
  },
  fields: [WEIGHTS],
  open: () => ({ score }),
});
