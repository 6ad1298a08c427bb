// Writes down an evaluated graph as a manifest.

import * as Arr from "effect/Array";
import * as Rec from "effect/Record";
import { oncePerObject, sortedEntries } from "../base/collections.ts";
import { withoutQuotes } from "../base/withheld.ts";
import { blobOf } from "../cache/blobs.ts";
import type { BlobDigest } from "../cache/digest.ts";
import type { Model } from "../models/model.ts";
import { inRole, type Participant, type Role } from "../models/participant.ts";
import type { Sampling } from "../models/protocol.ts";
import { targetOf } from "../models/request.ts";
import type { ReleaseInfo } from "../pipeline/release.ts";
import type { Counted, ReplyCounts } from "../stages/calls.ts";
import { samplingFor } from "../stages/calls.ts";
import type { Evaluated, Prepared } from "../stages/graph.ts";
import { JURY_SCORE } from "../stages/metric/jury.ts";
import { rangeOf } from "../stages/metric/plugin.ts";
import {
  type Benchmark,
  idFieldsOf,
  pluginsOf,
  type RunSpec,
  sourcesFor,
  type WordingFile,
} from "../stages/run-spec.ts";
import { caveatsOf } from "./caveats.ts";
import type { Inputs, ModelInputs } from "./inputs.ts";
import type { CitedFile, CitedModel, CitedPlugin, Manifest } from "./manifest.ts";

interface NameParts {
  readonly benchmark: { readonly name: string };
  readonly model: { readonly name: string };
  readonly arguments?: Inputs["arguments"];
  readonly sample: Pick<Inputs["sample"], "instances" | "rows" | "cap">;
}

/** The sample size is in the name only if it leaves rows out. So a small trial run never replaces the full one. */
export const runName = ({ benchmark, model, sample, arguments: own }: NameParts): string => {
  const given = {
    ...own,
    ...(sample.instances < sample.rows && { max_eval_instances: String(sample.cap ?? sample.instances) }),
    model: model.name,
  };
  return `${benchmark.name}:${sortedEntries(given)
    .map(([name, value]) => `${name}=${value}`)
    .join(",")}`;
};

/** Attached ratings often cover only some instances, and no rerun supplies the rest. So their gaps count only in the main metric. */
export const statusOf = ({
  scores,
  main_metric,
  attached = [],
}: Pick<Manifest, "scores" | "main_metric" | "attached">): Manifest["status"] => {
  const isRating = (name: string): boolean => name !== main_metric && attached.some(({ metric }) => metric === name);
  const isWhole = Object.entries(scores).every(([name, { missing }]) => missing === 0 || isRating(name));
  return isWhole && scores[main_metric]?.n !== 0 ? "complete" : "incomplete";
};

const citeFile = oncePerObject(({ cited, bytes }: WordingFile): CitedFile => ({ file: cited, ...blobOf(bytes) }));

const citeModel = (model: Model, sampling: Sampling): ModelInputs => {
  const { parameters, headers, ...target } = targetOf(model, sampling);
  return {
    name: model.name,
    ...target,
    parameters: Rec.map(parameters, (json): unknown => JSON.parse(json)),
    reasoning: model.reasoning ?? null,
    headers: headers as BlobDigest | null,
    ...(model.training && { training: model.training }),
  };
};

const citeParticipant = ({ benchmark }: RunSpec, participant: Participant): ModelInputs =>
  citeModel(participant.model, samplingFor(participant, benchmark));

/** The fields `simulated` and `tools`, which only a run with such participants has. */
const citeSpeakers = <Each extends Participant, Cited>(
  participants: readonly Each[],
  cite: (each: Each) => Cited,
): Partial<Record<"simulated" | "tools", (Cited & { speaker: string })[]>> => {
  const citeRole = (role: Role): (Cited & { speaker: string })[] =>
    inRole(participants, role).map((each) => ({ speaker: each.speaker ?? "", ...cite(each) }));
  const [simulated, tools] = [citeRole("simulated"), citeRole("tool")];
  return { ...(simulated.length > 0 && { simulated }), ...(tools.length > 0 && { tools }) };
};

const withReplies = (model: ModelInputs, { served, outcomes, tokens }: ReplyCounts): CitedModel => ({
  ...model,
  served,
  outcomes,
  tokens,
});

const citePlugins = (spec: RunSpec): CitedPlugin[] =>
  pluginsOf(spec).map((plugin) => {
    const { kind, name, files, packages } = plugin;
    const metric = spec.plugged.find((each) => each === plugin);
    return {
      kind,
      name,
      files: Arr.map(files, citeFile),
      packages,
      ...(metric && { range: rangeOf(metric.declared) }),
    };
  });

const citeData = ({ sources, access }: Benchmark, { data, rows, examples }: Prepared): Manifest["data"] =>
  Arr.map(sources, ({ cited, part: { label } }, index) => {
    const { output, facts } = data[index] as Prepared["data"][number];
    // These findings quote the names of keys and sheets, which are text from the data.
    const inferred = (rows.facts.inferred[label] ?? examples?.facts.inferred[label] ?? []).map((finding) =>
      access === "public" ? finding : withoutQuotes(finding),
    );
    return { file: cited, ...output, ...(facts.commit !== null && { commit: facts.commit }), inferred };
  });

