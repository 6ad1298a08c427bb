// The catalog's entry for MMLU-Pro.
import { type BenchmarkKeys, type CatalogEntry, placeholder } from "../entry.ts";
import { helmFile } from "../helm.ts";

const specs = helmFile(
  "run_specs/capabilities_run_specs.py",
  "4d25ddb4c0ab5732ebec48a849829a03079ac48be334f35c920fd7886e2ce318",
);

const SUBJECTS = [
  "biology",
  "business",
  "chemistry",
  "computer_science",
  "economics",
  "engineering",
  "health",
  "history",
  "law",
  "math",
  "other",
  "philosophy",
  "physics",
  "psychology",
] as const;

const SAMPLED = "HELM asks at temperature 1, so another run's replies would give a somewhat different score.";

const REASONED: BenchmarkKeys = {
  wording: { prefix: specs(46), suffix: specs(47), cue: specs(50) },
  metrics: [{ name: "chain_of_thought_correctness" }, { name: "choice_match" }],
  caveats: [
    SAMPLED,
    'chain_of_thought_correctness takes the first capital from A to J after "answer is", even one that starts a word or that the reply later takes back. choice_match reads the final answer.',
  ],
};

const DIRECT: BenchmarkKeys = {
  wording: { prefix: specs(73), suffix: specs(74), cue: specs(76) },
  metrics: [{ name: "exact_match" }, { name: "choice_match" }],
  caveats: [
    SAMPLED,
    "The prompt asks for a sentence and exact_match takes only a bare letter, so a reply that does as it is told scores 0. Read choice_match.",
  ],
};

export const mmluPro: CatalogEntry = {
  name: "mmlu_pro",
  group: "mmlu_pro",
  arguments: {
    subject: { values: SUBJECTS, implied: "all" },
    use_chain_of_thought: { values: ["false"], implied: "true" },
    use_few_shot: { values: ["true"], implied: "false" },
  },
  define: ({ subject, use_chain_of_thought, use_few_shot }) => {
    const reasons = use_chain_of_thought !== "false";
    return {
      display_name: "MMLU-Pro",
      description: "Exam questions with up to ten options, in 14 subjects, of which health is one.",
      taxonomy: {
        task: "Question answering",
        what: "Academic and professional knowledge",
        who: "Students, researchers",
        language: "English",
      },
      citation: "Wang et al., 2024. arXiv:2406.01574",
      access: "public",
      source: { huggingface: "TIGER-Lab/MMLU-Pro", revision: "3373e0b32277875b8db2aa555a333b78a08477ea" },
      split: "test",
      ...(subject !== undefined && { filter: { category: subject.replaceAll("_", " ") } }),
      task: "multiple_choice",
      options: "options.*",
      answer: "answer",
      answer_as: "letter",
      few_shot: {
        count: use_few_shot === "true" ? 5 : 0,
        split: "validation",
        method: "helm",
        // HELM leaves a line for the example's reasoning, and never fills it.
        ending: reasons ? "\n{answer}. " : "{answer}",
      },
      prompt_source: "HELM 0.5.16, cited by file and line",
      prompt: "{question}",
      input_prefix: placeholder("prefix"),
      input_suffix: placeholder("suffix"),
      answer_cue: placeholder("cue"),
      max_tokens: 4096,
      temperature: 1,
      ...(reasons ? REASONED : DIRECT),
    };
  },
};
