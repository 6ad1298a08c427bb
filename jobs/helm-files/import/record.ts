// Puts a converted HELM run in the store, so that the ordinary stages can score it. Its files become blobs, and its
// replies and verdicts become ledger entries.

import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { stringify } from "yaml";
import { type InputError, inputError } from "../../../base/errors.ts";
import { isObject, type JsonObject } from "../../../base/json.ts";
import { ignoreWarnings } from "../../../base/warnings.ts";
import { computedMetrics } from "../../../benchmarks/attached.ts";
import { readBenchmark } from "../../../benchmarks/benchmark.ts";
import { Blobs, pathOfBlob } from "../../../cache/blobs.ts";
import { Ledger, type LedgerError } from "../../../cache/ledger.ts";
import * as Records from "../../../cache/records.ts";
import type { Model } from "../../../models/model.ts";
import { listParticipants } from "../../../models/participant.ts";
import { helmEndpoint, importedEntry } from "../../../models/recorded-reply.ts";
import { type Reply, replyOf } from "../../../models/reply.ts";
import { type Request, requestFor, targetOf } from "../../../models/request.ts";
import { questionsAbout } from "../../../stages/annotate/questions.ts";
import { JUDGE_SAMPLING } from "../../../stages/calls.ts";
import { LATEST_EDITION } from "../../../stages/edition.ts";
import type { Prepared } from "../../../stages/graph.ts";
import type { RunSpec } from "../../../stages/run-spec.ts";
import type { ConvertedRun } from "./convert.ts";
import { annotationOf } from "./jury.ts";
import { judgeName } from "./metrics.ts";
import type { RunPart } from "./parts.ts";
import { perturbedIn } from "./perturbed.ts";
import type { HelmRun } from "./read-folder.ts";

const DEFINITION_FILE = "benchmark.yaml";

/**
 * A model that can only replay recorded replies. It has no connection, and its endpoint matches no real server, so its
 * replies never answer a new run. Its `api` serves only to compute request keys.
 */
const recordedModel = (name: string, { identity }: ConvertedRun, extraBody: JsonObject = {}): Model => ({
  name,
  api: "openai-chat",
  wireName: name,
  endpoint: helmEndpoint(identity),
  extraBody,
  allowPrivate: false,
});

/** Stores the converted benchmark's files, and returns the specification of a run that reads them. */
export const storedSpec = (
  { spec, folder }: HelmRun,
  { byInstance }: RunPart,
  converted: ConvertedRun,
): Effect.Effect<RunSpec, InputError | Records.ReadError, Blobs> =>
  Effect.gen(function* () {
    const paths = new Map<string, string>();
    for (const [name, lines] of Object.entries(converted.data)) {
      const blob = yield* Records.write(Stream.fromIterable(Arr.chunksOf(lines, Records.BATCH_SIZE)));
      paths.set(name, yield* pathOfBlob(blob));
    }
    const text = stringify(converted.file, { aliasDuplicateObjects: false, lineWidth: 0 });
    const bytes = Buffer.from(text);
    const path = yield* pathOfBlob(yield* (yield* Blobs).putBytes(bytes));
    const unused = (): Effect.Effect<never, InputError> =>
      inputError({ file: folder.shown }, "it names a file that an import doesn't have.", "Report this.");
    const benchmark = yield* readBenchmark(
      { path, shown: folder.shown, cited: DEFINITION_FILE, bytes, text },
      converted.arguments,
      {
        findData: (name) =>
          Effect.succeed({
            origin: { kind: "file", file: { path: paths.get(name) ?? "", shown: folder.shown } },
            shown: folder.shown,
            cited: name,
          }),
        findJudge: (name) => Effect.succeed(recordedModel(name, converted)),
        findTemplate: unused,
        findSimulated: unused,
        findTool: unused,
        defaultJudges: unused,
        findWording: unused,
        findPlugin: unused,
      },
    );
    // HELM has already applied its stop sequences, so the manifest cites them but they are not applied again.
    const { stop_sequences: stop = [] } = byInstance[0][0].state.request;
    const model = recordedModel(spec.adapter_spec.model, converted, stop.length > 0 ? { stop } : {});
    return {
      benchmark,
      model,
      participants: listParticipants(model, benchmark.jury?.judges),
      metrics: yield* computedMetrics(benchmark, benchmark.metrics, { file: folder.shown }),
      plugged: [],
      maxInstances: undefined,
      sample: "helm",
      edition: LATEST_EDITION,
      trials: byInstance[0].length,
    } satisfies RunSpec;
  }).pipe(Effect.provide(ignoreWarnings));

/** Records each reply and verdict under the key that the stages will ask for. Returns how many were new. */
export const recordReplies = (
  { benchmark, model }: RunSpec,
  prepared: Prepared,
  { byInstance }: RunPart,
  { jury: recorded, identity, perturbations }: ConvertedRun,
): Effect.Effect<number, LedgerError | Records.ReadError, Blobs | Ledger> =>
  Effect.gen(function* () {
    const [ledger, now] = [yield* Ledger, yield* Clock.currentTimeMillis];
    const { jury, name, access, sampling } = benchmark;
    const target = targetOf(model, sampling);
    const exchanges: [Request["key"], Reply][] = [];
    const inOrder = [...byInstance, ...perturbations.flatMap(perturbedIn)];
    const joined = Stream.flatMap(Stream.make(prepared, ...prepared.perturbed), ({ instances, prompts }) =>
      Records.join({ instances: instances.output, prompts: prompts.output }),
    );
    let position = 0;
    yield* Records.forEach(joined, ({ instances: instance, prompts: { text, input } }) => {
      for (const [trial, request] of inOrder[position++]?.entries() ?? []) {
        if (request.reply === undefined) continue;
        exchanges.push([requestFor(target, { prompt: text }, { trial, attempt: 0 }).key, request.reply]);
        if (jury === undefined || recorded === undefined) continue;
        const brief = { ...jury, template: jury.template.text, annotator: null, isConversation: false };
        const judged = { instance, question: text.slice(...input), reply: request.reply.text };
        const prompt = questionsAbout(judged, brief, LATEST_EDITION)[0]?.prompt ?? "";
        for (const [label, verdict] of Object.entries(annotationOf(request, recorded.annotator))) {
          const judge = jury.judges.find((each) => each.name === judgeName(label));
          if (judge === undefined || !isObject(verdict)) continue;
          const { key } = requestFor(targetOf(judge, JUDGE_SAMPLING), { prompt }, { trial: 0, attempt: 0 });
          exchanges.push([key, replyOf([{ outcome: "answered", text: JSON.stringify(verdict) }])]);
        }
      }
    });
    let added = 0;
    for (const [key, reply] of exchanges) {
      if (yield* ledger.find(key)) continue;
      yield* ledger.record({ benchmark: name, access }, importedEntry(key, reply, identity, now));
      added++;
    }
    return added;
  });
