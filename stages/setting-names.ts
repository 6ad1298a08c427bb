// What `status` calls each setting in a stage's key, when it says why a run is stale.
import { WIRE_PROTOCOLS } from "../models/protocols.ts";
import type { Built } from "../pipeline/engine.ts";
import type { NamedNode, SettingNames } from "../pipeline/trail.ts";
import { stageOf } from "./graph.ts";
import { PLUGIN_PREFIX } from "./metric/plugin.ts";
import type { Benchmark } from "./run-spec.ts";

/** Each protocol sends the response schema under a name of its own. */
const schemaNames = (): SettingNames =>
  Object.fromEntries(
    Object.values(WIRE_PROTOCOLS)
      .flatMap(({ schemaParameters }) => Object.keys(schemaParameters?.({}) ?? {}))
      .map((name) => [name, "response_schema"]),
  );

/** A setting that is not listed goes by its own name. */
const settingNames = (
  { sources, loader, template, responseSchema, jury, scenario }: Benchmark,
  { label, ingredients: { stage } }: Built,
): SettingNames => {
  const judgeTemplate = jury?.template.cited ?? "";
  const reading = {
    builtInLoader: "a loader's option",
    idFields: "id_field",
    multipleAnswers: "multiple_answers",
    parts: "the choice of files",
    loader: `the loader ${loader?.name ?? "plug-in"}`,
  };
  const byStage: Readonly<Record<string, SettingNames>> = {
    download: { snapshot: sources.find(({ part }) => part.label === label)?.cited ?? label, commit: null },
    "instances/rows": reading,
    "instances/examples": reading,
    "instances/sample": { answerColumns: null, order: null, others: "the split that shares the cap" },
    "instances/perturb": {
      settings: "a perturbation",
      words: null,
      columns: "a perturbation's fields",
      template: template.cited,
      labels: null,
      table: null,
      quotesInput: null,
    },
    "metric/perturbations": { perturbations: "the perturbations", metric: "the main metric" },
    adapt: {
      template: template.cited,
      before: "the system prompt or a turn",
      instructions: "the text under instructions",
      cue: "the answer cue",
      // A named setting's value is never shown or kept, and a scenario's examples are text from its data.
      ...(scenario && { frame: "the run spec's wording or examples" }),
      listsOptions: "the place of the options",
      exampleEnding: "the examples' ending",
      isConversation: "conversation",
      toolNames: null,
      dialogue: "a template of the dialogue",
    },
    request: {
      ...(responseSchema && schemaNames()),
      seen: null,
      topLogprobs: null,
      rules: "a rule of the dialogue",
      simulated: "a simulated participant",
      offer: "the offer of tools",
      tools: "a tool",
    },
    annotate: {
      template: judgeTemplate,
      rubric: jury?.definitions ? "a dimension" : judgeTemplate,
      definitions: "a dimension",
      annotator: judgeTemplate,
      yesNo: "a setting under yes_no",
      scale: "the jury's scale",
      isConversation: "conversation",
    },
    metric: {
      instances: null,
      trials: null,
      encoder: null,
      energy: "the model's training",
      co2: "the model's training",
      depths: "the metrics",
      scale: "the jury's scale",
      plugin: `the ${label.replace(PLUGIN_PREFIX, "")}`,
    },
    "metric/classes": { positive: "positive_label", multiple: "multiple_answers" },
    "metric/extraction": { fields: "the list of scored fields", rules: "a tolerance or the order of a list" },
    "metric/attached": { label: null, name: null, fields: null, range: "an attached score's range" },
    summarize: { families: null, confusion: null, absent: "the metrics" },
    "summarize/clusters": { columns: "cluster_by" },
    "summarize/groups": { families: null, columns: "group_by" },
  };
  return byStage[stage] ?? byStage[stageOf(stage)] ?? {};
};

export const namedNodes = (benchmark: Benchmark, nodes: readonly Built[]): NamedNode[] =>
  nodes.map((node) => ({ ...node, names: settingNames(benchmark, node) }));
