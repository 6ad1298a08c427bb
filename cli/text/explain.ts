// Formats the output of `titer explain`: a tree of the stages that produced a result, with the inputs of each.

import { sortedEntries } from "../../base/collections.ts";
import { counted, formatBytes, nonZero } from "../../base/wording.ts";
import { shortId, withShortDigests } from "../../cache/digest.ts";
import type { Lineage } from "../../jobs/results/explain.ts";
import type { ReplyTrace } from "../../manifests/audit/pinned-replies.ts";
import type { BenchmarkText } from "../../manifests/audit/stored-text.ts";
import type { Period } from "../../manifests/call-dates.ts";
import { citedJudges, participantsOf } from "../../manifests/cited.ts";
import { showEndpoint, showSample } from "../../manifests/inputs.ts";
import type { CitedFile, CitedModel, CitedNode, Manifest } from "../../manifests/manifest.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import { transportOf } from "../../models/transport.ts";
import { scorePhrase } from "../../report/score-text.ts";
import { STAGES, stageOf } from "../../stages/graph.ts";
import { ATTACHED_STAGE } from "../../stages/metric/attached.ts";
import { PLUGIN_PREFIX } from "../../stages/metric/plugin.ts";
import { attachedNode } from "../../stages/records.ts";
import type { About } from "../../stages/run-spec.ts";
import { branch, type Tree, treeLines } from "./layout.ts";
import { answerLines, confusionLines, groupLines } from "./scores.ts";

const aboutLines = (
  { task, main_metric, split, ...manifest }: Manifest,
  { description, notes }: BenchmarkText,
): string[] => {
  const about: Partial<About> = manifest.about ?? {};
  const { display_name, category, taxonomy = {}, license, citation, prompt_source } = about;
  const facts = {
    Benchmark: display_name,
    Description: description,
    Category: category,
    Kind: task?.replace("_", " "),
    Task: taxonomy.task,
    What: taxonomy.what,
    When: taxonomy.when,
    Who: taxonomy.who,
    Language: taxonomy.language,
    "Main metric": main_metric,
    Split: split,
    Licence: license,
    Citation: citation,
    "Prompt from": prompt_source ?? "not stated",
    Contamination: `risk ${about.contamination_risk ?? "unknown"}`,
    Notes: notes,
  };
  return Object.entries(facts).flatMap(([name, words]) =>
    words
      ? words
          .trim()
          .split("\n")
          .map((line, index) => `${(index === 0 ? name : "").padEnd(14)} ${line}`)
      : [],
  );
};

const field = (name: string, value: string): string => `${name.padEnd(10)} ${value}`;

const fileText = ({ file, digest, bytes }: CitedFile): string => `${file}  ${digest}  ${formatBytes(bytes)}`;

const timeText = (millis: number): string => new Date(millis).toISOString().slice(0, 19).replace("T", " ");

const recordedText = (trace: ReplyTrace | undefined, origin: string): string => {
  if (trace === undefined) return "not known, as this store lacks the replies";
  const { period = [], imported, disputed, absent, contradicted } = trace;
  const when = [...new Set(period.map(timeText))].join(" to ");
  const rest = nonZero({
    [`imported from ${origin}`]: imported + disputed,
    "not in this store's ledger": absent + contradicted,
  });
  return [...(when ? [`${when} UTC`] : []), ...rest].join("; ") || "nothing";
};

const statedText = (period: Period | undefined): string =>
  period ? `${[...new Set(period)].join(" to ")}, by the bundle's word` : "the bundle gives no date";

const modelFields = (
  model: CitedModel,
  { traces, statedDates }: Lineage,
  label: string,
  position: number,
): string[] => {
  const parameters = sortedEntries(model.parameters).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const served = model.served.map(({ model: name, replies }) => `${name} (${counted(replies, "reply", "replies")})`);
  const isImported = isFromHelm(model.endpoint);
  return [
    field("endpoint", `${isImported ? "not known" : model.api}, ${showEndpoint(model)}`),
    ...(parameters.length > 0 ? [field(isImported ? "keyed by" : "sent", parameters.join(" "))] : []),
    ...(model.headers === null ? [] : [field("headers", model.headers)]),
    ...(!transportOf(model).isLanguageModel
      ? []
      : [field("served by", served.join(", ") || "the server named no model")]),
    field("replies", nonZero(model.outcomes).join(", ") || "none"),
    ...(!transportOf(model).isLanguageModel
      ? []
      : [field("tokens", nonZero({ in: model.tokens.input, out: model.tokens.output }).join(", ") || "none")]),
    field(
      "recorded",
      statedDates
        ? statedText(statedDates[label])
        : recordedText(traces[position], isImported ? "HELM's files" : "a bundle"),
    ),
  ];
};

