// Rebuilds a run's specification from its manifest and the files that it cites. It reads nothing from the project,
// whose files may have changed since the run.

import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { UserFile } from "../../base/user-file.ts";
import { ignoreWarnings } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import { computedMetrics } from "../../benchmarks/attached.ts";
import { readBenchmark } from "../../benchmarks/benchmark.ts";
import { pluginMetrics } from "../../benchmarks/metric-names.ts";
import { type Blobs, pathOfBlob, readBlob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Model } from "../../models/model.ts";
import { listParticipants } from "../../models/participant.ts";
import type { Sampling } from "../../models/protocol.ts";
import { ownParameters } from "../../models/request.ts";
import { JUDGE_SAMPLING } from "../../stages/calls.ts";
import { type Edition, editionOfFormat } from "../../stages/edition.ts";
import { asHeadToHead } from "../../stages/metric/jury.ts";
import { stabilityScoreKind } from "../../stages/perturbation.ts";
import { type Cited, type RunSpec, speakersOf } from "../../stages/run-spec.ts";
import { nodesOf } from "../cited.ts";
import type { CitedFile, CitedModel, Manifest } from "../manifest.ts";
import { citedPlugins } from "./cited-plugins.ts";

/**
 * Builds a model whose requests have the same bytes, and so the same keys, as the cited model's. It has no connection,
 * so it cannot send them.
 */
const modelFrom = ({ name, api, endpoint, parameters, headers, ...cited }: CitedModel, sampling: Sampling): Model => {
  const wireName = typeof parameters.model === "string" ? parameters.model : name;
  const reasoning = cited.reasoning ?? undefined;
  const own = ownParameters({ api, wireName, reasoning }, sampling);
  const leftOut = Object.keys(own).filter((field) => !Object.hasOwn(parameters, field));
  const added = Object.entries(parameters).filter(([field, value]) => !isDeepStrictEqual(value, own[field]));
  return {
    name,
    api,
    wireName,
    endpoint,
    extraBody: Object.fromEntries([...leftOut.map((field) => [field, null]), ...added]) as JsonObject,
    reasoning,
    allowPrivate: false,
    ...(cited.training && { training: cited.training }),
    salt: cited.salt,
    ...(headers !== null && { headersDigest: headers }),
  };
};

const storedFile = (cited: CitedFile): Effect.Effect<Cited<UserFile>, ReadError, Blobs> =>
  Effect.map(pathOfBlob(cited), (path) => ({ path, shown: cited.file, cited: cited.file }));

export const recordedSpec = (
  manifest: Manifest,
  edition: Edition = editionOfFormat(manifest.format),
): Effect.Effect<RunSpec, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const { jury, sample } = manifest;
    const templates = {
      prompt: yield* storedFile(manifest.prompt),
      "response schema": manifest.response_schema && (yield* storedFile(manifest.response_schema)),
      "judge prompt": jury && (yield* storedFile(jury.prompt)),
    };
    // A bundle may leave a remote source out. The specification needs only its name, and says where to fetch it.
    const data = yield* Effect.forEach(manifest.data, (file) =>
      Effect.catchTag(storedFile(file), "DamagedBlob", () =>
        Effect.succeed({ path: "", shown: file.file, cited: file.file }),
      ),
    );
    const wording = yield* Effect.forEach(manifest.wording ?? [], (file) =>
      Effect.map(readBlob(file), (bytes) => ({ ...file, bytes })),
    );
    const findPlugin = yield* citedPlugins(manifest);
    const notCitedError = (name: string): Effect.Effect<never, InputError> =>
      inputError({ file: manifest.benchmark.file }, `it names ${quoted(name)}.`, "The manifest doesn't cite that.");
    const defined = yield* readBenchmark(yield* storedFile(manifest.benchmark), manifest.arguments ?? {}, {
      findTemplate: (role, written) => (templates[role] ? Effect.succeed(templates[role]) : notCitedError(written)),
      findData: (written, _, position) => {
        const file = data[position];
        return file ? Effect.succeed({ ...file, origin: { kind: "file", file } }) : notCitedError(written);
      },
      findPlugin,
      defaultJudges: () => Effect.succeed(jury?.judges.map(({ name }) => name) ?? []),
      findWording: ({ digest, cited }) => {
        const found = wording.find((file) => file.digest === digest);
        return found ? Effect.succeed(found.bytes) : notCitedError(cited);
      },
      findSimulated: ({ speaker, name, sampling }) => {
        const cited = manifest.simulated?.find((each) => each.speaker === speaker);
        return cited ? Effect.succeed(modelFrom(cited, sampling)) : notCitedError(name ?? speaker);
      },
      findTool: (name) => {
        const cited = manifest.tools?.find(({ parameters }) => parameters.name === name);
        return cited ? Effect.succeed(modelFrom(cited, JUDGE_SAMPLING)) : notCitedError(name);
      },
      findJudge: (name) => {
        const judge = jury?.judges.find((cited) => cited.name === name);
        return judge ? Effect.succeed(modelFrom(judge, JUDGE_SAMPLING)) : notCitedError(name);
      },
    });
    const benchmark = jury?.compares && edition > 2 ? asHeadToHead(defined, jury.compares) : defined;
    if (benchmark.sources.length !== data.length) return yield* notCitedError("other sources");
    const asked = manifest.metrics.filter((name) => !stabilityScoreKind(manifest.stability, name));
    const metrics = yield* computedMetrics(benchmark, [...benchmark.metrics, ...asked], {});
    const model = {
      ...modelFrom(manifest.model, benchmark.sampling),
      choosesAmongOptions: nodesOf(manifest, "options").length > 0,
    };
    const moderator = manifest.moderator && modelFrom(manifest.moderator, JUDGE_SAMPLING);
    return {
      benchmark,
      model,
      participants: listParticipants(model, benchmark.jury?.judges, moderator, speakersOf(benchmark)),
      metrics,
      plugged: yield* pluginMetrics(metrics, findPlugin),
      maxInstances: sample.method === "all" ? undefined : (sample.cap ?? sample.instances),
      sample: sample.method === "all" ? "helm" : sample.method,
      trials: sample.trials,
      summac: edition > 2 ? manifest.summac : undefined,
      edition,
    };
    // Warnings about the benchmark's files are meant for their author, so they are dropped here.
  }).pipe(Effect.provide(ignoreWarnings));
