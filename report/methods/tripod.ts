// Fills in the items of the TRIPOD-LLM reporting guideline that the results can answer, and leaves the rest to the
// author. The item numbers are the guideline's. The topics and the questions are in Titer's own words.
import { markdownText } from "../../base/escaping.ts";
import { sumOf } from "../../base/statistics/moments.ts";
import { counted } from "../../base/wording.ts";
import { scorePhrase } from "../score-text.ts";
import { asMarkdown, type Block, type Section } from "./document.ts";
import { callsIn, wasSent } from "./models.ts";
import { listAll } from "./phrases.ts";
import { fullCitation } from "./references.ts";
import { byBenchmark, byColumn, groupedBy, type Run, statements } from "./runs.ts";
import { TRIPOD_LLM } from "./works.ts";

type Sections = Readonly<
  Record<
    "benchmarks" | "models" | "prompts" | "scoring" | "jury" | "missing" | "statistics" | "caveats" | "availability",
    Section
  >
>;

/** `ask` is what the author still has to write. */
type Item = readonly [number: string, topic: string, answer: readonly Block[], ask?: string];

const said = (...paragraph: (string | false)[]): Block[] => (paragraph.some(Boolean) ? [{ paragraph }] : []);

const preparation = (runs: readonly Run[]): Block[] =>
  said(
    "Each row was filled into the prompt's template. The benchmark's file, whose digest is in each result's manifest, defines any filter and any cleaning of fields. Titer removes no identifiers.",
    ...statements(runs, ({ data }) => {
      const inferred = data.flatMap((each) => each.inferred.map((finding) => finding.replace(/\.$/, "")));
      return inferred.length > 0 && `Titer inferred this about the files: ${inferred.join("; ")}`;
    }),
  );

const OUTPUTS: Readonly<Partial<Record<string, string>>> = {
  multiple_choice: "the output was text that names one of the lettered options",
  classification: "the output was text that names one of a fixed set of labels",
  short_answer: "the output was a short answer in free text",
  extraction: "the output was JSON",
};

const compute = (runs: readonly Run[]): Block[] => {
  const list = groupedBy(callsIn(runs).filter(wasSent), ({ role, model }) => `${model.name}, as ${role}`).map(
    ([name, own]) => {
      const tokens = (kind: "input" | "output"): string =>
        counted(sumOf(own.map(({ model }) => model.tokens[kind])), `${kind} token`);
      return [`${name}: ${tokens("input")} and ${tokens("output")}.`];
    },
  );
  return list.length > 0
    ? [
        ...said("The replies used these tokens, as the servers reported them or else as Titer estimated them."),
        { list },
      ]
    : [];
};

const flow = (runs: readonly Run[]): Block => ({
  list: byColumn(runs).map((own) => {
    const [
      {
        column,
        manifest: { sample },
      },
    ] = own;
    const scored = groupedBy(own, ({ cell }) => String(cell.scores[column.metric]?.n ?? 0));
    const counts = scored.map(
      ([n, some]) => `${n} scored${scored.length > 1 ? ` for ${listAll(some.map(({ model }) => model))}` : ""}`,
    );
    return [
      `${column.title}: ${counted(sample.rows, "instance")} eligible, ${sample.instances} selected, ${counts.join(", ")}.`,
    ];
  }),
});

const performance = (runs: readonly Run[]): Block => ({
  list: byColumn(runs).map((own) => {
    const [{ column }] = own;
    const scores = own.flatMap(({ model, manifest }) => {
      const score = manifest.scores[column.metric];
      return score ? `${model} ${scorePhrase(score)}` : [];
    });
    return [`${column.title}, ${column.metric}: ${scores.join("; ")}.`];
  }),
});

