// HealthBench with its subsets, and HealthBench Professional. They have the names of MedHELM's fork, and are scored as
// their authors define it.
import type { MetricEntry } from "../../schema/benchmark-file.ts";
import { type BenchmarkKeys, CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { pythonFile } from "../helm.ts";

const authors = pythonFile(
  "https://raw.githubusercontent.com/openai/simple-evals/ee3b0318d8d1d9d72755a4120879be65f7c07e9e/healthbench_eval.py",
  "89909957f005762edaded2f0e39fc9b3b242edd55e3ac0ce4c8dd886ac59d167",
);

const FOLDER = "https://openaipublic.blob.core.windows.net/simple-evals";

const CAVEATS = [
  "This is scored as HealthBench's authors define it: a penalty item that is met takes points away. MedHELM's fork awards points for it, so its scores don't compare with these.",
  "The authors' published figures come from their own judge and longer replies. Here, as in the fork, a reply has 512 tokens unless num_output_tokens says otherwise.",
];

const sharedKeys = (jury: Omit<MetricEntry, "name">): BenchmarkKeys => ({
  category: CATEGORIES.clinical_decision_support,
  access: "public",
  format: "jsonl",
  split: "test",
  task: "open_ended",
  prompt_source:
    "The data's own conversations. The judges' prompt is from OpenAI's simple-evals, cited by file and line",
  wording: {
    judge: authors(40, {
      replace: { "<<conversation>>": "{QUESTION}\n\nassistant: {RESPONSE}", "<<rubric_item>>": "{item}" },
    }),
  },
  max_tokens: 512,
  metrics: [{ name: "jury_score", prompt: placeholder("judge"), ...jury }],
});

/** Each subset is a file of its own. Consensus has fewer items in each rubric too, so it is not a filter on the whole. */
const SUBSETS: Readonly<Record<string, { readonly name: string; readonly file: string }>> = {
  hard: { name: "HealthBench Hard", file: "hard_2025-05-08-21-00-10.jsonl" },
  consensus: { name: "HealthBench Consensus", file: "consensus_2025-05-09-20-00-46.jsonl" },
};

export const healthBench: CatalogEntry = {
  name: "health_bench",
  group: "health_bench",
  arguments: { subset: { values: ["hard", "consensus"], implied: "all" } },
  define: ({ subset = "all" }) => ({
    display_name: SUBSETS[subset]?.name ?? "HealthBench",
    description: "Reply to a conversation about health. Judges check the reply against that conversation's own rubric.",
    taxonomy: {
      task: "Text generation",
      what: "The next turn of a conversation about health",
      when: "Any",
      who: "Patients, clinicians",
      language: "Multilingual",
    },
    license: "MIT",
    citation: "Arora et al., 2025. https://openai.com/index/healthbench",
    caveats: CAVEATS,
    source: { url: `${FOLDER}/healthbench/${SUBSETS[subset]?.file ?? "2025-05-07-06-14-12_oss_eval.jsonl"}` },
    conversation: "prompt",
    ...sharedKeys({ reported_as: "health_bench_score", checklist: "rubrics" }),
  }),
};

export const healthBenchProfessional: CatalogEntry = {
  name: "health_bench_professional",
  group: "health_bench_professional",
  arguments: { length_adjusted: { values: ["false"], implied: "true" } },
  define: ({ length_adjusted }) => {
    const adjusts = length_adjusted !== "false";
    return {
      display_name: "HealthBench Professional",
      description: "Reply to a clinician's request. Judges check the reply against that request's own rubric.",
      taxonomy: {
        task: "Text generation",
        what: "The next turn of a conversation with a clinician",
        when: "Any",
        who: "Clinicians",
        language: "English",
      },
      citation: "OpenAI, 2026. https://openai.com/index/making-chatgpt-better-for-clinicians/",
      caveats: [
        ...CAVEATS,
        "The fork also averages in a rating against a physician's reply, which is left out here.",
        adjusts
          ? "A reply loses 0.0147 for each 500 characters beyond 2,000, and gains as much for being shorter. length_adjusted=false gives the plain score from the same calls."
          : "This score has no adjustment for length, and the authors' has one.",
      ],
      source: { url: `${FOLDER}/healthbench_professional/assets.zip`, files: "**/healthbench_professional_eval.jsonl" },
      fields: { messages: "conversation.messages" },
      conversation: "messages",
      ...sharedKeys({
        reported_as: "health_bench_professional_score",
        checklist: "rubric_items",
        ...(adjusts && { length_penalty: { center: 2000, per_500_characters: 0.0147 } }),
      }),
    };
  },
};
