// Rebuilds a run from its manifest and the files that it cites, with no help from a project.

import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import type { JsonObject } from "../../base/json.ts";
import { noNotes } from "../../base/notes.ts";
import type { UserFile } from "../../base/user-file.ts";
import { quoted } from "../../base/wording.ts";
import { computedAmong } from "../../benchmarks/attached.ts";
import { readBenchmark } from "../../benchmarks/benchmark.ts";
import { pluggedAmong } from "../../benchmarks/metric-names.ts";
import { type Blobs, pathOfBlob, readBlob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Model } from "../../models/model.ts";
import { listParticipants } from "../../models/participant.ts";
import type { Sampling } from "../../models/protocol.ts";
import { ownParameters } from "../../models/request.ts";
import { JUDGE_SAMPLING } from "../../stages/annotate/annotate.ts";
import type { Cited, RunSpec } from "../../stages/run-spec.ts";
import { nodesOf } from "../cited.ts";
import type { CitedFile, CitedModel, Manifest } from "../manifest.ts";
import { citedPlugins } from "./cited-plugins.ts";

/** A model whose requests have the bytes that the cited one's had. It has no connection, so none can be sent. */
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

const stored = (cited: CitedFile): Effect.Effect<Cited<UserFile>, ReadError, Blobs> =>
  Effect.map(pathOfBlob(cited), (path) => ({ path, shown: cited.file, cited: cited.file }));

export const recordedSpec = (manifest: Manifest): Effect.Effect<RunSpec, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const { jury, sample } = manifest;
    const templates = { prompt: yield* stored(manifest.prompt), "judge prompt": jury && (yield* stored(jury.prompt)) };
    const data = yield* Effect.forEach(manifest.data, stored);
    const wording = yield* Effect.forEach(manifest.wording ?? [], (file) =>
      Effect.map(readBlob(file), (bytes) => ({ ...file, bytes })),
    );
    const findPlugin = yield* citedPlugins(manifest);
    const uncited = (name: string): Effect.Effect<never, InputError> =>
      inputError({ file: manifest.benchmark.file }, `it names ${quoted(name)}.`, "The manifest doesn't cite that.");
    const benchmark = yield* readBenchmark(yield* stored(manifest.benchmark), manifest.arguments ?? {}, {
      findTemplate: (role, written) => (templates[role] ? Effect.succeed(templates[role]) : uncited(written)),
      findData: (written, _, position) => {
        const file = data[position];
        return file ? Effect.succeed({ ...file, origin: { kind: "file", file } }) : uncited(written);
      },
      findPlugin,
      defaultJudges: () => Effect.succeed(jury?.judges.map(({ name }) => name) ?? []),
      findWording: ({ digest, cited }) => {
        const found = wording.find((file) => file.digest === digest);
        return found ? Effect.succeed(found.bytes) : uncited(cited);
      },
      findJudge: (name) => {
        const judge = jury?.judges.find((cited) => cited.name === name);
        return judge ? Effect.succeed(modelFrom(judge, JUDGE_SAMPLING)) : uncited(name);
      },
    });
    if (benchmark.sources.length !== data.length) return yield* uncited("other sources");
    const metrics = yield* computedAmong(benchmark, [...benchmark.metrics, ...manifest.metrics], {});
    const model = {
      ...modelFrom(manifest.model, benchmark.sampling),
      choosesAmongOptions: nodesOf(manifest, "options").length > 0,
    };
    const moderator = manifest.moderator && modelFrom(manifest.moderator, JUDGE_SAMPLING);
    return {
      benchmark,
      model,
      participants: listParticipants(model, benchmark.jury?.judges, moderator),
      metrics,
      plugged: yield* pluggedAmong(metrics, findPlugin),
      maxInstances: sample.method === "all" ? undefined : (sample.cap ?? sample.instances),
      sample: sample.method === "all" ? "helm" : sample.method,
      trials: sample.trials,
    };
    // Warnings about the files were for whoever wrote them.
  }).pipe(Effect.provide(noNotes));
