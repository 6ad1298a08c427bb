// Gives the benchmark of a Python run spec. Python builds it once: the store remembers the result together with all that
// it was seen to depend on, and the lock file pins its instances.
import { createReadStream, existsSync, mkdirSync, rmSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { stringify } from "yaml";
import { attempt } from "../base/attempt.ts";
import { InputError, inputError, type Place } from "../base/errors.ts";
import { openOnFirstRead } from "../base/file-reading.ts";
import { userFile } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { withholding } from "../base/withheld.ts";
import { type Arguments, namingArguments } from "../benchmarks/arguments.ts";
import { type Definition, fileDefinition, type ScenarioLocation } from "../benchmarks/definition.ts";
import { buildScenario, SCENARIO_SCRIPT, type ScenarioCall, scenarioKeys } from "../benchmarks/python/bridge.ts";
import { type Dependency, digestOfDependencies, firstChanged, observe } from "../benchmarks/python/dependencies.ts";
import type { FoundData } from "../benchmarks/resolver.ts";
import { Actions } from "../cache/actions.ts";
import { type Blob, Blobs, blobOf, pathOfBlob, readBlob } from "../cache/blobs.ts";
import { type ActionKey, digestOfJson, shortId } from "../cache/digest.ts";
import { storeWriteError } from "../cache/errors.ts";
import { isStore } from "../cache/folder.ts";
import type { ReadError } from "../cache/records.ts";
import { type Store, withStore } from "../cache/store.ts";
import { Writer } from "../cache/writer.ts";
import { pinSources, readSourcePins } from "../manifests/lock.ts";
import { retryingAfterDamage } from "../pipeline/engine.ts";
import { FROM_PYTHON } from "../stages/run-spec.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";

/** What the store remembers of a scenario. It is in the index, so its text is kept in blobs. */
type Remembered = {
  /** The benchmark file. It is the one that manifests cite, so gc keeps it for as long as they need it. */
  readonly file: Blob;
  readonly rows: Blob;
  /** The name of its pin in the lock file. */
  readonly pin: string;
  readonly dependencies: readonly Dependency[];
};

interface ScenarioRequest {
  readonly arguments: Arguments;
  readonly folder: string;
  readonly place: Place;
}

type InStore<A> = Effect.Effect<A, InputError | ReadError, Store | Warnings>;

const REMEMBERED_FORMAT = 1;

const keyOf = (subject: object): ActionKey =>
  digestOfJson(["python scenario", REMEMBERED_FORMAT, JSON.stringify(subject)]) as ActionKey;

const recall = (key: ActionKey): InStore<Remembered | undefined> =>
  Effect.gen(function* () {
    const [actions, blobs] = yield* Effect.all([Actions, Blobs]);
    const known = (yield* actions.find(key))?.facts as Remembered | undefined;
    return known && (yield* blobs.has(known.file)) ? known : undefined;
  });

/** Gives the benchmark file with today's name and access, which are its first lines and don't come from Python. */
const withAccess = (file: Blob, { scenario: name, access }: ScenarioLocation): InStore<string> =>
  Effect.map(readBlob(file), (bytes) =>
    bytes.toString().replace(/^(name: .*\n)?(access: .*\n)?/, () => stringify({ name, access })),
  );

/** The run as its name gives it, like "triage:ward=icu". */
const variantOf = (name: string, given: Arguments): string =>
  [name, Object.entries(namingArguments(given)).map((pair) => pair.join("="))].filter(({ length }) => length).join(":");

const build = (project: Project, call: ScenarioCall, place: Place): InStore<Remembered> =>
  Effect.gen(function* () {
    const { cwd, env, python } = project;
    const absent = call.plugins.find((plugin) => isAbsolute(plugin) && !existsSync(plugin));
    if (absent !== undefined)
      return yield* inputError(place, `there is no plug-in ${userFile(absent, cwd).shown}.`, "Correct its path.");
    const [blobs, writer] = yield* Effect.all([Blobs, Writer]);
    // Downloads and rows are written inside the store, so that private text is copied nowhere else.
    const scratch = yield* Effect.acquireRelease(attempt(writer.scratchFile, storeWriteError), (path) =>
      Effect.sync(() => rmSync(path, { recursive: true, force: true })),
    );
    yield* attempt(() => mkdirSync(scratch), storeWriteError);
    const rows = join(scratch, "rows");
    const once = Effect.gen(function* () {
      const started = yield* Clock.currentTimeMillis;
      const built = yield* buildScenario(call, { place, cwd, env, offline: !!python.flags.offline, scratch, rows });
      return { built, ...observe(built, env, started, yield* Clock.currentTimeMillis) };
    });
    const first = yield* once;
    const { built, dependencies, wasSteady } = first.wasSteady ? first : yield* once;
    if (!wasSteady)
      return yield* inputError(place, "its files keep changing while Python reads them.", "Run again when they don't.");

    const states = new Map(dependencies.map(({ name, state }) => [name, state]));
    const modules = Object.entries(built.modules).map(([name, path]) => [name, states.get(path) ?? ""] as const);
    const keys = scenarioKeys(built, namingArguments(call.arguments), Object.fromEntries(modules.sort()));
    const content = openOnFirstRead(() => createReadStream(rows));
    return {
      file: yield* blobs.putBytes(Buffer.from(stringify(keys, { aliasDuplicateObjects: false, lineWidth: 0 }))),
      rows: yield* blobs.put(Stream.fromAsyncIterable(content, storeWriteError)),
      pin: `python:${variantOf(call.name, call.arguments)}@${shortId(digestOfDependencies(dependencies, built))}`,
      dependencies,
    };
  }).pipe(Effect.scoped);

/**
 * An edit gives the pin another name, so it needs no consent. Other instances under the same name come from something
 * that can't be watched, such as a download.
 */
const keepPinned = ({ lock, python: { flags } }: Project, { pin, rows }: Remembered, place: Place): InStore<void> =>
  Effect.gen(function* () {
    const pinned = (yield* readSourcePins(lock))[pin];
    if (pinned?.digest === rows.digest) return;
    if (pinned && !flags.updateSources)
      return yield* inputError(
        place,
        `${pin} gives other instances than ${lock.shown} pins, although its code, its files and HELM are the same.`,
        "Something that it downloads may have changed. To accept that, pass --update-sources.",
      );
    if (flags.locked || flags.shard) return;
    if (pinned) yield* warn(`${pin} gives other instances than before, and is pinned anew.`);
    yield* pinSources(lock, { [pin]: rows });
  });

/** `isOutdated` is true only for a command that looks, which can't ask Python what an edit has changed. */
const obtain = (
  project: Project,
  location: ScenarioLocation,
  { arguments: given, folder, place }: ScenarioRequest,
): InStore<Remembered & { readonly isOutdated: boolean }> =>
  Effect.gen(function* () {
    const { root, env, cwd } = project;
    const { scenario: name, access } = location;
    const { interpreter = "", plugins, onlyLooks, flags, built } = project.python;
    const call = { python: interpreter, name, arguments: given, plugins, folder };
    const key = keyOf({ ...call, path: env.PYTHONPATH, script: SCENARIO_SCRIPT });
    // A result doesn't record the flags that it was run with, so a command that looks finds it by its name.
    const latestKey = keyOf({ root, variant: variantOf(name, given) });
    const known = (yield* recall(key)) ?? (onlyLooks ? yield* recall(latestKey) : undefined);
    const changed = known && firstChanged(known.dependencies, env);
    if (onlyLooks) return known ? { ...known, isOutdated: changed !== undefined } : yield* notBuilt(name, place);

    if (flags.locked && flags.updateSources)
      return yield* inputError({ file: "--update-sources" }, "--locked forbids new pins.", "Leave out one of them.");
    const isCurrent = known && !changed && (!flags.updateSources || built.has(key));
    if (changed) {
      const what = changed.kind === "variable" ? `$${changed.name}` : userFile(changed.name, cwd).shown;
      // A data file may be named for a patient.
      const shown = access === undefined || access === "public" || what.endsWith(".py") ? what : "one of its files";
      yield* warn(`${name}: Python builds its instances again, because ${shown} changed.`);
    }
    const found = isCurrent ? known : yield* build(project, call, place);
    built.add(key);
    if (known === undefined && access === undefined)
      yield* warn(
        `${name} has no access set, so its text may go to any model. If it holds patient data, add "python_access: { ${name}: private }" to ${PROJECT_FILE}.`,
      );
    yield* keepPinned(project, found, place);
    const [actions, blobs] = yield* Effect.all([Actions, Blobs]);
    const bytes = Buffer.from(yield* withAccess(found.file, location));
    const file = blobOf(bytes).digest === found.file.digest ? found.file : yield* blobs.putBytes(bytes);
    for (const each of [key, latestKey]) yield* actions.put(each, { output: found.rows, facts: { ...found, file } });
    return { ...found, isOutdated: false };
  });

const notBuilt = (name: string, place: Place): InputError =>
  inputError(place, `Python has not built ${name} in this store.`, 'Run "titer status" with its entry.');

/** The definition of a scenario, and the data that its one source stands for. */
export const loadScenario = (
  project: Project,
  location: ScenarioLocation,
  request: ScenarioRequest,
): Effect.Effect<{ readonly definition: Definition; readonly data: FoundData }, InputError, Warnings> => {
  const { scenario: name, access } = location;
  const { place } = request;
  if (project.python.onlyLooks && !isStore(project.store)) return notBuilt(name, place);
  const loading = Effect.gen(function* () {
    const { file: stored, rows, isOutdated } = yield* obtain(project, location, request);
    // The comment changes the definition's digest, so a result from before the edit shows as stale.
    const text = (yield* withAccess(stored, location)) + (isOutdated ? "# edited\n" : "");
    const definition = yield* fileDefinition({ path: "", shown: name, text, bytes: Buffer.from(text) });
    const cited = FROM_PYTHON + name;
    const file = { path: yield* pathOfBlob(rows), shown: cited };
    return {
      definition: { ...definition, placeOf: () => place, file: { ...definition.file, cited: `${name}.yaml` } },
      data: { origin: { kind: "file", file }, shown: cited, cited } as const,
    };
  });
  return withStore(project.store, retryingAfterDamage(loading)).pipe(
    Effect.mapError((error) => (error instanceof InputError ? error : inputError({}, error.message, ""))),
    Effect.mapError(withholding(access ?? null)),
  );
};
