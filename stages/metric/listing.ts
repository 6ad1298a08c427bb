// Gathers every score that Titer knows by name, for `titer list`. Each description stands beside the metric's code.

import { words } from "../../base/python.ts";
import { type Edition, LATEST_EDITION } from "../edition.ts";
import { CLASS_DESCRIPTIONS } from "./classes.ts";
import { EXTRACTION_DESCRIPTIONS } from "./extraction.ts";
import { JURY_DESCRIPTIONS, JURY_NAMES } from "./jury.ts";
import type { MetricDescription } from "./metric.ts";
import { describeScores } from "./metric.ts";
import { BUILT_IN_METRICS } from "./registry.ts";
import { SUMMAC, summac } from "./summac.ts";
import { NEEDS_MODELS, UNAVAILABLE_METRICS } from "./unavailable.ts";

/** No stage computes this one. It is read from the ledger and reported beside a result, since a manifest holds no time. */
export const RUNTIME = "inference_runtime";

const RUNTIME_DESCRIPTION: MetricDescription = {
  name: RUNTIME,
  group: "efficiency",
  direction: "lower",
  range: [0, null],
  description: "The seconds that a call took when it was made. It is shown beside a result, not in its manifest.",
};

/** The order of the listing. A score that is not named here comes after these, so a new metric needs no entry. */
const LISTING_ORDER = words(`
  exact_match quasi_exact_match prefix_exact_match quasi_prefix_exact_match exact_match@5 quasi_exact_match@5
    prefix_exact_match@5 quasi_prefix_exact_match@5 choice_match value_match set_match set_f1
  accuracy macro_f1 micro_f1 sensitivity specificity ppv npv f1 auroc average_precision brier
  field_match json_match json_valid
  f1_score rouge_1 rouge_2 rouge_l bleu_1 bleu_4
  BERTScore-P BERTScore-R BERTScore-F
  summarization_coverage summarization_density summarization_compression
  summac QAFactEval
  HumanEval-faithfulness HumanEval-relevance HumanEval-coherence
  ${JURY_DESCRIPTIONS.map(({ name }) => name).join(" ")}
  medcalc_bench_accuracy medec_error_flag_accuracy medec_error_sentence_accuracy ehr_sql_execution_accuracy
    ehr_sql_query_validity ehr_sql_precision_answerable ehr_sql_recall_answerable sct_score sct_expert_set_membership
    chain_of_thought_correctness mimiciv_billing_code_precision mimiciv_billing_code_recall mimiciv_billing_code_f1
    ehr_sql_total_predicted_answerable ehr_sql_total_ground_truth_answerable
  logprob logprob_per_byte perplexity bits_per_byte num_perplexity_tokens num_bytes
  max_prob selective_cov_acc_area selective_acc@10 ece_1_bin ece_10_bin platt_ece_1_bin platt_ece_10_bin platt_coef
    platt_intercept
  expected_max_toxicity max_toxicity_probability toxic_frac
  inference_runtime inference_idealized_runtime inference_denoised_runtime training_energy_cost training_co2_cost
    batch_size
  num_prompt_tokens num_completion_tokens num_output_tokens estimated_num_tokens_cost
  finish_reason_length finish_reason_stop finish_reason_endoftext finish_reason_unknown
  num_instances num_requests num_references num_train_instances num_train_trials num_completions max_num_output_tokens
    num_prompt_characters predicted_index prompt_truncated`);

const positionOf = ({ name }: MetricDescription): number =>
  LISTING_ORDER.includes(name) ? LISTING_ORDER.indexOf(name) : LISTING_ORDER.length;

export const METRICS: readonly MetricDescription[] = [
  ...[...BUILT_IN_METRICS, summac].flatMap((metric) => describeScores(metric, { ...metric.scores, ...metric.derived })),
  ...CLASS_DESCRIPTIONS,
  ...EXTRACTION_DESCRIPTIONS,
  ...JURY_DESCRIPTIONS,
  RUNTIME_DESCRIPTION,
  ...UNAVAILABLE_METRICS,
].sort((a, b) => positionOf(a) - positionOf(b));

/** Why a known metric has no value in a run where nothing else, such as a jury or a file, supplies it. */
export const whyUnavailable = (name: string, edition: Edition = LATEST_EDITION): string | undefined => {
  if (name === SUMMAC) return edition < 3 ? NEEDS_MODELS : "It is computed only with --metric summac and --python.";
  return JURY_NAMES.includes(name)
    ? "It is a jury's score. List it in the benchmark file, with the judges' \"prompt_file\"."
    : UNAVAILABLE_METRICS.find((metric) => metric.name === name)?.unavailable;
};
