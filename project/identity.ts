// Checks that each model's identity tells it from other models. Two models with one identity share their recorded
// replies, so one would be scored on the other's.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { within } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { listed, quoted } from "../base/wording.ts";
import { manifestName } from "../cache/gc-roots.ts";
import { readManifest } from "../manifests/manifest-file.ts";
import { type LogLine, suitesIn } from "../manifests/results.ts";
import type { Model } from "../models/model.ts";
import { isFromHelm } from "../models/recorded-reply.ts";
import { isSecretHeader, targetOf } from "../models/request.ts";
import { JUDGE_SAMPLING } from "../stages/calls.ts";
import type { RunSpec } from "../stages/run-spec.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";
import { fillRevision, literalRevision } from "./revision.ts";

type Check = Effect.Effect<void, InputError, Warnings>;

const placeOf = ({ file }: Project, { name }: Model, key: string): Place => file?.placeOf("models", name, key) ?? {};

const checkRevision = (project: Project, model: Model): Check => {
  const written = model.writtenRevision ?? "";
  const { unfilled } = fillRevision(written, project.env);
  if (unfilled.length === 0) return Effect.void;
  return inputError(
    placeOf(project, model, "revision"),
    `the revision of ${model.name} has ${listed(unfilled)}, which is not a variable that is set.`,
    `Set it, and write it as \${NAME}. To keep replies that were recorded under the text itself, write ${quoted(literalRevision(written))}.`,
  );
};

/** A placeholder in another key is sent as it is, so it too would stay the same when its variable changes. */
const placeholderNotes = ({ name, wireName, connection, extraBody }: Model): string[] =>
  Object.entries({
    model: wireName,
    base_url: connection?.baseUrl,
    headers: connection?.headers,
    extra_body: extraBody,
  })
    .filter(([, value]) => /\$(\{|%7B)\w+(\}|%7D)/.test(JSON.stringify(value ?? "")))
    .map(([key]) => `${name}: its "${key}" is used as it is written. Variables are filled in only in "revision".`);

/** The headers in which providers take their own keys. Any other secret header is likely to be a gateway's. */
const PLAIN_KEY_HEADERS = ["authorization", "api-key", "x-api-key", "x-goog-api-key"];

const secretHeaderNotes = ({ name, connection, endpoint }: Model): string[] =>
  [...Object.keys(connection?.headers ?? {}), connection?.keyHeader ?? ""]
    .filter((header) => isSecretHeader(header) && !PLAIN_KEY_HEADERS.includes(header))
    .filter(() => !("revision" in endpoint))
    .map(
      (header) =>
        `${name}: the header ${header} is a secret, so it is not part of the model's identity, and recorded replies are reused when it changes. If it chooses the provider or the model, set a "revision" and change the two together.`,
    );

const shareIdentity = (one: Model, other: Model): boolean =>
  isDeepStrictEqual(one.endpoint, other.endpoint) &&
  isDeepStrictEqual(targetOf(one, JUDGE_SAMPLING), targetOf(other, JUDGE_SAMPLING));

/** What two models with one identity differ in, if it can make them different models. */
const differenceOf = ({ connection: one }: Model, { connection: other }: Model): "servers" | "headers" | undefined => {
  if (one === undefined || other === undefined) return undefined;
  if (one.baseUrl !== other.baseUrl) return "servers";
  return isDeepStrictEqual(one.headers, other.headers) ? undefined : "headers";
};

const checkPair = (project: Project, pair: readonly [Model, Model], sharedBenchmark: string | undefined): Check => {
  const difference = differenceOf(...pair);
  const names = listed(pair.map(({ name }) => name).sort());
  const problem = `${names} have different ${difference === "servers" ? "servers" : "secret headers"} but the same identity, so each is given the other's recorded replies.`;
  const fix = `Unless they are the same model, give each its own "revision" in ${PROJECT_FILE}.`;
  if (difference === undefined) return Effect.void;
  if (difference === "headers" || sharedBenchmark === undefined) return warn(`${problem} ${fix}`);
  return inputError(
    placeOf(project, pair[0], "revision"),
    problem,
    `Both are to be scored on ${sharedBenchmark}. Give each its own "revision", or keep one entry if they are the same model.`,
  );
};

/**
 * A revision hides the server, so an entry that replaces another can inherit its replies. This is only a warning, because
 * a manifest doesn't say where the server was, and so a replaced entry looks the same as a renamed one.
 */
const checkReplaced = ({ results }: Project, used: readonly Model[], undeclared: readonly LogLine[]): Check =>
  Effect.gen(function* () {
    const served = used.filter(
      ({ endpoint, connection }) => connection && "revision" in endpoint && !isFromHelm(endpoint),
    );
    if (served.length === 0 || undeclared.length === 0) return;
    const suites = (yield* suitesIn(results)).map((name) => within(results, name));
    // Each name's latest result stands for it, so that a long log costs little to check.
    for (const line of new Map(undeclared.map((each) => [each.model, each])).values()) {
      const copies = suites.map((suite) => readManifest(within(suite, manifestName(line.manifest))));
      const file = yield* Effect.option(Effect.firstSuccessOf(copies));
      if (Option.isNone(file)) continue;
      const earlier = file.value.manifest.model;
      for (const model of served) {
        const { api, endpoint, parameters } = targetOf(model, JUDGE_SAMPLING);
        const theirs = [earlier.api, earlier.endpoint, JSON.stringify(earlier.parameters.model)];
        if (isDeepStrictEqual([api, endpoint, parameters.model], theirs))
          yield* warn(
            `${model.name} has the same "model" and "revision" as ${line.model}, which has a logged result and is not declared, so it is given that model's recorded replies. That is right if you renamed it. If it is another model, give it its own "revision" in ${PROJECT_FILE}.`,
          );
      }
    }
  });

/** A result in the suite's log counts as a run, since the two models would be ranked side by side all the same. */
export const checkIdentities = (project: Project, runs: readonly RunSpec[], log: readonly LogLine[]): Check =>
  Effect.gen(function* () {
    const used = new Map(runs.flatMap(({ participants }) => participants.map(({ model }) => [model.name, model])));
    const known = [...new Map([...project.models, ...used]).values()];
    const benchmarksOf = ({ name }: Model): string[] =>
      runs.filter(({ model }) => model.name === name).map(({ benchmark }) => benchmark.name);
    for (const model of used.values()) {
      yield* checkRevision(project, model);
      yield* Effect.forEach([...placeholderNotes(model), ...secretHeaderNotes(model)], warn);
      for (const other of known.filter((each) => each.name !== model.name && shareIdentity(model, each))) {
        const logged = log.filter((line) => line.model === other.name).map(({ benchmark }) => benchmark);
        const theirs = new Set([...benchmarksOf(other), ...logged]);
        const shared = benchmarksOf(model).find((benchmark) => theirs.has(benchmark));
        yield* checkPair(project, [model, other], shared);
      }
    }
    const undeclared = log.filter(({ model, withdrawn }) => !withdrawn && !known.some(({ name }) => name === model));
    yield* checkReplaced(project, [...used.values()], undeclared);
  });
