// A benchmark's definition: the keys of a benchmark file, whether they come from a file, a plug-in or the catalog.
// It is the first step towards a `Benchmark`, and opens none of the files that the keys name.
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { stringify } from "yaml";
import type { Access } from "../base/access.ts";
import { attempt } from "../base/attempt.ts";
import { unknownEncoding } from "../base/encoding.ts";
import { type InputError, inputError, messageOf, type Place } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import type { TextFile } from "../base/text-file.ts";
import { decodeTextFile, readTextFile, reportEncoding } from "../base/text-file.ts";
import type { UserFile } from "../base/user-file.ts";
import { checkedBy, readYaml, type YamlFile } from "../base/yaml-file.ts";
import type { Cited } from "../stages/run-spec.ts";
import type { Arguments } from "./arguments.ts";
import type { CatalogEntry } from "./catalog/entry.ts";
import type { AttachedEntry } from "./schema/benchmark-file.ts";
import { BenchmarkFile } from "./schema/benchmark-file.ts";
import { withoutForeignKeys } from "./schema/foreign-keys.ts";

export type Origin =
  { readonly kind: "file" } | { readonly kind: "plugin" } | { readonly kind: "catalog"; readonly entry: CatalogEntry };

export interface Definition extends YamlFile<BenchmarkFile> {
  readonly origin: Origin;
  /**
   * What manifests cite and bundles hold. For a plug-in or the catalog, it is the value written out as YAML. Results
   * that are already published cite the digest of that text, so the way in which it is written must not change.
   */
  readonly file: Cited<TextFile>;
  /** The keys of a MedHELM file that neither HELM nor Titer reads. */
  readonly ignored?: readonly KeyPath[];
}

/** A benchmark that a plug-in exports. Its `path` is the module's path, then "#" and the benchmark's name. */
export interface PluginLocation extends UserFile {
  readonly exported: JsonObject;
}

/** A benchmark of the catalog. It is in no file, so its `path` is empty. */
export interface CatalogLocation extends UserFile {
  readonly entry: CatalogEntry;
  /** The values of the catalog entry's own arguments. */
  readonly arguments: Arguments;
  /** Metrics with attached scores, which the project file adds to it. */
  readonly attached: readonly AttachedEntry[];
}

/** A run spec that only Python can find. Its `path` is empty. */
export interface ScenarioLocation extends UserFile {
  readonly scenario: string;
  readonly access: Access | undefined;
}

const citedText = ({ path, shown }: UserFile, cited: string, text: string): Cited<TextFile> => ({
  path,
  shown,
  cited,
  bytes: Buffer.from(text),
  text,
});

export const fileDefinition = (file: TextFile): Effect.Effect<Definition, InputError> =>
  Effect.gen(function* () {
    const { value: written, placeOf } = yield* readYaml(file);
    const { value, ignored } = withoutForeignKeys(written);
    return {
      ...(yield* checkedBy(BenchmarkFile, { value, placeOf })),
      origin: { kind: "file" },
      file: { ...file, cited: basename(file.path) },
      ignored,
    };
  });

export const checkEncoding = ({
  value: { encoding },
  placeOf,
}: YamlFile<BenchmarkFile>): Effect.Effect<void, InputError> =>
  encoding === undefined
    ? Effect.void
    : Effect.flatMap(
        Effect.promise(() => unknownEncoding(encoding, placeOf("encoding"))),
        (error) => error ?? Effect.void,
      );

/** A benchmark file can hold templates, so one that is not UTF-8 is read again in the encoding that it declares. */
const readBenchmarkFile = (location: UserFile): Effect.Effect<Definition, InputError> =>
  Effect.gen(function* () {
    const file = yield* decodeTextFile(location);
    const definition = yield* fileDefinition(file);
    const { encoding } = definition.value;
    if (encoding === undefined || file.encoding === "UTF-8") return yield* Effect.as(reportEncoding(file), definition);
    yield* checkEncoding(definition);
    return yield* fileDefinition(yield* readTextFile(location, encoding));
  });

/** The start of `path`, as far as `data` has its keys. */
const existingKeys = (data: unknown, [key, ...rest]: KeyPath): string[] =>
  key !== undefined && typeof data === "object" && data !== null && Object.hasOwn(data, key)
    ? [String(key), ...existingKeys(Reflect.get(data, key), rest)]
    : [];

/** An exported object has no line numbers, so an error names its keys, as in plugins/own.ts#triage.metrics.0.name. */
export const pluginDefinition = (location: PluginLocation): Effect.Effect<Definition, InputError> => {
  const { exported, shown, path } = location;
  const placeOf = (...keys: KeyPath): Place => ({ file: [shown, ...existingKeys(exported, keys)].join(".") });
  return Effect.map(checkedBy(BenchmarkFile, { value: exported, placeOf }), (decoded) => ({
    ...decoded,
    origin: { kind: "plugin" },
    file: citedText(location, basename(path), stringify(exported, { aliasDuplicateObjects: false })),
  }));
};

/** The user has no file in which to look up a key, so every error is reported at `place`, where they asked for it. */
export const catalogDefinition = (
  location: CatalogLocation,
  place: Place = { file: location.shown },
): Effect.Effect<Definition, InputError> =>
  Effect.gen(function* () {
    const { entry, arguments: given, attached } = location;
    // A manifest that was imported can hold arguments that the entry doesn't take.
    const keys = yield* attempt(
      () => entry.define(given),
      (cause) =>
        inputError(place, `${entry.name} can't take these arguments (${messageOf(cause)}).`, "Correct the values."),
    );
    const attachedMetrics = attached.map(({ name, ...scores }) => ({ name, attached: scores }));
    const data = {
      name: entry.name,
      ...(!Rec.isEmptyReadonlyRecord(given) && { arguments: Rec.map(given, (value) => ({ values: [value] })) }),
      ...keys,
      ...(attached.length > 0 && { metrics: [...(keys.metrics ?? []), ...attachedMetrics] }),
    };
    return {
      ...(yield* checkedBy(BenchmarkFile, { value: data, placeOf: () => place })),
      origin: { kind: "catalog", entry },
      file: citedText(location, `${entry.name}.yaml`, stringify(data, { aliasDuplicateObjects: false, lineWidth: 0 })),
    };
  });

/**
 * Where a definition is, before it is read. A benchmark can then be found by name even if its definition has an error.
 * A `TextFile` is a file whose text is already in memory.
 */
export type BenchmarkLocation = UserFile | TextFile | PluginLocation | CatalogLocation | ScenarioLocation;

export const readDefinition = (location: BenchmarkLocation): Effect.Effect<Definition, InputError> => {
  if ("entry" in location) return catalogDefinition(location);
  if ("exported" in location) return pluginDefinition(location);
  // Only this much of a scenario is known without Python.
  if ("scenario" in location) {
    const { scenario: name, access } = location;
    return pluginDefinition({ ...location, exported: { name, ...(access && { access }) } });
  }
  return "text" in location ? fileDefinition(location) : readBenchmarkFile(location);
};

/** The keys of a definition, or `undefined` if it can't be read. The files that it names need not exist. */
export const peekDefinition = (location: BenchmarkLocation): Effect.Effect<BenchmarkFile | undefined> =>
  Effect.match(readDefinition(location), { onSuccess: ({ value }) => value, onFailure: () => undefined });
