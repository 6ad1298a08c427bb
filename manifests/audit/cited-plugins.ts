// Loads the plug-ins that a manifest cites. They may be someone else's code, so they run only with the user's consent.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Arr from "effect/Array";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { isOutside, pathFrom } from "../../base/user-file.ts";
import { quoted } from "../../base/wording.ts";
import type { PluginTypes } from "../../benchmarks/plugins/plugins.ts";
import { type FindPlugin, pluginsIn } from "../../benchmarks/plugins/plugins.ts";
import { type Blobs, readBlob } from "../../cache/blobs.ts";
import { storeError } from "../../cache/errors.ts";
import { temporaryFolder } from "../../cache/folder.ts";
import type { ReadError } from "../../cache/records.ts";
import { makePlugin, type Plugin } from "../../stages/plugin.ts";
import type { CitedPlugin, Manifest } from "../manifest.ts";

/**
 * This service is present only if the user passed --run-plugins. The plug-ins import the packages installed in
 * `project`.
 */
export class PluginConsent extends Context.Tag("PluginConsent")<PluginConsent, { readonly project: string }>() {}

const neverCalled = (): never => {
  throw new Error("it was not loaded");
};

/** A plug-in that has what the manifest says about it, but no code. It is enough to read the benchmark's definition. */
const placeholderPlugin = ({ jury }: Manifest, { kind, name, files, packages, range }: CitedPlugin): Plugin => {
  const definitions: Omit<PluginTypes, "benchmark"> = {
    loader: neverCalled,
    tool: { description: "" },
    metric: { ...(range && { range }), score: neverCalled },
    annotator: { criteria: jury?.criteria ?? [], prompt: neverCalled, read: neverCalled },
  };
  const named = Arr.map(files, ({ file }) => ({
    path: file,
    shown: file,
    cited: file,
    bytes: Buffer.alloc(0),
    text: "",
  }));
  return makePlugin<unknown>({ kind, name, packages, files: named }, definitions[kind]);
};

/** A tool's results are replayed, so its module is never loaded. Its files are read only to be cited again. */
const withFiles = (plugin: Plugin, { files }: CitedPlugin): Effect.Effect<Plugin, ReadError, Blobs> =>
  Effect.map(
    Effect.forEach(files, (file) => readBlob(file)),
    (contents) => ({
      ...plugin,
      files: Arr.map(plugin.files, (file, index) => ({ ...file, bytes: contents[index] ?? file.bytes })),
    }),
  );

/** The project is nested in the temporary folder, because a plug-in may import files from above the project. */
const PROJECT_SUBFOLDER = "a/b/c/project";

const loadPlugin = (cited: CitedPlugin, packagesFrom: string): Effect.Effect<Plugin, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const folder = yield* temporaryFolder();
    const root = join(folder, PROJECT_SUBFOLDER);
    for (const file of cited.files) {
      const [path, bytes] = [join(root, file.file), yield* readBlob(file)];
      if (isOutside(pathFrom(folder, path)))
        return yield* inputError({ file: file.file }, "it is too far from the project's folder.", "It can't be run.");
      yield* attempt(() => {
        for (const each of [root, dirname(path)]) mkdirSync(each, { recursive: true });
        writeFileSync(path, bytes);
      }, storeError("write a plug-in"));
    }
    const plugins = yield* pluginsIn({ root, cwd: root, packagesFrom }, [{ pattern: cited.files[0].file, place: {} }]);
    return yield* plugins.find(cited.kind, cited.name, {});
  }).pipe(Effect.scoped);

export const citedPlugins = (manifest: Manifest): Effect.Effect<FindPlugin, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const consent = Option.getOrUndefined(yield* Effect.serviceOption(PluginConsent));
    const plugins = yield* Effect.forEach(manifest.plugins ?? [], (cited) => {
      const placeholder = placeholderPlugin(manifest, cited);
      if (cited.kind === "tool") return withFiles(placeholder, cited);
      return consent ? loadPlugin(cited, consent.project) : Effect.succeed(placeholder);
    });
    return ((kind, name, place): Effect.Effect<Plugin, InputError> => {
      const found = plugins.find((plugin) => plugin.kind === kind && plugin.name === name);
      return found
        ? Effect.succeed(found)
        : inputError(place, `it names the ${kind} ${quoted(name)}.`, "The manifest doesn't cite that.");
    }) as FindPlugin;
  });
