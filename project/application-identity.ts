// Gives an application its identity: the digests of its code and of the files that it depends on. An edit to any of
// them makes it another model, whose replies are asked for again.
import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt, inputErrorOr } from "../base/attempt.ts";
import { type InputError, inputError, messageOf, type Place } from "../base/errors.ts";
import { signatureOf } from "../base/file-reading.ts";
import { isFile, isOutside, pathFrom, userFile } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { listed, quoted } from "../base/wording.ts";
import { similarFile } from "../benchmarks/find-files.ts";
import { digestOfFile } from "../cache/blobs.ts";
import { digestOf, digestOfJson } from "../cache/digest.ts";
import type { DeclaredApplication, Launch } from "../models/applications/application.ts";
import type { Model } from "../models/model.ts";
import { namesToPack } from "../stages/download/local-files.ts";
import type { Project } from "./project.ts";
import { withPythonImports } from "./python-imports.ts";

/** Each part of an identity, under the name that `status` and `diff` show when it changes. */
type Parts = Record<string, string>;

interface Code {
  readonly launch: Launch;
  readonly parts: Parts;
  /** The files that are read only when it starts. */
  readonly scripts: readonly string[];
}

/** Other arguments that name files are left out, because the program may write to them. */
const SCRIPT = /\.(py|[cm]?[jt]s|sh|rb|r|jl|pl|php|jar)$/i;

const commandCode = ({ root }: Project, command: readonly [string, ...string[]]): Code => {
  const isInProject = (path: string): boolean => !isOutside(pathFrom(realpathSync(root), realpathSync(path)));
  const scripts = command.flatMap((word, index) => {
    const path = resolve(root, word);
    const isOwnProgram = (): boolean => index === 0 && word.includes("/") && isInProject(path);
    if (!isFile(path) || !(SCRIPT.test(word) || isOwnProgram())) return [];
    return (word.endsWith(".py") ? withPythonImports(path) : [path]).map((each) => pathFrom(root, each));
  });
  // An argument may be a secret or a path on this machine, so manifests cite only a digest.
  return { launch: { command }, parts: { command: digestOfJson(command) }, scripts };
};

const functionCode = ({ root, cwd }: Project, module: string, place: Place): Effect.Effect<Code, InputError> =>
  Effect.gen(function* () {
    const file = userFile(resolve(root, module), cwd);
    if (!isFile(file.path)) {
      const fix = similarFile(file.path) ?? "Give its path from the project's folder.";
      return yield* inputError(place, `there is no file ${file.shown}.`, fix);
    }
    const { compileModule } = yield* Effect.promise(() => import("../benchmarks/plugins/module.ts"));
    const { code, files, packages } = yield* compileModule(file, { root, cwd }, "application");
    const parts = {
      ...Object.fromEntries(files.map(({ cited, bytes }) => [cited, digestOf(bytes)])),
      module: files[0].cited,
      ...(packages.length > 0 && { packages: packages.join(", ") }),
    };
    return { launch: { code }, parts, scripts: [] };
  });

/** The files that a file's name, a folder's name or a glob stands for. Python writes `__pycache__` as it runs. */
const filesOf = ({ root, store }: Project, pattern: string): string[] => {
  const path = resolve(root, pattern);
  if (isFile(path)) return [pattern];
  const names = existsSync(path) ? namesToPack(path, "**", store).map((name) => `${pattern}/${name}`) : undefined;
  return (names ?? namesToPack(root, pattern, store)).filter((name) => !name.includes("__pycache__/")).sort();
};

/** A pattern's files share one digest, so that manifests stay small and don't list the files' names. */
const digestOfFiles = (project: Project, pattern: string, place: Place): string => {
  const names = filesOf(project, pattern);
  if (names.length === 0)
    throw inputError(place, `no file matches ${quoted(pattern)}.`, "Give its path from the project's folder.");
  const digests = names.map((name) => [name, digestOfFile(resolve(project.root, name))] as const);
  return digests[0]?.[0] === pattern ? digests[0][1] : digestOfJson(digests);
};

/** A folder may have the name of another part of the identity, and must not take its place. */
const partName = (pattern: string): string =>
  ["module", "command", "packages", "revision"].includes(pattern) ? `./${pattern}` : pattern;

const signaturesOf = (project: Project, patterns: readonly string[]): string =>
  patterns
    .flatMap((pattern) => filesOf(project, pattern))
    .map((name) => statSync(resolve(project.root, name), { bigint: true, throwIfNoEntry: false }))
    .map((stats) => stats && signatureOf(stats))
    .join("\n");

const unreadable = (place: Place): ((cause: unknown) => InputError) =>
  inputErrorOr((cause) => inputError(place, `its files can't be read (${messageOf(cause)}).`, "Check them."));

const identify = (
  project: Project,
  model: Model,
  { entry, dependsOn, limits }: DeclaredApplication,
): Effect.Effect<Model, InputError, Warnings> =>
  Effect.gen(function* () {
    const placeOf = (key: string): Place => project.file?.placeOf("models", model.name, key) ?? {};
    const { launch, parts, scripts } =
      "module" in entry
        ? yield* functionCode(project, entry.module, placeOf("module"))
        : yield* attempt(() => commandCode(project, entry.command), unreadable(placeOf("command")));
    const declared = "application" in model.endpoint ? model.endpoint.application : {};
    if ("command" in entry && dependsOn.length === 0 && declared.revision === undefined)
      yield* warn(
        `${model.name} is run again only if ${listed(["its command", ...scripts])} change${scripts.length > 0 ? "" : "s"}. List the files that it reads under "depends_on", or give it a "revision".`,
      );
    const [patterns, place] = [[...new Set([...scripts, ...dependsOn])], placeOf("depends_on")];
    const { signatures, digests } = yield* attempt(
      () => ({
        signatures: signaturesOf(project, patterns),
        digests: Object.fromEntries(
          patterns.map((pattern) => [partName(pattern), digestOfFiles(project, pattern, place)]),
        ),
      }),
      unreadable(place),
    );
    const hasChanged = (): boolean => signaturesOf(project, patterns) !== signatures;
    return {
      ...model,
      endpoint: { application: { ...digests, ...parts, ...declared } },
      application: { launch, folder: project.root, limits, hasChanged },
    };
  });

/** One command sees one version of an application, however many runs use it. */
const identified = new WeakMap<DeclaredApplication, Model>();

export const withIdentity = (
  project: Project,
  model: Model,
  declared: DeclaredApplication,
): Effect.Effect<Model, InputError, Warnings> =>
  Effect.suspend(() => {
    const known = identified.get(declared);
    if (known?.name === model.name) return Effect.succeed(known);
    return Effect.tap(identify(project, model, declared), (made) => identified.set(declared, made));
  });
