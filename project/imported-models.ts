// Remembers which models came with each imported bundle. A loopback address names another server on each machine, so
// imported replies from such an address may answer only for the bundle's own model, which is known by its name.

import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import { unreadable, userFile, within } from "../base/user-file.ts";
import { type StoreError, storeError } from "../cache/errors.ts";
import { manifestName } from "../cache/gc-roots.ts";
import { participantsOf } from "../manifests/cited.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { readManifest } from "../manifests/manifest-file.ts";
import { readLog, suitesIn } from "../manifests/results.ts";
import type { Model } from "../models/model.ts";
import { isAtLoopback, isFromHelm } from "../models/recorded-reply.ts";
import type { Project } from "./project.ts";

/** It is in the store, beside the replies that it is about. */
const FILE_NAME = "imported-models.jsonl";

const ImportedModel = Schema.Struct({ format: Schema.Literal(1), bundle: Schema.String, name: Schema.String });
type ImportedModel = typeof ImportedModel.Type;

const decodeLine = Schema.decodeUnknownOption(Schema.parseJson(ImportedModel));

const loopbackModelsOf = (manifest: Manifest, bundle: string): ImportedModel[] =>
  participantsOf(manifest)
    .filter(({ model }) => isAtLoopback(model.endpoint))
    .map(({ model: { name } }) => ({ format: 1, bundle, name }));

export const rememberModels = (
  { store }: Project,
  manifest: Manifest,
  bundle: string,
): Effect.Effect<void, StoreError> =>
  attempt(() => {
    // The line break comes first, so that a line which a kill left unfinished spoils no other.
    for (const model of loopbackModelsOf(manifest, bundle))
      appendFileSync(join(store, FILE_NAME), `\n${JSON.stringify(model)}`);
  }, storeError("record an import"));

const remembered = ({ store, cwd }: Project): Effect.Effect<ImportedModel[], InputError> => {
  const file = userFile(join(store, FILE_NAME), cwd);
  return attempt(
    () => (existsSync(file.path) ? readFileSync(file.path, "utf8") : ""),
    (cause) => unreadable(file, cause),
  ).pipe(Effect.map((text) => Arr.getSomes(text.split("\n").map((line) => decodeLine(line)))));
};

/** The first release noted an import only in the suite's log. A log or a manifest that can't be read names no model. */
const logged = ({ results }: Project, known: ReadonlySet<string>): Effect.Effect<ImportedModel[], InputError> =>
  Effect.gen(function* () {
    const found: ImportedModel[] = [];
    for (const suite of yield* suitesIn(results)) {
      const folder = within(results, suite);
      for (const { imported, manifest: id } of yield* Effect.orElseSucceed(readLog(folder), () => [])) {
        if (imported === undefined || known.has(imported)) continue;
        const file = yield* Effect.option(readManifest(within(folder, manifestName(id))));
        if (Option.isSome(file) && !isFromHelm(file.value.manifest.model.endpoint))
          found.push(...loopbackModelsOf(file.value.manifest, imported));
      }
    }
    return found;
  });

/** Gives a function from a model's name to the ids of the bundles that brought a model of that name. */
export const bundlesByModel = (project: Project): Effect.Effect<(name: string) => string[], InputError> =>
  Effect.gen(function* () {
    const models = yield* remembered(project);
    models.push(...(yield* logged(project, new Set(models.map(({ bundle }) => bundle)))));
    return (name: string): string[] =>
      [...new Set(models.filter((model) => model.name === name).map(({ bundle }) => bundle))].sort();
  });

/** Gives a function that tells a model at a loopback address which bundles' replies it may use. */
export const addingBundles = (project: Project): Effect.Effect<(model: Model) => Model, InputError> =>
  Effect.map(bundlesByModel(project), (bundlesOf) => (model: Model): Model => {
    const bundles = isAtLoopback(model.endpoint) ? bundlesOf(model.name) : [];
    return bundles.length > 0 ? { ...model, bundles } : model;
  });