const itemsOf = (
  runs: readonly Run[],
  { benchmarks, models, prompts, scoring, jury, missing, statistics, caveats, availability }: Sections,
): Item[] => {
  const [access, settings] = [models.blocks.slice(0, 1), models.blocks.slice(1)];
  const [sources, sharing] = [availability.blocks.slice(0, 1), availability.blocks.slice(1)];
  const names = [...new Set(runs.map(({ model }) => model))];
  const metrics = byBenchmark(runs).map((own) => [
    `All metrics on ${own[0].benchmark}: ${listAll(own.flatMap(({ manifest }) => manifest.metrics))}.`,
  ]);
  const raters = statements(
    runs,
    ({ attached = [] }) =>
      attached.length > 0 && `scores were supplied by ${listAll(attached.map(({ source }) => source))}`,
  );
  return [
    ["1", "Title", [], "Say in the title that language models were evaluated, and on which clinical task."],
    ["2", "Abstract", [], "Follow the guideline's own list for abstracts."],
    ["3a", "Context", [], "Explain the clinical problem, and why a language model might help."],
    ["3b", "Population and intended use", [], "Say who would use the system, and for whom."],
    ["4", "Objectives", [], "State what the study set out to learn."],
    ["5a", "Sources of data", sources],
    [
      "5b",
      "Description of the data",
      benchmarks.blocks,
      "Describe the patients or cases, and any steps taken against contamination.",
    ],
    [
      "5c",
      "Dates",
      said("The dates of the calls are under item 6a."),
      "Give the dates of the oldest and the newest data, and each model's training cutoff.",
    ],
    [
      "5d",
      "Preprocessing",
      preparation(runs),
      "Describe anything done to the data before Titer read them, such as de-identification.",
    ],
    ["5e", "Missing data", missing.blocks],
    ["6a", "Models and versions", access],
    [
      "6b",
      "Development of the models",
      said("Titer trained no model. The prompts are under item 9a."),
      "Describe any fine-tuning or retrieval behind the models that were served.",
    ],
    ["6c", "Settings for generation", settings],
    [
      "6d",
      "Form of the output",
      said(...statements(runs, ({ task }) => OUTPUTS[task ?? ""] ?? "the output was free text")),
    ],
    ["6e", "From output to score", [...scoring.blocks, ...jury.blocks.slice(0, 1)]],
    ["7a", "Metrics", [{ list: metrics }, ...statistics.blocks]],
    ["7b", "Relevance of the metrics", [], "Say how the metrics bear on clinical use."],
    [
      "7c",
      "Reference standard",
      said("Where a metric needs a reference answer, it came with the benchmark's data (item 5a)."),
      "Say who set the references, and how.",
    ],
    [
      "7d",
      "Subjective assessment",
      [...jury.blocks, ...said(...raters)],
      "Describe any human raters: their expertise, instructions and agreement. Titer's judges are models.",
    ],
    [
      "7e",
      "Comparisons",
      said(
        names.length > 1
          ? `The study compares ${listAll(names)}. The tests are under item 7a.`
          : `Only ${listAll(names)} was evaluated.`,
      ),
    ],
    ["8a", "Annotation", [], "Describe how the data were labelled."],
    ["8b", "Number of annotators", [], "Say how many people labelled the data."],
    ["8c", "Annotators' background", [], "Give their training and experience."],
    [
      "9a",
      "Design of the prompts",
      prompts.blocks,
      "Say how the prompts were written and chosen, including any that were tried and dropped.",
    ],
    [
      "9b",
      "Data used to develop the prompts",
      said(...statements(runs, ({ examples }) => examples && `the examples came from the ${examples.split} split`)),
      "Say whether any scored instance was seen while the prompts were developed.",
    ],
    ["10", "Summarization", [], "If a task is summarization, describe any preparation of its inputs beyond item 5d."],
    ["11", "Instruction tuning", [], "Describe any tuning or alignment that you did, or say that there was none."],
    ["12", "Compute", compute(runs), "Name the hardware of any model that you served yourself."],
    ["13", "Ethics", [], "Name the approval or the exemption, and say how consent was handled."],
    ["14a", "Funding", [], "Name the funders and their role."],
    ["14b", "Conflicts of interest", [], "Declare them, including ties to the models' providers."],
    ["14c", "Protocol", [], "Say where it can be read, or that there was none."],
    ["14d", "Registration", [], "Give the registry and the number, or say that the study was not registered."],
    ["14e", "Availability of the data", sharing, "Say where the bundle is deposited."],
    [
      "14f",
      "Availability of the code",
      said(
        `The evaluation used Titer ${listAll(runs.map(({ manifest }) => manifest.titer.version))}, which is under the Apache License 2.0. Each result's manifest has the digest of Titer's code and of any plug-in.`,
      ),
    ],
    ["15", "Patient and public involvement", [], "Describe it, or say that there was none."],
    ["16a", "Flow of the data", [flow(runs)]],
    [
      "16b",
      "Characteristics of the data",
      said("The sizes of the samples are under item 16a."),
      'Describe the cases. "titer breakdown" counts and scores them by any column.',
    ],
    [
      "16c",
      "Development and evaluation data",
      [],
      "If you developed a model, compare its training data with the evaluation's.",
    ],
    ["16d", "Size of each analysis", said("Each score's n is under item 17.")],
    ["17", "Performance", [performance(runs)]],
    [
      "18",
      "Updates",
      said("Item 6a gives every model name that a server reported, so it shows any change of name during the study."),
      'Report any change of model or prompt during the study. "titer log" lists the earlier results.',
    ],
    ["19a", "Interpretation", [], "Interpret the results in the light of the objectives."],
    [
      "19b",
      "Limitations",
      caveats.blocks,
      "Discuss the study's limitations, including bias and how far the results carry over.",
    ],
    ["19c", "Challenges of use", [], "Discuss what would make the system hard to use in practice."],
    ["19d", "Intended use", [], "State the use that the evidence supports."],
    ["19e", "Poor inputs", [], "Say how poor or missing inputs should be handled in use."],
    ["19f", "Oversight", [], "Say what expertise and oversight users would need."],
    ["19g", "Next steps", [], "Outline the research that should follow."],
  ];
};

const sectionOf = ([number, topic, answer, ask]: Item): Section => ({
  title: `${number}. ${topic}`,
  blocks: [...answer, { paragraph: [ask && `For the author: ${ask}`] }],
});

export const tripodChecklist = (runs: readonly Run[], sections: Sections): string =>
  [
    "# TRIPOD-LLM checklist",
    'Titer has filled in what the results record. Each line that starts with "For the author" is still to be written. This is an aid to reporting, and not a claim of compliance. The topics are paraphrased, so check them against the guideline:',
    markdownText(fullCitation(TRIPOD_LLM)),
    asMarkdown(itemsOf(runs, sections).map(sectionOf)),
  ].join("\n\n");