/** The inputs that are known before the data is read. Its metrics are those asked for, as a later release may add to a family. */
export const describeSettings = (spec: RunSpec): Omit<Inputs, "data" | "sample"> => {
  const { benchmark } = spec;
  const { jury } = benchmark;
  const plugins = citePlugins(spec);
  const citeRole = (role: Role): ModelInputs[] =>
    inRole(spec.participants, role).map((each) => citeParticipant(spec, each));
  const [moderator] = citeRole("moderator");
  return {
    benchmark: { name: benchmark.name, access: benchmark.access, ...citeFile(benchmark.file) },
    ...(Object.keys(benchmark.arguments).length > 0 && { arguments: benchmark.arguments }),
    prompt: citeFile(benchmark.template),
    ...(benchmark.responseSchema && { response_schema: citeFile(benchmark.responseSchema) }),
    ...(benchmark.wording.length > 0 && { wording: benchmark.wording.map(citeFile) }),
    ...(plugins.length > 0 && { plugins }),
    model: citeModel(spec.model, benchmark.sampling),
    ...citeSpeakers(spec.participants, (each) => citeParticipant(spec, each)),
    jury: jury
      ? {
          prompt: citeFile(jury.template),
          criteria: jury.rubric.map(({ criterion }) => criterion),
          ...(jury.metric !== JURY_SCORE && { metric: jury.metric }),
          ...(jury.dimensions.length > 0 && { dimensions: jury.dimensions }),
          ...(jury.checklist && { checklist: true as const }),
          ...(jury.compares && { compares: jury.compares }),
          ...(jury.yesNo && { yes_no: { read: jury.yesNo.read, extracts: jury.yesNo.extractPrompt !== null } }),
          scale: jury.scale,
          quorum: jury.quorum,
          judges: citeRole("judge"),
        }
      : null,
    ...(moderator && { moderator }),
    ...(spec.summac && { summac: { model: spec.summac.model } }),
    metrics: spec.metrics,
  };
};

export const describeInputs = (spec: RunSpec, prepared: Prepared): Inputs => {
  const { benchmark, trials } = spec;
  const { rows, count } = prepared;
  return {
    ...describeSettings(spec),
    data: citeData(benchmark, prepared),
    sample: {
      method: count < rows.facts.rows ? spec.sample : "all",
      rows: rows.facts.rows,
      instances: count,
      ...(prepared.sharedCap !== undefined && { cap: prepared.sharedCap }),
      trials,
      completions: benchmark.sampling.completions,
    },
  };
};

export const describe = (spec: RunSpec, run: Evaluated, titer: ReleaseInfo): Manifest => {
  const { benchmark } = spec;
  const { mapping, split, fewShot } = benchmark;
  const idFields = idFieldsOf(spec);
  const { moderator: _moderator, simulated: _simulated, tools: _tools, ...inputs } = describeInputs(spec, run);
  const citeCalled = (called: Counted): CitedModel =>
    withReplies(citeParticipant(spec, called), called.node.facts.replies);
  const [moderator] = inRole(run.verdicts, "moderator").map(citeCalled);
  const judges = inRole(run.verdicts, "judge").map((judge) => {
    const { valid, invalid, unanswered } = judge.node.facts.verdicts;
    return { ...citeCalled(judge), verdicts: { valid, invalid, unanswered } };
  });
  const [main] = benchmark.metrics;
  const scores = Object.entries(run.summary.facts).sort(([a], [b]) => Number(b === main) - Number(a === main));
  const attached = benchmark.attached.map(({ metric, source, file, range }) => ({
    metric,
    source,
    file: sourcesFor(benchmark, "attached")[file]?.cited ?? "",
    ...(range && { range }),
  }));
  return {
    ...inputs,
    format: spec.edition,
    name: runName(inputs),
    status: statusOf({ scores: run.summary.facts, main_metric: main, attached }),
    titer,
    about: benchmark.about,
    ...(mapping.task && { task: mapping.task }),
    ...(split !== null && { split }),
    ...(idFields.length > 0 && { id_fields: idFields }),
    ...(fewShot && { examples: fewShot }),
    ...(run.media && { media: run.media.facts }),
    model: citeCalled(run.replies),
    ...citeSpeakers(run.replies.others, citeCalled),
    jury: inputs.jury && { ...inputs.jury, judges },
    ...(moderator && { moderator }),
    ...(attached.length > 0 && { attached }),
    ...(run.measured !== undefined && {
      stability: {
        metric: run.measured,
        perturbations: run.branches.map(({ perturbation: { label, settings }, count }) => ({
          label,
          name: settings.name,
          changed: count,
        })),
      },
    }),
    main_metric: main,
    metrics: scores.map(([metric]) => metric),
    scores: Object.fromEntries(scores),
    ...(run.answers && { answers: run.answers }),
    ...(run.confusion && { confusion: { labels: mapping.labels ?? [], counts: run.confusion } }),
    ...(run.classified && { classes: run.classified.classes }),
    caveats: caveatsOf(spec, run),
    nodes: run.nodes.map(({ label, ingredients, output, under }) => ({
      node: label,
      stage: ingredients.stage,
      ...(under !== undefined && { under }),
      inputs: Object.fromEntries(sortedEntries(ingredients.inputs)),
      output,
    })),
  };
};