const pluginFields = ({ plugins = [] }: Manifest, { node, stage }: CitedNode): string[] =>
  plugins
    .filter(({ kind, name }) =>
      kind === "metric"
        ? node === `metric ${PLUGIN_PREFIX}${name}`
        : (kind === "loader" ? ["instances/rows", "instances/examples"] : ["annotate"]).includes(stage),
    )
    .flatMap(({ files, packages }) => [
      ...files.map((file) => field("plug-in", fileText(file))),
      ...packages.map((each) => field("package", each)),
    ]);

const settingsOf = (manifest: Manifest, step: CitedNode): string[] => {
  const { node, stage } = step;
  const { data, sample, prompt, jury, scores, examples, media } = manifest;
  switch (stage) {
    case "download": {
      const file = data[manifest.nodes.indexOf(step)];
      return file
        ? [
            field("file", fileText(file)),
            ...(file.commit ? [field("commit", file.commit)] : []),
            ...file.inferred.map((finding) => field("inferred", finding)),
          ]
        : [];
    }
    case "instances/rows":
      return [field("read", counted(sample.rows, "row"))];
    case "instances/examples":
      return examples
        ? [field("picked", `${examples.count} from the ${examples.split} split, with seed ${examples.seed}`)]
        : [];
    case "instances/media":
      return media ? [field("read", `${counted(media.files, "file")}: ${media.types.join(", ")}`)] : [];
    case "instances/sample":
      return [field("picked", showSample(sample))];
    case "instances/perturb":
      return (manifest.stability?.perturbations ?? [])
        .filter(({ label }) => label === step.under)
        .map(({ name, changed }) => field("changed", `${counted(changed, "instance")}, by ${name}`));
    case "adapt":
      return [
        field("template", fileText(prompt)),
        ...(manifest.wording ?? []).map((file) => field("wording", fileText(file))),
      ];
    case "request":
      return [
        field("trials", String(sample.trials)),
        ...(manifest.response_schema ? [field("schema", fileText(manifest.response_schema))] : []),
      ];
    case "annotate": {
      if (step.under !== undefined) return [];
      const verdicts = citedJudges(manifest).find((judge) => judge.node === step)?.model.verdicts ?? {};
      return jury
        ? [field("template", fileText(jury.prompt)), field("verdicts", nonZero(verdicts).join(", ") || "none")]
        : [];
    }
    case "metric/jury":
      if (jury?.compares)
        return [field("compares", `the results ${jury.compares.map(shortId).join(" and ")}, in both orders`)];
      return jury
        ? [field("jury", `${jury.criteria.join(", ")}; scale ${jury.scale.join(" to ")}; quorum ${jury.quorum}`)]
        : [];
    case ATTACHED_STAGE:
      return (manifest.attached ?? [])
        .filter(({ metric }) => node === attachedNode(metric))
        .flatMap(({ source, file }) => [field("made by", source), field("file", file)]);
    case "summarize":
      return Object.entries(scores).map(([metric, score]) => field("score", `${metric} ${scorePhrase(score)}`));
    default:
      return [];
  }
};

const stepTree = (lineage: Lineage, node: CitedNode): Tree => {
  const { manifest } = lineage.file;
  const called = participantsOf(manifest).flatMap(({ role, model, speaker, node: own }, index) =>
    own === node
      ? [
          ...(role === "simulated" ? [field("simulated", `${speaker}, played by ${model.name}`)] : []),
          ...(role === "tool" ? [field("tool", String(model.parameters.name))] : []),
          ...modelFields(model, lineage, node.node, index),
        ]
      : [],
  );
  return branch(`${stageOf(node.stage)}: ${node.node}  → ${node.output.digest}`, [
    ...Object.entries(node.inputs).map(([name, digest]) => field("from", `${name}  ${digest}`)),
    ...pluginFields(manifest, node),
    ...settingsOf(manifest, node),
    ...called,
  ]);
};

export const explainText = (lineage: Lineage): string => {
  const { id, manifest } = lineage.file;
  const { name, status, benchmark, main_metric, scores, titer, nodes, caveats } = manifest;
  const main = scores[main_metric];
  const steps = STAGES.flatMap((stage) => nodes.filter((node) => stageOf(node.stage) === stage));
  const tree = branch(
    `benchmark ${benchmark.name}, access ${benchmark.access ?? "not set"}: ${fileText(benchmark)}`,
    steps.map((node) => stepTree(lineage, node)),
  );
  return [
    `${name}${status === "complete" ? "" : "  INCOMPLETE"}`,
    ...(main ? [`${main_metric} ${scorePhrase(main)}`] : []),
    `manifest ${id}`,
    withShortDigests(`made by Titer ${titer.version}, code ${titer.code}`),
    "",
    ...aboutLines(manifest, lineage.prose),
    "",
    ...treeLines(tree).map(withShortDigests),
    ...answerLines(manifest.answers),
    ...confusionLines(manifest.confusion),
    ...groupLines(lineage.groups, main_metric),
    ...caveats.map((caveat) => `Caveat: ${caveat}`),
  ].join("\n");
};
